"""How often `assess` claims groups: python -m scripts.calibrate [TABLES]"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from zlib import crc32

import numpy as np

import clusterlab as cl
from scripts.simulations import CURVED, GROUPED, STRUCTURELESS

KINDS = GROUPED | CURVED | STRUCTURELESS
SIZES = (20, 90, 300)


def claims(kind: str, n: int, tables: int) -> float:
    """The share of seeded tables of this kind in which groups are claimed."""
    randoms = (np.random.default_rng([crc32(kind.encode()), n, i]) for i in range(tables))
    return float(
        np.mean([bool(cl.assess(KINDS[kind](random, n)).has_groups) for random in randoms])
    )


if __name__ == "__main__":
    os.environ |= {"TQDM_DISABLE": "1", "OPENBLAS_NUM_THREADS": "1"}
    count = int(sys.argv[1]) if sys.argv[1:] else 30
    print("| tables |", " | ".join(f"{n} specimens" for n in SIZES), "|\n|---|---|---|---|")
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        jobs = {kind: [pool.submit(claims, kind, n, count) for n in SIZES] for kind in KINDS}
        for name, row in jobs.items():
            print(f"| {name} |", " | ".join(f"{job.result():.0%}" for job in row), "|", flush=True)
