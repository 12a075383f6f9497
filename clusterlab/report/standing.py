"""Whether some clusters are supported, or are only a partition: the verdict's bearing on them."""

from typing import NamedTuple

import numpy as np

from clusterlab.arrays import Ints
from clusterlab.evidence.agreement import adjusted_rand
from clusterlab.evidence.assess.verdict import Verdict
from clusterlab.evidence.assess.zones import Zones
from clusterlab.prose.words import count

NEARLY = 0.9  # an adjusted Rand index at which two clusterings differ only along their borders

WHY_NOT = {
    "gradient": "the change is gradual, with no break in it",
    "unclear": "it is unclear whether there are clusters",
    "none": "no separate clusters were found",
    "too_few": "there are too few observations to tell whether there are clusters",
}


class Standing(NamedTuple):
    supported: bool
    sentence: str


def standing(numbers: Ints, verdict: Verdict | Zones) -> Standing:
    k = int(numbers.max())
    noun = "zone" if isinstance(verdict, Zones) else "cluster"
    partition = (
        f"This is a segmentation into {k} parts, not a set of supported {noun}s"
        if k > 1
        else "Nothing is divided here"
    )
    if not verdict.has_groups:
        return Standing(False, f"{partition}: {WHY_NOT[verdict.kind]}.")

    found = verdict._numbers
    ours, theirs = numbers[found > 0], found[found > 0]
    match = adjusted_rand(ours, theirs)
    supported = f"These are {k} supported {noun}s"
    if match == 1 and k == verdict.k:
        why = (
            "their borders are abrupt"
            if noun == "zone"
            else "valleys of low density separate them, and the table is more clustered than reference data sets"
        )
        return Standing(True, f"{supported}: {why}.")
    if match >= NEARLY and k == verdict.k:
        return Standing(
            True, f"{supported}: they differ from the verdict's in only a few observations."
        )
    whole = all(np.ptp(ours[theirs == number]) == 0 for number in range(1, verdict.k + 1))
    if whole and 1 < k == len(set(ours)) and ours.all():
        return Standing(True, f"{supported}, which the verdict divides further, into {verdict.k}.")
    if k > verdict.k:
        return Standing(False, f"{partition}: the evidence is for only {count(verdict.k, noun)}.")
    return Standing(
        False, f"{partition}: the evidence is for another division, into {count(verdict.k, noun)}."
    )
