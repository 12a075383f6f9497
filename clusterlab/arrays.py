"""What all the arrays have in common."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from clusterlab.core import linkage

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
AnyArray = TypeVar("AnyArray", bound=NDArray[Any])

ROUNDING = linkage.ROUNDING
LESSON_SIZED = 400  # specimens up to which the plain loops in clusterlab.core do the work


def frozen(array: AnyArray) -> AnyArray:
    """Results share their arrays, so nobody may write to them."""
    array.flags.writeable = False
    return array
