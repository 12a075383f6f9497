"""What all the arrays have in common."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from clusterlab.core.linkage import ROUNDING as ROUNDING

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Positions = slice | Ints | Flags | list[int]  # of some rows, or of some columns
SomeArray = TypeVar("SomeArray", bound=NDArray[np.generic])

EVERY = slice(None)
LESSON_SIZED = 400  # observations up to which the plain loops in clusterlab.core do the work


def frozen(array: SomeArray) -> SomeArray:
    """Results share their arrays, so nobody may write to them."""
    array.flags.writeable = False
    return array
