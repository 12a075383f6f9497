"""New specimens, on the scale of a table that has been clustered already."""

import logging
from typing import Any

import numpy as np
import pandas as pd

from clusterlab.errors import InputError
from clusterlab.prose.words import count, listing
from clusterlab.tables.observations import Observations, bare


def placed(points: Observations | None, new: Any) -> Observations:
    """Columns are matched by name, if `new` has names. Others that it has are ignored."""
    if points is None or points.made_from is None:
        raise InputError("Placing new specimens needs the table of measurements, not distances.")
    recipe, raw = points.made_from
    old = bare(raw.to_frame() if isinstance(raw, Observations) else raw)
    rows = _with_grades_of(old, _matched(new, old.columns))
    if recipe.for_counts and isinstance(new, pd.DataFrame):
        for note in of_unseen(new, old.columns):
            logging.getLogger("clusterlab").warning(note)
    both = pd.concat([old, rows])
    table = both if recipe.metric.mixed else Observations.from_table(both)
    return recipe.points(table, scaled_by=slice(len(old))).take(slice(len(old), None))


def _with_grades_of(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """A grade that is given as text takes its place in the order that was fitted."""
    new = new.copy()
    for j, (name, column) in enumerate(old.items()):
        if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
            given = new.iloc[:, j].astype(object)
            if unknown := set(given.dropna()) - set(column.cat.categories):
                grades = listing(column.cat.categories, 12)
                raise InputError(
                    f"{unknown.pop()!r} is not among the grades of {name!r}: {grades}."
                )
            new.isetitem(j, pd.Categorical(given, dtype=column.dtype))
    return new


def of_unseen(new: pd.DataFrame, variables: pd.Index) -> list[str]:
    """How much of each specimen's count is of species that were not clustered, if any is."""
    counts = bare(new).select_dtypes("number").clip(lower=0)
    unseen = counts.loc[:, ~counts.columns.isin(variables)].sum(axis=1)
    shares = (unseen / counts.sum(axis=1))[unseen > 0].sort_values(ascending=False)
    which = listing(f"{share:.0%} of {name}" for name, share in shares.items())
    return (
        [f"Species that were never clustered, and so cannot count, make up {which}."]
        if which
        else []
    )


def _matched(new: Any, variables: pd.Index) -> pd.DataFrame:
    one_row = isinstance(new, dict) and all(map(np.isscalar, new.values()))
    if one_row or isinstance(new, pd.Series):
        one_column = len(variables) == 1 and getattr(new, "name", None) == variables[0]
        new = pd.DataFrame(new if one_column else [new])
    if not isinstance(new, pd.DataFrame | dict):
        cells = np.array(new, object)
        if cells.ndim < 2:
            cells = cells.reshape((-1, 1) if len(variables) == 1 else (1, -1))
        if cells.ndim != 2 or cells.shape[1] != len(variables):
            raise InputError(
                f"Give {count(len(variables), 'value')} for each new specimen: {listing(variables)}."
            )
        new = pd.DataFrame(cells, columns=variables).infer_objects()
    frame = bare(pd.DataFrame(new))
    if not len(frame):
        raise InputError("There are no new specimens to place.")
    if frame.columns.equals(variables):
        return frame
    if lacking := [name for name in variables if name not in frame]:
        raise InputError(
            f"The new specimens have no {listing(map(repr, lacking))}. They need every variable that was clustered."
        )
    if not (variables.is_unique and frame.columns.is_unique):
        raise InputError("Some headings are repeated, so the columns must be in the same order.")
    return frame[variables]
