"""How often `assess` claims clusters: python -m scripts.calibrate WHAT [TABLES] [SERIES]

WHAT is claims, proportions, artefacts, wide, advice, reach, splits, cores or bootstrap.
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
from clusterlab.evidence.assess.assessment import Assessment
from clusterlab.evidence.assess.columns import Columns, without_columns
from clusterlab.evidence.assess.nesting import Search
from clusterlab.evidence.assess.row_order import in_standard_order
from clusterlab.evidence.assess.verdict import Verdict
from clusterlab.evidence.resampling import checked
from clusterlab.tables.recipe import Recipe
from scripts.simulations import (
    ARTEFACTS,
    CORES,
    CURVED,
    FEW_VALUED,
    GROUPED,
    METRICS,
    PROFILES,
    SMALL,
    STRUCTURELESS,
    THREE_PARTS,
    WIDE,
    Simulation,
    apart,
)

KINDS = GROUPED | CURVED | STRUCTURELESS | {kind: make for kind, (make, _) in SMALL.items()}
OTHER_KINDS = ARTEFACTS | FEW_VALUED | WIDE | THREE_PARTS
SIZES = (20, 90, 300)
GROUP_SHAPES = ("normal", "correlated", "uniform", "skewed", "heavy-tailed", "straight gradient")


def tables_of(make: Simulation, kind: str, n: int, tables: int, series: int) -> Iterator[Floats]:
    return (
        make(np.random.default_rng([crc32(kind.encode()), n, i, series]), n) for i in range(tables)
    )


def claims(kind: str | float, n: int, tables: int, series: int = 1) -> float:
    """The share of tables in which clusters are claimed. A number is two clusters so many SD apart."""
    make = (KINDS | OTHER_KINDS)[kind] if isinstance(kind, str) else apart(kind)
    made = tables_of(make, str(kind), n, tables, series)
    return float(np.mean([has_groups(table, METRICS.get(str(kind))) for table in made]))


def has_groups(table: Floats, metric: str | None) -> bool:
    """As `assess` would say, but without the reference data sets where there is no valley, as they are slow."""
    recipe = Recipe.of(metric)
    given = checked(table, recipe)
    varying = without_columns(given, Columns.of(given, recipe).constant)
    sample, _ = in_standard_order(varying, recipe)
    search = Search.of(sample, recipe, either_scaling=True, seed=0)
    valleys = any(examination.k > 1 for examination in search.both_ways(sample) if examination)
    return valleys and cl.assess(table, metric=metric).has_groups


def advice(kind: str, n: int, tables: int, series: int = 1) -> float:
    """The share of tables with no clusters for which the correlation distance is suggested."""
    verdicts = [cl.assess(table) for table in tables_of(PROFILES[kind], kind, n, tables, series)]
    suggested = [isinstance(each, Verdict) and bool(each.suggested_metric) for each in verdicts]
    return float(np.mean(suggested))


def splits(kind: str, n: int, tables: int, series: int = 1) -> float:
    """The share of true clusters that the second examination splits, in tables of two such clusters far apart."""
    split = []
    for table in tables_of(STRUCTURELESS[kind], kind, 2 * n, tables, series):
        second = np.arange(2 * n) >= n
        two_groups = table + 20 * table.std(axis=0) * second[:, None]
        evidence = Assessment(Recipe.of(), standardize=None, seed=0).evidence(two_groups)
        split += [bool(part.parts) for part in evidence.division.parts]
    return float(np.mean(split))


def right_zones(kind: str, n: int, tables: int, series: int = 1) -> float:
    """The share of cores that are given their true number of zones: 1 if they have none."""
    make, zones = CORES[kind]
    cores = tables_of(make, kind, n, tables, series)
    found = [cl.assess(core, metric="hellinger", in_order=True).k for core in cores]
    return float(np.mean(np.array(found) == zones))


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
    elif what == "proportions":
        rows = dict.fromkeys(["proportions", *THREE_PARTS], SIZES)
    elif what == "artefacts":
        rows = dict.fromkeys(ARTEFACTS | FEW_VALUED, (40, 200))
    elif what == "wide":
        rows = dict.fromkeys(WIDE, (20, 60))
    elif what == "advice":
        rows = dict.fromkeys(PROFILES, (24, 90))
    elif what == "bootstrap":
        rows = {f"{kind} × {p}": (20, 60) for kind in ("uniform", "normal") for p in (3, 5, 30)}
    elif what == "splits":
        rows = dict.fromkeys(GROUP_SHAPES, (30, 90))
    elif what == "cores":
        rows = dict.fromkeys(CORES, (20, 40, 80))
    measures = {
        "bootstrap": strong_support,
        "splits": splits,
        "cores": right_zones,
        "advice": advice,
    }
    measure = measures.get(what, claims)
    places = 1 if int(tables) > 100 else 0
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        jobs = {
            k: {n: pool.submit(measure, k, n, int(tables), int(series)) for n in ns}
            for k, ns in rows.items()
        }
        for kind, row in jobs.items():
            print(
                f"| {kind} |",
                " | ".join(f"{job.result():.{places}%}" for job in row.values()),
                "|",
                *row,
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
