"""Linkage against SciPy, and how it grows: python -m benchmarks.linkage"""

import time
import timeit
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.cluster import hierarchy
from threadpoolctl import threadpool_limits

import clusterlab as cl
from clusterlab.trees.agglomerative import LINKAGES

RULES = list(LINKAGES)
random = np.random.default_rng(0)
TABLES: dict[str, Callable[[int], Any]] = {
    "4 variables": lambda n: random.normal(size=(n, 4)),
    "50 variables": lambda n: random.normal(size=(n, 50)),
    "duplicates": lambda n: random.integers(3, size=(n, 2)).astype(float),
    "a chain": lambda n: np.arange(n)[:, None] ** 1.5,
}


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """On one thread, so that other work on the machine matters little."""
    with threadpool_limits(1):
        return min(timeit.repeat(work, timer=time.process_time, repeat=repeats, number=1))


def with_steps(table: Any, method: str) -> object:
    return cl.linkage(table, method).steps


def against_scipy(table: Any, method: str) -> float:
    ours = cpu_seconds(partial(with_steps, table, method))
    return ours / cpu_seconds(partial(hierarchy.linkage, table, method))


def growth(make: Callable[[int], Any], method: str) -> float:
    """The power of n, from 500 to 5,000."""
    small, large = (
        seconds(partial(with_steps, make(500), method)),
        seconds(partial(with_steps, make(5000), method), 1),
    )
    return float(np.log10(large / small))


def main() -> None:
    print("| times SciPy's time |", " | ".join(RULES), "|\n|" + "---|" * (len(RULES) + 1))
    for n in (2000, 5000):
        table = TABLES["4 variables"](n)
        print(
            f"| {n:,} observations |",
            " | ".join(f"{against_scipy(table, rule):.1f}" for rule in RULES),
            "|",
        )
    for n in (2000, 5000):
        tied = TABLES["4 variables"](n).round(1)
        print(
            f"\nSingle, on {n:,} rows rounded to one decimal: {against_scipy(tied, 'single'):.1f}"
        )
    print("\n| power of n, 500 to 5,000 |", " | ".join(RULES), "|\n|" + "---|" * (len(RULES) + 1))
    for name, make in TABLES.items():
        print(f"| {name} |", " | ".join(f"{growth(make, rule):.1f}" for rule in RULES), "|")
    tracemalloc.start()
    with_steps(TABLES["4 variables"](5000), "ward")
    print(
        f"\nPeak memory at 5,000: {tracemalloc.get_traced_memory()[1] / (8 * 5000**2):.2f} square matrices"
    )
    tracemalloc.stop()
    table = TABLES["4 variables"](150)
    call = seconds(lambda: [hierarchy.linkage(table, "average") for _ in range(1000)]) / 1000
    for function in (cl.assess, cl.bootstrap):
        print(
            f"{function.__name__} on 150 × 4: {seconds(partial(function, table)) / call:,.0f} SciPy linkage calls"
        )


if __name__ == "__main__":
    main()
