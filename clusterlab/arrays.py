"""What all the arrays have in common."""

import zlib
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from clusterlab.core.linkage import ROUNDING as ROUNDING

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
AnyArray = TypeVar("AnyArray", bound=NDArray[Any])

LESSON_SIZED = 400  # observations up to which the plain loops in clusterlab.core do the work


def frozen(array: AnyArray) -> AnyArray:
    """Results share their arrays, so nobody may write to them."""
    array.flags.writeable = False
    return array


def fingerprint(values: Floats) -> str:
    """A word for each of the first columns that vary. Tables that share a word share a column."""
    columns = (column for column in values.T[:200] if (column != column[:1]).any())
    return " ".join(f"{zlib.crc32(column.tobytes()):x}" for column in columns)
