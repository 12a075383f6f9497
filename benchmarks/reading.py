"""Reading a file, against pandas.read_csv: python -m benchmarks.reading"""

import gc
import io
import logging
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

import clusterlab as cl
from benchmarks.linkage import cpu_seconds

# Rows, columns and decimal places.
TABLES = [(20_000, 7, 15), (25_000, 20, 2), (125_000, 20, 2), (100, 5_000, 2), (100, 25_000, 2)]
MATRICES = [(600, 4), (2_000, 4)]
REPEATS = 5


def table(rows: int, columns: int, places: int) -> bytes:
    values = np.random.default_rng(1).lognormal(3, 1, (rows, columns)).round(places)
    return pd.DataFrame(values).add_prefix("s", axis=0).add_prefix("v", axis=1).to_csv().encode()


def matrix(rows: int, places: int) -> bytes:
    square = squareform(pdist(np.random.default_rng(1).normal(size=(rows, 7)))).round(places)
    return pd.DataFrame(square).add_prefix("s", axis=0).add_prefix("s", axis=1).to_csv().encode()


def pandas_reads(content: bytes) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(content), index_col=0)


def seconds(read: Callable[[bytes], object], content: bytes) -> float:
    def work() -> None:
        gc.enable()  # timeit turns it off, but users pay for it
        read(content)

    return cpu_seconds(work, REPEATS)


def show(read: Callable[[bytes], object], content: bytes, rows: int, columns: int) -> None:
    ratio = seconds(read, content) / seconds(pandas_reads, content)
    print(f"| `{read.__name__}` | {rows:,} × {columns:,} | {ratio:.1f} |", flush=True)


def main() -> None:
    logging.disable()
    print("| function | rows × columns | times pandas's time |\n|---|---|---|")
    for rows, columns, places in TABLES:
        show(cl.read_table, table(rows, columns, places), rows, columns)
    for rows, places in MATRICES:
        show(cl.read_distances, matrix(rows, places), rows, rows)


if __name__ == "__main__":
    main()
