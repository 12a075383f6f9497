"""What the core's arrays have in common."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
AnyArray = TypeVar("AnyArray", bound=NDArray[Any])

# Numbers that differ by less than this fraction are equal: the rest is rounding error.
ROUNDING = 1e-10


def frozen(array: AnyArray) -> AnyArray:
    """Results share their arrays, so nobody may write to them."""
    array.flags.writeable = False
    return array
