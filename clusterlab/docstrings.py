"""The help that many functions share, so that each parameter and reference is written once."""

from collections.abc import Callable
from string import Template
from textwrap import fill
from typing import TypeVar

from clusterlab.prose.sources import SOURCES

Function = TypeVar("Function", bound=Callable[..., object])

PARAMETERS = {
    "table": """table : table
    A DataFrame or an array, with a row for each observation and a column for each variable.""",
    "data": """data : table or Distances
    A table has a row for each observation and a column for each variable.""",
    "groups": """groups : Series, list or Grouping
    A label for each observation. A Series is matched by name.""",
    "linkage": """method : str or function
    "single", "complete", "average" (UPGMA), "weighted" (WPGMA), "ward", "centroid" or
    "median"; or your own function of the distances between two clusters' members.""",
    "metric": """metric : str or function, optional
    "euclidean" (the default), "sqeuclidean", "manhattan", "cosine" or "correlation";
    for counts, "bray_curtis", "jaccard", "dice" or "hellinger"; for numbers and labels with gaps,
    "gower"; or your own function of two rows.""",
    "standardize": """standardize : bool
    Whether to give every variable a mean of 0 and a standard deviation of 1.""",
    "transform": """transform : str, optional
    "log" or "shape"; for counts, "sqrt", "log1p", "percent" or "root_percent".
    It is applied before standardizing.""",
    "neighbours": """neighbours : int
    For a density tree: how many observations a core point must have within the radius, counting
    itself. It is scikit-learn's min_samples.""",
    "seed": """seed : int
    For the random numbers. The same seed gives the same result.""",
    "cut": """k : int, optional
    The number of clusters. Give only one of `k`, `height` and `rule`.
height : float, optional
    That of the phenon line.
rule : str, optional
    "greatest_gap", "first_long_gap", "silhouette" or, for CONISS, "broken_stick".""",
    "known": """known : Series or list, optional
    Groups that were known beforehand, such as species, to show beside those that were found.""",
    "arrows": """arrows : bool
    Whether to show the variables as arrows.""",
    "size": """size : (float, float), optional
    The width and the height, in inches.""",
}
PARAMETERS["recipe"] = "\n".join(
    PARAMETERS[name] for name in ("metric", "standardize", "transform")
)
REFERENCES = {
    f"cite_{key}": fill(work.reference, width=90, subsequent_indent="    ")
    for key, work in SOURCES.items()
}


def with_shared_help(function: Function) -> Function:
    """Fill in each line of its docstring such as `$metric` or `$cite_ward`."""
    lines = []
    for line in (function.__doc__ or "").split("\n"):
        indent = line.removesuffix(line.lstrip())
        lines.append(
            Template(line).substitute(PARAMETERS | REFERENCES).replace("\n", "\n" + indent)
        )
    function.__doc__ = "\n".join(lines)
    return function
