"""Tables, their distances and their maps, in words."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from clusterlab.prose.words import labels, listing

if TYPE_CHECKING:
    from clusterlab.tables.distances import Distances
    from clusterlab.tables.ordination import Ordination
    from clusterlab.tables.profiles import Swamping
    from clusterlab.tables.recipe import Recipe

SHOWN = 12  # rows and columns of a printed matrix


def of_recipe(recipe: "Recipe | None") -> str:
    if recipe is None:
        return "Distances"
    transform = f", {recipe.transform.name}" if recipe.transform else ""
    return f"{recipe.metric.title} distances{transform}{', standardized' * recipe.standardize}"


def of_distances(d: "Distances") -> str:
    part = f" (the first {SHOWN} are shown)" if len(d) > SHOWN else ""
    heading = " ".join([f"{d.description}, for {len(d):,} specimens{part}.", *d.notes])
    rows = np.arange(min(len(d), SHOWN))
    names = [str(name) for name in d.names[rows]]
    corner = pd.DataFrame(d.between(rows[:, None], rows), names, names).round(d.decimals)
    return f"{heading}\n{corner.to_string()}"


def of_ordination(result: "Ordination") -> str:
    shares = ", ".join(f"{share:.1%}" for share in result.shares[:5]) or "nothing"
    text = f"Principal coordinates of {len(result.names):,} specimens. The axes carry {shares}."
    if result.negative_share:
        text += f" Negative eigenvalues, which no map can show: {result.negative_share:.1%}."
    return text


def of_swamping(found: "Swamping") -> str:
    said = f"{found.variable} carries {found.share:.0%} of the variance"
    if found.specimen is None:
        return (
            f"{said}. If it is no measurement, leave it out. Standardize, if the rest should count."
        )
    return (
        f"{said}, most of it from specimen {labels([found.specimen])[0]} alone. Check that value."
    )


def of_totals(core: pd.DataFrame) -> list[str]:
    """Percentages that fall short of 100 are drawn larger than the file has them."""
    totals = core.sum(axis=1)
    low, high = round(totals.min()), round(totals.max())
    if not 50 <= low < 100 or high > 100:
        return []
    span = f"{low}" if low == high else f"{low} to {high}"
    return [
        f"The rows add up to {span}. Each is drawn as a whole of 100%, so above the file's values."
    ]


def of_indicators(found: pd.DataFrame, most: int = 3) -> list[str]:
    """A sentence for each group, on its best."""
    found, sentences = found.sort_values("value", ascending=False, kind="stable"), []
    for group, species in found[(found.value > 0) & (found.group != 0)].groupby("group"):
        best = [f"{name} ({value:.2f})" for name, value in species.value[:most].items()]
        sentences.append(f"Indicators of group {group}: {listing(best)}.")
    return sentences
