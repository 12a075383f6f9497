"""What the public functions take."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, Union

import pandas as pd
from numpy.typing import NDArray

from clusterlab.arrays import Floats
from clusterlab.tables.observations import Observations

if TYPE_CHECKING:
    from clusterlab.tables.distances import Distances
    from clusterlab.tables.grouping import Grouping

Table: TypeAlias = (
    pd.DataFrame | pd.Series | NDArray[Any] | Sequence[Any] | Mapping[Any, Any] | Observations
)
Data: TypeAlias = Union[Table, "Distances"]
Groups: TypeAlias = Union[pd.Series, NDArray[Any], Sequence[Hashable], "Grouping"]
MetricChoice: TypeAlias = str | Callable[[Floats, Floats], float] | None
LinkageChoice: TypeAlias = str | Callable[[Floats], float]
Size: TypeAlias = tuple[float, float]  # a width and a height, in inches
