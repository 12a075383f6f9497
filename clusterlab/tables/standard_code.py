"""The first part of a script for the standard libraries: scaling the table, and its distances."""

import numpy as np

from clusterlab.prose.code import Script, as_usual, literal
from clusterlab.tables.distances import Distances
from clusterlab.tables.recipe import Points, Recipe


def scaling_script(points: Points, table: str) -> Script | None:
    """It leaves the scaled table in `X`. None if the libraries cannot do the same."""
    recipe = points.recipe
    transform, metric = recipe.transform, recipe.metric
    if not (metric.scipy_name or metric.own) or (transform and not transform.python):
        return None
    as_column = ".reshape(-1, 1)" if len(points.variables) == 1 else ""
    script = Script([], [f"X = np.asarray({table}, dtype=float){as_column}"])
    if transform:
        script = script.then(f"X = {transform.python}")
    if recipe.standardize:
        script = script.then(*_standardizing(points))
    if metric.python:
        script = script.then(f"X = {metric.python}")
    return script


def _standardizing(points: Points) -> list[str]:
    recipe = Recipe(standardize=True, transform=points.recipe.transform)
    lines = ["spread = X.std(axis=0, ddof=1)  # StandardScaler would divide by n, not n - 1"]
    is_constant = ~recipe.points(points.raw).values.any(axis=0)
    if is_constant.any():
        columns = np.flatnonzero(is_constant).tolist()
        lines.append(f"spread[{columns}] = np.inf  # a variable that does not vary becomes 0")
    return [*lines, "X = (X - X.mean(axis=0)) / spread"]


def distances_script(d: Distances, table: str) -> Script | None:
    """It leaves SciPy's condensed distances in `distances`."""
    if not d.points:
        return Script(
            [("scipy.spatial.distance", "squareform")],
            [f"distances = squareform(np.asarray({table}, dtype=float), checks=False)"],
        )
    script = scaling_script(d.points, table)
    metric = d.points.recipe.metric
    line = f'distances = pdist(X, "{metric.scipy_name}")'
    if metric.own:
        line = f"distances = pdist(X, {literal(metric.choice, as_usual)})  # your own function"
    return script and script.then(line, imports=[("scipy.spatial.distance", "pdist")])
