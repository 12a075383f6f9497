"""Reading a file, against pandas.read_csv: python -m benchmarks.reading"""

import io
import logging
from functools import partial

import numpy as np
import pandas as pd

import clusterlab as cl
from benchmarks.linkage import seconds

SHAPES = [(5_000, 20), (25_000, 20), (125_000, 20), (100, 1_000), (100, 5_000), (100, 25_000)]


def pandas_reads(content: bytes) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(content), index_col=0)


def main() -> None:
    logging.disable()
    print(
        "| rows | columns | times pandas's time | time a cell, over the first's |\n|---|---|---|---|"
    )
    first = None
    for rows, columns in SHAPES:
        values = np.random.default_rng(1).lognormal(3, 1, (rows, columns)).round(2)
        table = pd.DataFrame(values).add_prefix("s", axis=0).add_prefix("v", axis=1)
        content = table.to_csv().encode()
        ours, theirs = (
            seconds(partial(read, content), 9 if rows * columns < 2e5 else 2)
            for read in (cl.read_table, pandas_reads)
        )
        first = first or ours / table.size
        print(f"| {rows:,} | {columns:,} | {ours / theirs:.1f} | {ours / table.size / first:.1f} |")


if __name__ == "__main__":
    main()
