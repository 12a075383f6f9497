"""`assess` and its `Verdict`: what users see of the test."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from clusterlab.docstrings import with_shared_help
from clusterlab.errors import generator, yes_or_no
from clusterlab.evidence.assess.assessment import Assessment
from clusterlab.evidence.assess.evidence import Evidence, Nesting
from clusterlab.evidence.assess.wording import verdict_account
from clusterlab.evidence.assess.zones import Zones, zones_of
from clusterlab.results import Account, Finding, Forwarded, Size
from clusterlab.tables.distances import Data, Distances
from clusterlab.tables.grouping import Fit, Grouping
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.observations import Table
from clusterlab.tables.recipe import Recipe

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@with_shared_help
def assess(
    data: Data,
    seed: int = 0,
    *,
    metric: MetricChoice = None,
    standardize: bool | None = None,
    transform: str | None = None,
    in_order: bool = False,
) -> "Verdict | Zones":
    """Judge whether a table holds clusters, how many, and how firm they are.

    Lessons 09 and 13 teach it. It claims clusters only if valleys divide them, and the table
    clusters more than similar tables that have none. It does not claim clusters that are only the
    values of one column, or that come from repeated rows.

    Parameters
    ----------
    $data
    $seed
    $metric
    standardize : bool, optional
        By default it standardizes the variables. If they seem to share a scale, as coordinates
        do, it looks at their raw values too.
    $transform
    in_order : bool
        Whether the rows are the levels of a core. It then asks whether they change abruptly.

    Returns
    -------
    Verdict or Zones
        Print it for the verdict in words.

    See Also
    --------
    lineup : Hides the real dendrogram among those of reference data sets.
    bootstrap : Counts how often each cluster is found again in resamples.
    how_many : Scores each number of clusters.

    References
    ----------
    $cite_hartigan
    $cite_tibshirani

    Examples
    --------
    >>> verdict = cl.assess(cl.datasets.simulated("blobs")[["x", "y"]])
    >>> verdict.kind, verdict.k
    ('groups', 3)
    """
    generator(seed)  # which refuses a bad one, even if no reference data set is drawn
    recipe = Recipe.of(metric, standardize or False, transform)
    if yes_or_no("in_order", in_order):
        return zones_of(data, recipe, seed)
    return Verdict(Assessment(recipe, standardize, seed).evidence(data))


@dataclass(frozen=True, repr=False)
class Verdict(Finding, Fit):
    """Whether a table has clusters, from `assess`. Print it for the words. Lesson 09 teaches it.

    Attributes
    ----------
    kind : str
        "groups", "gradient", "unclear", "none" or "too_few".
    has_groups : bool
    k : int
    groups : Series
        All 1 if there are no clusters. Outliers get −1.
    nesting : tuple
        Which clusters lie within which, as in (1, (2, 3, 4)).
    p_value : float
        The share of tables with no clusters that look as clustered.
    close : bool
        Whether another seed could change the verdict.
    outliers, doubtful : tuple
        The names of observations that are far from the rest, and of those on a border.
    stability : DataFrame
        Whether each cluster survives a change of linkage, scaling or sample.
    grouping : Grouping
    distances : Distances
        Those that were tested. For a large table, they are those of a sample.
    notes : tuple
        Anything that you should know about the sample and the scaling.
    label_columns : tuple
        The names of columns with few different values, such as codes, whose values alone made
        clusters. The verdict is then about the table without them. Usually it is empty.
    repeated_rows : int
        How many rows were left out as repeats of another row, because they made clusters. Each
        is in the same cluster as the row that it repeats. Usually it is 0.
    suggested_metric : str or None
        "correlation", if no clusters were found and the correlation distance finds some.

    Methods
    -------
    predict(new)
        The cluster of each new observation.
    plot(size)
        The observations, the reference data sets and the valleys.
    """

    _evidence: Evidence

    kind = Forwarded[str]("_evidence.kind")
    has_groups = Forwarded[bool]("_evidence.has_groups")
    k = Forwarded[int]("_evidence.k")
    nesting = Forwarded[Nesting]("_evidence.nesting")
    p_value = Forwarded[float]("_evidence.p_value")
    close = Forwarded[bool]("_evidence.close")
    outliers = Forwarded[tuple[Hashable, ...]]("_evidence.outliers")
    doubtful = Forwarded[tuple[Hashable, ...]]("_evidence.doubtful")
    grouping = Forwarded[Grouping]("_evidence.grouping")
    distances = Forwarded[Distances]("_evidence.distances")
    notes = Forwarded[tuple[str, ...]]("_evidence.notes")
    label_columns = Forwarded[tuple[Hashable, ...]]("_evidence.label_columns")
    repeated_rows = Forwarded[int]("_evidence.repeated_rows")
    suggested_metric = Forwarded[str | None]("_evidence.suggested_metric")

    @property
    def stability(self) -> pd.DataFrame:
        return self._evidence.stability.copy()

    def predict(self, new: Table) -> pd.Series:
        """The cluster of each row of `new`, a table like the one that was assessed."""
        columns = self._evidence.columns
        left_out = self.label_columns or columns.constant
        if left_out and isinstance(new, np.ndarray | list | tuple):
            # Without headings, only its position says which column was left out.
            cells = np.array(new, object, ndmin=2)
            if cells.shape[1:] == (len(columns.names),):
                new = pd.DataFrame(cells, columns=[*columns.names]).infer_objects()
        return super().predict(new)

    def plot(self, *, size: Size | None = None) -> "Figure":  # type: ignore[override]
        """The observations, the reference data sets and the valleys. `size` is the width and the height, in inches."""
        from clusterlab.plots.drawing.figures import figure_of
        from clusterlab.plots.layouts.evidence import verdict_picture

        return figure_of(verdict_picture(self._evidence), size=size)

    @property
    def _account(self) -> Account:
        return verdict_account(self._evidence)
