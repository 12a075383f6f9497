"""The verdict and the bootstrap, in plain words."""

from typing import TYPE_CHECKING

import numpy as np

from clusterlab.prose.account import Account
from clusterlab.prose.words import count, labels, listing

if TYPE_CHECKING:
    from clusterlab.evidence.bootstrap import Bootstrap
    from clusterlab.evidence.verdict import Verdict


def of_verdict(verdict: "Verdict") -> Account:
    heading, *lines = _finding(verdict) + _survival(verdict)
    if outliers := verdict.outliers:
        what = "is an outlier, not a group" if len(outliers) == 1 else "are outliers, not groups"
        lines.append(
            f"{listing(labels(outliers))} {what}: far from the rest, and left out of the test."
        )
    method = f"Based on: {verdict.distances.description}."
    if verdict.evidence and not verdict.distances.is_euclidean:
        method += " The test itself measures straight lines between the same points."
    return Account(heading, [*lines, " ".join([method, *verdict.notes])])


def both_ways(verdict: "Verdict") -> str:
    if verdict.kind == "groups":
        return f"They did not show {'without' if verdict.standardized else 'after'} standardizing."
    return "Both raw and standardized values were tried."


def _finding(verdict: "Verdict") -> list[str]:
    found, p = verdict.evidence, f"(p = {verdict.p_value:.2f})"
    sizes = listing(np.bincount(verdict.labels), 8)
    tighter = f"The specimens cluster more than in similar tables with no groups {p}"
    ordinary = f"Similar tables with no groups often look this clustered {p}."
    if found and found.p_value < 0.2:
        ordinary = f"Similar tables with no groups sometimes look this clustered {p}."
    if found and found.has_structure:
        ordinary = f"{tighter}, but no valley between them is clear enough to confirm."
    match verdict.kind:
        case "groups":
            fragile = bool(verdict.survival and verdict.survival.lost["sample"].all())
            return [
                f"There is evidence of {verdict.k} groups, of {sizes} specimens{', but they are fragile' * fragile}.",
                f"{tighter}, and valleys divide them. Groups that touch are counted as one.",
            ]
        case "gradient":
            shape = (
                ""
                if found and found.has_structure
                else " Most of the variation lies along one line."
            )
            return [
                "This looks like a gradient, not groups.",
                f"{ordinary}{shape} A tree would cut it into slices; groups that overlap heavily look the same.",
            ]
        case "none":
            why = ordinary if found else "The specimens are identical."
            return [
                "There is no evidence of groups.",
                f"{why} Faint or very small groups could still be missed.",
            ]
        case "too_few" if verdict.island:
            return [
                "There are too few specimens to tell.",
                f"A clump of {len(verdict.island)} stands well apart: {listing(labels(verdict.island))}. It may "
                f"be a group, but it is too small for the test to confirm {p}. More specimens would settle it.",
            ]
        case "too_few":
            return [
                "There are too few specimens to tell.",
                f"{ordinary if found else 'No test was run.'} With {count(len(verdict.distances), 'specimen')}, "
                "even real groups often go unseen, so this is no evidence against them.",
            ]
    source = "these distances came without their table"
    if verdict.distances.recipe:
        source = "no model of such data without groups fits this metric (for counts, try hellinger)"
    return [
        "Stability only: whether there are groups was not tested.",
        f"A test needs tables like yours with no groups in them, and {source}. The best cut of a UPGMA "
        f"tree gives {verdict.k} groups, of {sizes}; slices of a gradient can be just as stable.",
    ]


def _survival(verdict: "Verdict") -> list[str]:
    if not verdict.survival:
        return []
    table, by_fate = verdict.survival.table, dict[str, list[object]]()
    tried = listing(["linkage", *(["scaling"] if "scaling" in table else []), "sample"])
    rescaled = "without standardizing" if verdict.standardized else "after standardizing"
    changes = {"scaling": rescaled, "sample": "under resampling"}
    for (group, row), lost_under in zip(
        table.iterrows(), verdict.survival.lost.to_numpy(), strict=True
    ):
        lost = [
            changes.get(str(change), f"under {change} linkage")
            for change in table.columns[lost_under]
        ]
        fate = f"lost {listing(lost)}" if lost else f"found again after every change of {tried}"
        by_fate.setdefault("a single specimen" if row.isna().all() else fate, []).append(group)
    fates = [
        f"Groups {listing(groups, 8)} are {fate}."
        if len(groups) > 1
        else f"Group {groups[0]} is {fate}."
        for fate, groups in by_fate.items()
    ]
    doubtful = listing(labels(verdict.doubtful))
    doubt = (
        f"Doubtful, since resampling often moves them: {doubtful}."
        if doubtful
        else "No specimen is doubtful."
    )
    return [" ".join(fates), doubt]


def of_bootstrap(result: "Bootstrap") -> Account:
    sizes, wanderers = result.groups.value_counts().to_dict(), listing(labels(result.wanderers))
    groups = [
        f"group {group} ({count(sizes[group], 'specimen')}) in {share:.0%}"
        for group, share in result.group_support.dropna().items()
    ]
    heading = (
        f"{result.tree.title}, {count(result.replicates, 'resample')} of the {result.resample}"
    )
    found = f"Found again: {listing(groups, 8) or 'one group, trivially'}."
    wander = f"These wander: {wanderers}." if wanderers else "No specimen wanders."
    return Account(heading, [found, wander, *result.notes])
