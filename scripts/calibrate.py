"""How often `assess` claims groups: python -m scripts.calibrate [claims | reach | bootstrap] [TABLES] [SERIES]

Each series is another set of seeds. Tune on one, and publish from one that has not been run before.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any
from zlib import crc32

import numpy as np

import clusterlab as cl
from clusterlab.arrays import Floats
from scripts.simulations import CURVED, GROUPED, METRICS, SMALL, STRUCTURELESS, Simulation, apart

KINDS = GROUPED | CURVED | STRUCTURELESS | {kind: make for kind, (make, _) in SMALL.items()}
SIZES = (20, 90, 300)


def tables_of(make: Simulation, kind: str, n: int, tables: int, series: int) -> Iterator[Floats]:
    return (
        make(np.random.default_rng([crc32(kind.encode()), n, i, series]), n) for i in range(tables)
    )


def claims(kind: str | float, n: int, tables: int, series: int = 1) -> float:
    """The share of tables in which groups are claimed. A number is two groups so many SD apart."""
    make = KINDS[kind] if isinstance(kind, str) else apart(kind)
    made = tables_of(make, str(kind), n, tables, series)
    return float(
        np.mean([cl.assess(table, metric=METRICS.get(str(kind))).has_groups for table in made])
    )


def strong_support(shape: str, n: int, tables: int, series: int = 1) -> float:
    """The share of noise tables in which the bootstrap gives some node 95% or more."""
    kind, width = shape.split(" × ")
    made = tables_of(lambda r, n: getattr(r, kind)(size=(n, int(width))), shape, n, tables, series)
    return float(np.mean([(cl.bootstrap(table).support >= 0.95).any() for table in made]))


def main(what: str = "claims", tables: str = "50", series: str = "1") -> None:
    os.environ |= {"TQDM_DISABLE": "1", "OPENBLAS_NUM_THREADS": "1"}
    rows: dict[Any, Sequence[int]] = dict.fromkeys(KINDS, SIZES) | {
        kind: [n] for kind, (_, n) in SMALL.items()
    }
    if what == "reach":
        rows = dict.fromkeys([3, 4, 5, 6, 7, 8, 12], (10, 20, 40, 90, 300))
    elif what == "bootstrap":
        rows = {f"{kind} × {p}": (20, 60) for kind in ("uniform", "normal") for p in (3, 5, 30)}
    measure = strong_support if what == "bootstrap" else claims
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        jobs = {
            k: {n: pool.submit(measure, k, n, int(tables), int(series)) for n in ns}
            for k, ns in rows.items()
        }
        for kind, row in jobs.items():
            print(
                f"| {kind} |",
                " | ".join(f"{job.result():.0%}" for job in row.values()),
                "|",
                *row,
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
