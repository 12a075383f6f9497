"""Independent answers, and tables to try them on."""

import json
from pathlib import Path

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import clusterlab as cl

ROOT = Path(__file__).parent.parent
R = json.loads((ROOT / "tests/data/r.json").read_text("utf-8"))
# With their unit, so that the workbench measures them as they are.
FOSSILS = cl.datasets.trilobites().add_suffix("_mm").to_csv()
METHODS = ["single", "complete", "average", "weighted", "ward", "centroid", "median"]
R_TABLES = [(t, s) for t in ("five_trilobites", "trilobites") for s in ("raw", "standardized")]

# Few values, in tenths, so that distances tie, and tie only to within rounding.
tied_tables = arrays(
    np.int64,
    st.tuples(st.integers(2, 12), st.integers(1, 3)).filter(lambda shape: shape[0] != shape[1]),
    elements=st.integers(0, 4),
    fill=st.nothing(),
).map(lambda table: table / 10)


def same_partition(a, b):
    pairs = set(zip(a, b, strict=True))
    return len(pairs) == len(set(a)) == len(set(b))
