"""The seven linkage rules.

When groups A and B merge, how far is the new group from another group C? Lance and Williams
saw that the three old distances (ac, bc, ab) and the three sizes (a, b, c) are enough to say.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab.core.arrays import Floats
from clusterlab.core.errors import choose


@dataclass(frozen=True)
class Rule:
    title: str
    update: Callable[[Any, Any, Any, Any, Any, Any], Floats]
    formula: str  # the same sum, for a learner to follow
    in_words: str
    squared: bool = False  # the sum is geometry, and works on squared Euclidean distances


RULES = {
    "single": Rule(
        "Single",
        lambda ac, bc, ab, a, b, c: np.minimum(ac, bc),
        "min({ac}, {bc})",
        "the smaller of the two old distances",
    ),
    "complete": Rule(
        "Complete",
        lambda ac, bc, ab, a, b, c: np.maximum(ac, bc),
        "max({ac}, {bc})",
        "the larger of the two old distances",
    ),
    "average": Rule(
        "Average (UPGMA)",
        lambda ac, bc, ab, a, b, c: (a * ac + b * bc) / (a + b),
        "({a} × {ac} + {b} × {bc}) / {a_b}",
        "the mean of the two old distances, counting each once for every specimen in its group",
    ),
    "weighted": Rule(
        "Weighted (WPGMA)",
        lambda ac, bc, ab, a, b, c: (ac + bc) / 2,
        "({ac} + {bc}) / 2",
        "the plain mean of the two old distances, whatever the sizes of the groups",
    ),
    "ward": Rule(
        "Ward",
        lambda ac, bc, ab, a, b, c: ((a + c) * ac + (b + c) * bc - c * ab) / (a + b + c),
        "√(({a_c} × {ac}² + {b_c} × {bc}² − {c} × {ab}²) / {a_b_c})",
        "the root of twice what joining them would add to the sum of squares within groups",
        squared=True,
    ),
    "centroid": Rule(
        "Centroid",
        lambda ac, bc, ab, a, b, c: (a * ac + b * bc) / (a + b) - a * b * ab / (a + b) ** 2,
        "√(({a} × {ac}² + {b} × {bc}²) / {a_b} − {a} × {b} × {ab}² / {a_b}²)",
        "the distance between the groups' centres of gravity",
        squared=True,
    ),
    "median": Rule(
        "Median",
        lambda ac, bc, ab, a, b, c: (ac + bc) / 2 - ab / 4,
        "√(({ac}² + {bc}²) / 2 − {ab}² / 4)",
        "measured from the point halfway between the two old centres",
        squared=True,
    ),
}
ALIASES = {"upgma": "average", "wpgma": "weighted"}


def rule_name(method: str) -> str:
    name = choose("linkage", method, [*RULES, *ALIASES])
    return ALIASES.get(name, name)
