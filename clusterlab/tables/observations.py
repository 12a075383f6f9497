"""The door: whatever a learner passes becomes a checked table of numbers, or is refused."""

import itertools
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Real
from os import PathLike
from typing import Any, Self, TypeAlias  # noqa: TID251 (for input that is not yet checked)

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from scipy.spatial.distance import is_valid_y, squareform

from clusterlab.arrays import EVERY, ROUNDING, Flags, Floats, Positions
from clusterlab.errors import InputError
from clusterlab.prose.words import count
from clusterlab.results import Result

LARGEST_VALUE = 1e70  # sums of fourth powers must not overflow
TOO_LARGE = "is too large to compute with", "Use a larger unit."
MIN_CONDENSED = 6  # the distances among four observations; any three numbers may be a triangle
CHECKED_FOR_TRIANGLES = 30  # observations, which is plenty to tell distances from measurements
FILLING = (
    "Drop such rows with table.dropna(), or fill the gaps with "
    "table.fillna(table.median(numeric_only=True))."
)


@dataclass(frozen=True, eq=False, repr=False)
class Observations(Result):
    """A checked table of finite numbers. You seldom need one: every function takes a DataFrame.

    Lesson 12 shows where it fits.

    Attributes
    ----------
    values : array
        With a row for each observation and a column for each variable.
    names, variables : Index
    units : tuple
    unit : str
        The one that all the variables share, or "".
    notes : tuple
        Anything that you should know about the scaling.

    Methods
    -------
    from_table(table)
        Take a table as observations, even if it looks like a matrix of distances.
    to_frame()
    take(rows)
        Some of the rows, given by their positions.

    Examples
    --------
    >>> cl.Observations.from_table([[0, 2], [2, 0]])
    2 observations, 2 variables
    """

    values: Floats
    names: pd.Index
    variables: pd.Index
    units: tuple[str, ...]  # one for each variable; "" where unknown
    notes: tuple[str, ...] = ()  # what the learner should know about its scaling

    @classmethod
    def from_table(cls, table: "Table") -> Self:
        """Take `table` as observations, even if it looks like a distance matrix."""
        frame = as_frame(table)
        values = numbers_of(frame)
        _refuse_unusable(frame, values)
        known = frame.attrs.get("units", {})
        units = tuple(str(known.get(variable, "")) for variable in frame.columns)
        return cls(values, frame.index.copy(), frame.columns.copy(), units)

    @property
    def unit(self) -> str:
        """The unit that all the variables share, if they do."""
        return self.units[0] if len(set(self.units)) == 1 else ""

    def take(self, rows: Positions = EVERY, columns: Positions = EVERY) -> Self:
        units = tuple(np.array(self.units, object)[columns])
        names, variables = self.names[rows], self.variables[columns]
        values = self.values[rows][:, columns]
        return replace(self, values=values, names=names, variables=variables, units=units)

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.values, self.names, self.variables, copy=True)
        units = zip(self.variables, self.units, strict=True)
        frame.attrs["units"] = {variable: unit for variable, unit in units if unit}
        return frame

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"{count(len(self), 'observation')}, {count(len(self.variables), 'variable')}"


Table: TypeAlias = (
    pd.DataFrame | pd.Series | np.ndarray | Sequence[Any] | Mapping[Any, Any] | Observations
)


def _refuse_unusable(frame: pd.DataFrame, values: Floats) -> None:
    gaps, sizes = np.isnan(values), abs(values)
    if (empty := gaps.all(axis=0)).any():
        name = plain(frame.columns[int(empty.argmax())])
        remedy = f"Leave it out with table.drop(columns={name!r})."
        raise InputError(f"Column {name!r} is empty.", remedy)
    refuse_cells(frame, gaps, "is missing", "Only Gower's distance can skip a gap.", FILLING)
    refuse_cells(frame, np.isinf(values), "is infinite", "Correct it, or drop the row.")
    refuse_cells(frame, sizes > LARGEST_VALUE, *TOO_LARGE)
    tiny = (values != 0) & (sizes.max(axis=0) < 1 / LARGEST_VALUE)
    refuse_cells(frame, tiny, "is too small to compute with", "Use a smaller unit.")


def as_observations(table: Table) -> Observations:
    if isinstance(table, Observations):
        return table
    frame = as_frame(table)
    refuse_matrix(frame)
    return Observations.from_table(frame)


def frame_of(table: Table) -> pd.DataFrame:
    """Observations have been checked already, and may have been cut down to one row."""
    return table.to_frame() if isinstance(table, Observations) else as_frame(table)


def as_frame(table: Any) -> pd.DataFrame:
    """`table` with labels. A bare list of numbers is one column."""
    if isinstance(table, str | PathLike):
        raise InputError(
            f"Expected a table, not the file name or text {str(table)[:60]!r}. "
            "Read the file first, with cl.read_table(path)."
        )
    table = as_pandas(table)
    if isinstance(table, np.ndarray):
        _refuse_scipy_results(table)
    if isinstance(table, list | tuple):
        lengths = [len(row) if isinstance(row, list | tuple | np.ndarray) else 1 for row in table]
        if len(set(lengths)) > 1:
            row = next(i for i, length in enumerate(lengths) if length != lengths[0])
            raise InputError(
                f"Row {row} has {count(lengths[row], 'value')}, but row 0 has {lengths[0]}. "
                "Give every row one value for each variable."
            )
    if isinstance(table, dict):
        _refuse_unequal_columns(table)
    try:
        frame = table if isinstance(table, pd.DataFrame) else pd.DataFrame(table)
    except OverflowError:  # kept as objects, so that the cell can be named
        rows = np.array(table, object) if isinstance(table, list) else table
        frame = pd.DataFrame(rows, dtype=object)
    except (ValueError, TypeError) as error:
        raise InputError(
            "Expected a table of measurements with one row an observation (a DataFrame, a 2-D array "
            f"or a list of rows), but this {type(table).__name__} is not one."
        ) from error
    if len(frame) < 2:
        raise InputError(
            f"Clustering needs at least two rows (observations), and this table has {len(frame)}."
        )
    if frame.shape[1] == 0:
        raise InputError("The table has no columns of numbers. Add at least one measurement.")
    objects = without_attrs(frame).select_dtypes(include=object, exclude=["string"])
    cells = objects.to_numpy(object)
    several = ~np.vectorize(pd.api.types.is_scalar, [bool])(cells)
    refuse_cells(objects, several, "is not a single value", "Give each value a column of its own.")
    huge = np.vectorize(lambda cell: isinstance(cell, int) and abs(cell) > LARGEST_VALUE, [bool])
    refuse_cells(objects, huge(cells), *TOO_LARGE)
    return frame


def as_pandas(table: Any) -> Any:
    """A polars frame as a DataFrame, with its headings, which pandas would drop. Others as they are."""
    if issparse(table):
        raise InputError(
            "This is a sparse matrix, and clusterlab needs a table with every cell filled in.",
            "Pass matrix.toarray().",
        )
    if type(table).__module__.startswith("polars") and hasattr(table, "get_columns"):
        return pd.DataFrame({column.name: column.to_numpy() for column in table.get_columns()})
    return table


def _refuse_scipy_results(array: np.ndarray) -> None:
    """SciPy gives distances and trees as plain arrays. As measurements, they would give a wrong tree."""
    if array.dtype.kind != "f":
        return
    if _is_condensed(array):
        raise InputError(
            f"These {len(array):,} numbers look like the distances that SciPy's pdist gives.",
            "If they are, pass cl.Distances.from_square(squareform(distances)). "
            "If they are measurements of one variable, pass values.reshape(-1, 1).",
        )
    if _is_linkage_matrix(array):
        raise InputError(
            "This array looks like a linkage matrix, which is a tree that SciPy has built already.",
            "Pass the table of measurements that the tree was built from. "
            "If its rows really are observations, pass pandas.DataFrame(array).",
        )


def _is_condensed(array: Floats) -> bool:
    """Whether there is a number for each pair, and no side of a triangle exceeds the other two."""
    if array.size < MIN_CONDENSED or not is_valid_y(array) or not (array >= 0).all():
        return False
    first = slice(CHECKED_FOR_TRIANGLES)
    # Roots, because squared Euclidean, cosine and correlation distances are squares of lengths.
    sides = np.sqrt(squareform(array)[first, first])
    detours = sides[:, :, None] + sides[None, :, :]
    return bool((sides <= detours.min(axis=1) * (1 + ROUNDING)).all())


def _is_linkage_matrix(array: Floats) -> bool:
    """Whether each observation and cluster is merged once, and the last merge holds them all."""
    if array.ndim != 2 or array.shape[1] != 4 or not len(array):
        return False
    merged = np.sort(array[:, :2], axis=None)
    return np.array_equal(merged, np.arange(len(merged))) and array[-1, 3] == len(array) + 1


def _refuse_unequal_columns(table: dict[Hashable, object]) -> None:
    columns = {
        name: each for name, each in table.items() if isinstance(each, list | tuple | np.ndarray)
    }
    for (before, first), (name, second) in itertools.pairwise(columns.items()):
        if len(first) != len(second):
            raise InputError(
                f"Column {name!r} has {count(len(second), 'value')}, but {before!r} has {len(first)}. "
                "Give every column one value for each observation."
            )


def without_attrs(frame: pd.DataFrame) -> pd.DataFrame:
    """Without its attrs, all of which pandas would copy again for every column that is looked at."""
    frame = frame.copy(deep=False)
    frame.attrs = {}
    return frame


def text_columns(frame: pd.DataFrame) -> Flags:
    # Taking each column out of a very wide table is slow, so plain numbers are passed over.
    text = np.array([dtype.kind not in "biufc" for dtype in frame.dtypes], bool)
    if text.any():
        text[text] = [is_text(column) for _, column in without_attrs(frame).loc[:, text].items()]
    return text


def is_text(column: pd.Series) -> bool:
    """Whether a column holds labels, and not measurements with a few slips in them."""
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind in "mM":
        return True
    if column.dtype.kind in "biufc":
        return False
    rows_with = column.dropna().astype(str).value_counts()  # labels repeat, so each is read once
    numeric = rows_with.index.str.fullmatch(
        r"\s*([-+<>~]?\s*[.,]?\d[\d.,]*(e[-+]?\d+)?\s*\D{0,4}|True|False)"
    )
    return bool(rows_with[numeric].sum() < rows_with.sum() / 2)


def numbers_of(frame: pd.DataFrame) -> Floats:
    """A copy of the cells as floats, NaN where missing. Text is refused."""
    frame = without_attrs(frame)
    suspects = [j for j, dtype in enumerate(frame.dtypes) if dtype.kind not in "biuf"]
    for j in suspects:
        column, variable = frame.iloc[:, j], plain(frame.columns[j])
        if is_text(column):
            raise InputError(
                f"Column {variable!r} holds text or labels, not measurements. Leave it out with "
                f"table.drop(columns={variable!r}), or make it the observations' names with "
                f"table.set_index({variable!r})."
            )
        cells = column.dropna()
        text = cells[[not isinstance(cell, Real | Decimal | np.bool_) for cell in cells]]
        if len(text):
            # One slip turns a whole CSV column into text: point at the slip.
            worst = int(pd.to_numeric(text.astype(str), errors="coerce").isna().argmax())
            raise InputError(
                f"Row {plain(text.index[worst])!r}, column {variable!r} holds the text "
                f"{str(text.iloc[worst])!r} where a number should be. Correct it, and convert "
                "the column with pandas.to_numeric; or, if it holds labels, with .astype('category')."
            )
    return (frame.astype("Float64") if suspects else frame).to_numpy(float, True, np.nan)


def refuse_cells(
    frame: pd.DataFrame, bad: Flags, fault: str, remedy: str, python: str = ""
) -> None:
    """If any cell is `bad`, name the first."""
    if bad.any():
        i, j = divmod(int(bad.argmax()), bad.shape[1])
        others = f" (as in {count(bad.sum() - 1, 'other cell')})" if bad.sum() > 1 else ""
        raise InputError(
            f"The value in row {plain(frame.index[i])!r}, column {plain(frame.columns[j])!r} "
            f"{fault}{others}. {remedy}",
            python,
        )


def refuse_rows(table: Observations, bad: Flags, fault: str) -> None:
    """If any row is `bad`, name the first."""
    if bad.any():
        raise InputError(f"Row {plain(table.names[int(bad.argmax())])!r} {fault}. Leave it out.")


def as_amounts(table: Observations, needed_by: str) -> Floats:
    """The values, if they could be counts. `needed_by` is as in "This metric is"."""
    if (negative := table.values < 0).any():
        remedy = f"{needed_by} for counts and amounts."
        refuse_cells(table.to_frame(), negative, "is negative", remedy)
    return table.values


def square_of(frame: pd.DataFrame) -> tuple[Floats, float]:
    """A matrix's numbers, and their rounding error. Specks such as 1 − r leaves for 0 are swept up."""
    square = numbers_of(frame)
    precision = 1e-6 if np.dtype("float32") in set(frame.dtypes) else ROUNDING
    slack = precision * abs(square).max(where=np.isfinite(square), initial=0)
    should_be_zero = (square < 0) | np.eye(len(square), dtype=bool)
    square[should_be_zero & (abs(square) <= slack)] = 0
    return square, slack


def refuse_matrix(frame: pd.DataFrame) -> None:
    """Clustering the rows of a distance matrix gives a plausible tree, and a wrong one."""
    if frame.shape[0] != frame.shape[1]:
        return
    square, slack = square_of(frame)
    diagonal = np.nan_to_num(square.diagonal())
    labelled = isinstance(frame.index[0], str) and frame.index.equals(frame.columns)
    below = np.tri(len(square), k=-1, dtype=bool)
    lower, upper = np.nan_to_num(square[below]), np.nan_to_num(square.T[below])
    mirrored = np.allclose(lower, upper, rtol=1e-6, atol=slack)
    triangular = (lower.all() and not upper.any()) or (upper.all() and not lower.any())
    if not (labelled or (len(square) > 2 and (mirrored or triangular))):
        return
    otherwise = "If its rows really are observations, pass cl.Observations.from_table(table)."
    if not diagonal.any() and (lower.any() or upper.any()):
        raise InputError(
            "This table looks like a matrix of distances.",
            f"If it is, pass cl.Distances.from_square(table). {otherwise}",
        )
    if np.allclose(diagonal, diagonal[0], atol=0) and diagonal[0] > min(lower.min(), upper.min()):
        raise similarities(diagonal[0], otherwise)


def similarities(top: float, otherwise: str = "") -> InputError:
    return InputError(
        f"This looks like a matrix of similarities, with {top:g} on its diagonal.",
        f"Turn them into distances with cl.Distances.from_square({top:g} - table). {otherwise}",
    )


def position(names: pd.Index, name: Hashable) -> int:
    """The row of the one observation with this name."""
    rows = [row for row, other in enumerate(names) if other == name]
    if len(rows) != 1:
        fault = f"{len(rows)} observations are" if rows else "No observation is"
        raise InputError(f"{fault} named {name!r}. Use a name that table.index holds once.")
    return rows[0]


def plain(label: Hashable) -> Hashable:
    """So that a message says 3, not np.int64(3)."""
    return label.item() if isinstance(label, np.generic) else label
