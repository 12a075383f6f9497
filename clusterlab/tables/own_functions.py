"""Calling a learner's own metric or rule, and naming the pair if it goes wrong."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps
from typing import ParamSpec, TypeVar

import numpy as np
from scipy.spatial.distance import squareform

from clusterlab.arrays import ROUNDING, Floats
from clusterlab.errors import InputError, check_size
from clusterlab.notices import progress
from clusterlab.prose.words import labels
from clusterlab.tables.observations import LARGEST_VALUE, Observations

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")

MAX_ROWS = 500  # either kind of function is called about n² times
NO_QUOTES = "A function of your own is passed with no quotes around its name."
TWO_KINDS = (
    "A linkage rule takes one array of distances, and is passed as method=. "
    "A metric takes two rows, and is passed as metric=."
)


def taking_method(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """The menu says Linkage, and the keyword is `method`, as in R and SciPy. Say so."""

    @wraps(function)
    def checked(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Returned:
        if "linkage" in keywords:
            raise InputError("The keyword for the linkage is method=, not linkage=.")
        return function(*arguments, **keywords)

    return checked


def function_name(function: Callable[..., object]) -> str:
    """Unwrapped, if it is a functools.partial. A lambda has no name of its own."""
    named = getattr(function, "func", function)
    return getattr(named, "__name__", type(named).__name__).strip("<>")


def checked_distance(
    function: Callable[..., object],
    arguments: Sequence[Floats],
    pair: Callable[[], str],
    slack: float,
) -> float:
    """What the function returns, if that is a distance. `slack` is the rounding error to allow."""
    try:
        result = function(*arguments)
    except Exception as error:  # the learner's own code may raise anything
        stopped = f"Your {function_name(function)} stopped at {pair()}, with {type(error).__name__}: {error}"
        mixed_up = isinstance(error, TypeError) and "positional argument" in str(error)
        mixed_up |= isinstance(error, AttributeError)  # as in a rule like those of core.linkage
        raise InputError(f"{stopped}. {TWO_KINDS}" if mixed_up else stopped) from error
    if isinstance(result, np.ndarray | np.generic) and result.size == 1:
        result = result.item()
    if isinstance(result, int | float) and -slack <= result <= LARGEST_VALUE:
        return max(float(result), 0.0)
    advice = "End it with `return`." if result is None else "It must be one number, 0 or more."
    raise InputError(
        f"For {pair()}, your {function_name(function)} gave {result!r:.60}, which is not a distance. {advice}"
    )


def own_distances(metric: Callable[..., object], points: Observations) -> Floats:
    """Each pair is measured both ways round, or the order of the rows could decide the tree."""
    check_size("A metric of your own", len(points), MAX_ROWS)
    n, names, square = len(points), labels(points.names), np.zeros((len(points),) * 2)

    def measure(i: int, j: int) -> float:
        rows = points.values[i].copy(), points.values[j].copy()
        return checked_distance(metric, rows, lambda: f"{names[i]} and {names[j]}", ROUNDING)

    with progress("Measuring", n) as tick, np.errstate(all="ignore"):
        for i in range(n):
            square[i] = [0 if i == j else measure(i, j) for j in range(n)]
            tick()
        from_itself = 0.0
        with suppress(InputError):  # it is never used, and an angle may round to NaN here
            from_itself = measure(0, 0)
    name, slack = function_name(metric), 1e-6 * square.max()
    if from_itself > max(slack, 1e-7):
        raise InputError(
            f"Your {name} puts {names[0]} at {from_itself:g} from itself. A distance is 0 for "
            "identical observations: if this is a similarity, subtract it from its largest value."
        )
    if (uneven := abs(square - square.T) > slack).any():
        i, j = np.argwhere(uneven)[0]
        raise InputError(
            f"Your {name} gives {square[i, j]:g} from {names[i]} to {names[j]}, but {square[j, i]:g} "
            "the other way round. A distance is the same both ways."
        )
    return squareform(square, checks=False)
