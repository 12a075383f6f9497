"""The one kind of result: whatever the method, it ends in a Grouping."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.docstrings import with_shared_help
from clusterlab.notices import tell
from clusterlab.prose.code import Call, Namer, Script, as_usual
from clusterlab.prose.words import count, listing
from clusterlab.results import Result, Size
from clusterlab.tables.distances import Distances, measured, points_of
from clusterlab.tables.groups import Groups, as_groups, found_in
from clusterlab.tables.observations import Observations, Table
from clusterlab.tables.ordination import ordination_of
from clusterlab.tables.predict import BY_NEAREST_IN_R, by_nearest, scaled_like
from clusterlab.tables.recipe import Points

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Procedure:
    """How some clusters were made: a method and its parameters.

    The words, the Python and the R are all made from it. A new method needs `summary`, `call` and `place`.
    """

    @property
    def keeps_order(self) -> bool:
        """Whether the clusters are zones, which keep the rows in order."""
        return False

    def place(self, new: Observations) -> Ints:
        """The numbers of new observations, which are on the scale of the old."""
        raise NotImplementedError

    def summary(self) -> str:
        """The sentence of a methods paragraph that names the method."""
        raise NotImplementedError

    def details(self) -> Sequence[str]:
        """Any sentences that follow it."""
        return ()

    def sources(self) -> Sequence[str]:
        """Keys of `prose.sources.SOURCES`."""
        return ()

    def call(self) -> Call | None:
        """None if no function of ours ends in these clusters."""
        return None

    def groups_code(self, table: str, name: Namer = as_usual) -> str:
        call = self.call()
        return call.groups(table, name) if call else ""

    def standard_script(self, table: str) -> Script | None:
        """It leaves the clusters in `labels`. None if SciPy and scikit-learn lack the method."""
        return None

    def r(self) -> str:
        """R that sets `groups`, given the scaled table `x`, and its distances as `d` and matrix `m`.

        Without any, the report's R lists the clusters as they are.
        """
        return ""

    def r_place(self) -> str:
        """R that places new rows `y`, given `apart`, their distances to the old."""
        return ""


@dataclass(frozen=True, eq=False)
class ByNearest(Procedure):
    """For a method that has no rule of its own for a new observation: it joins its nearest old one."""

    points: Points | None
    numbers: Ints
    sentence: str
    repeated_by: Call | None = None
    further_sentences: Sequence[str] = ()
    in_order: bool = False

    @property
    def keeps_order(self) -> bool:
        return self.in_order

    def place(self, new: Observations) -> Ints:
        return by_nearest(self.points, self.numbers, new)

    def summary(self) -> str:
        return self.sentence

    def details(self) -> Sequence[str]:
        return self.further_sentences

    def call(self) -> Call | None:
        return self.repeated_by

    def r_place(self) -> str:
        return BY_NEAREST_IN_R


@dataclass(frozen=True, eq=False, repr=False)
class Grouping(Result):
    """Who is in which cluster, how that was decided, and where a new observation would go.

    Every method gives one: `tree.grouping(k=3)`, or `.grouping` of k-means, a mixture, k-medoids,
    a verdict or a widget. It can be passed wherever `groups` are taken. Lesson 14 uses one.

    Attributes
    ----------
    groups : Series
        Each observation's cluster, numbered from 1 by first appearance. Noise is −1.
    k : int
        The number of clusters.
    distances : Distances
        Those between the observations, as the method saw them.
    words, python, r : str
        How it was made: in a sentence; as an expression in `table`; and as R that sets `groups`.
    standard_python : str or None
        A script for NumPy, SciPy and scikit-learn alone. Given `table`, it leaves the same clusters
        in `labels`, perhaps numbered differently. None if those libraries lack the method.
    numbers : array
        The same as `groups`, but with 0 for noise, so that they can index an array.
    data, points : Distances or Observations
        What the method was given, and the scaled table if there was one.
    procedure : Procedure
        The method and its parameters.

    Methods
    -------
    predict(new)
        The cluster of each new observation.
    plot(known=None, arrows=False, size=None)
        The clusters on a scatter plot.

    Examples
    --------
    >>> found = cl.linkage(cl.datasets.trilobites()).grouping(k=3)
    >>> found.python
    'cl.linkage(table, "average").grouping(k=3)'
    """

    numbers: Ints
    data: Distances | Points
    procedure: Procedure
    _colours: Sequence[int] = ()  # for each cluster, if not the first, the second and so on
    _unmeasured: Sequence[Hashable] = ()  # columns of the user's table that code must leave out

    @property
    def groups(self) -> pd.Series:
        return found_in(self.data, self.numbers, self._colours)

    @property
    def words(self) -> str:
        return " ".join([self.procedure.summary(), *self.procedure.details()])

    @property
    def python(self) -> str:
        call = self.procedure.call()
        return call.grouping(self._table_code) if call else ""

    @property
    def standard_python(self) -> str | None:
        script = self.procedure.standard_script(self._table_code)
        return str(script) if script else None

    @property
    def _table_code(self) -> str:
        return f"table.drop(columns={list(self._unmeasured)!r})" if self._unmeasured else "table"

    @property
    def r(self) -> str:
        return self.procedure.r()

    @property
    def k(self) -> int:
        return int(self.numbers.max())

    @property
    def points(self) -> Points | None:
        return points_of(self.data)

    @cached_property
    def distances(self) -> Distances:
        return self.data if isinstance(self.data, Distances) else measured(self.data)

    def predict(self, new: Table) -> pd.Series:
        """The cluster of each new observation.

        Parameters
        ----------
        new : table
            With the variables that were clustered, as they were measured. It is scaled for you.

        Returns
        -------
        Series
            A cluster for each row, or −1 for noise.
        """
        groups, notes = place_rows(self, new)
        for note in notes:
            tell(note)
        return groups

    @with_shared_help
    def plot(
        self, *, known: Groups | None = None, arrows: bool = False, size: Size | None = None
    ) -> "Figure":
        """Draw the clusters on a PCA plot or, if the distances are not Euclidean, on principal coordinates.

        Parameters
        ----------
        $known
        $arrows
        $size

        Returns
        -------
        matplotlib.figure.Figure
        """
        return ordination_of(self.data).plot(self, known=known, arrows=arrows, size=size)

    def __repr__(self) -> str:
        sizes = np.bincount(self.numbers, minlength=2)
        noise = f" (noise: {sizes[0]:,})" if sizes[0] else ""
        return f"{count(self.k, 'cluster')} of {listing(sizes[1:], 12)}{noise}. {self.words}"


def place_rows(grouping: Grouping, new: Table) -> tuple[pd.Series, list[str]]:
    """The clusters of new rows, with notes on whatever in them could not be compared."""
    points, notes = scaled_like(grouping.points, new)
    return as_groups(grouping.procedure.place(points), points.names), notes


def on_table_with(grouping: Grouping, unmeasured: Sequence[Hashable]) -> Grouping:
    """With code that first leaves out these columns of the user's table."""
    return replace(grouping, _unmeasured=unmeasured)


class Fit(Result):
    """What the result of any method can do, by way of its clustering.

    Attributes
    ----------
    groups : Series
        Each observation's cluster.
    grouping : Grouping
        The clusters, with how they were made.

    Methods
    -------
    predict(new)
        The cluster of each new observation.
    plot(known=None, arrows=False, size=None)
        A figure of the result.
    """

    @property
    def grouping(self) -> Grouping:
        raise NotImplementedError

    @property
    def groups(self) -> pd.Series:
        return self.grouping.groups

    def predict(self, new: Table) -> pd.Series:
        """The cluster of each row of `new`, a table with the variables that were clustered."""
        return self.grouping.predict(new)

    def plot(
        self, *, known: Groups | None = None, arrows: bool = False, size: Size | None = None
    ) -> "Figure":
        """The clusters on a scatter plot, with any `known` groups as shapes and the variables as `arrows`."""
        return self.grouping.plot(known=known, arrows=arrows, size=size)
