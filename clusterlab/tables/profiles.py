"""What makes a group a group."""

from typing import Any

import pandas as pd

from clusterlab.tables.groups import aligned
from clusterlab.tables.observations import as_frame, bare, is_text


def profile(table: Any, groups: Any) -> pd.DataFrame:
    """For each group: its size, the mean of each variable, and the commonest value of each label."""
    frame = bare(as_frame(table))
    by_group = frame.groupby(aligned(groups, frame.index).to_numpy())
    summary = by_group.agg(_typical)
    summary.insert(0, "specimens", by_group.size(), allow_duplicates=True)
    return summary.rename_axis("group")


def _typical(column: pd.Series) -> Any:
    return next(iter(column.mode()), None) if is_text(column) else column.mean()
