"""The verdict and the bootstrap, in plain words."""

from typing import TYPE_CHECKING

from clusterlab.prose.account import Account
from clusterlab.prose.words import count, labels, listing

if TYPE_CHECKING:
    from clusterlab.evidence.bootstrap import Bootstrap
    from clusterlab.evidence.verdict import Verdict


def of_verdict(verdict: "Verdict") -> Account:
    heading, *lines = _finding(verdict)
    lines += _survival(verdict) if verdict.has_groups else _what_next(verdict)
    if outliers := verdict.outliers:
        what = "is an outlier, not a group" if len(outliers) == 1 else "are outliers, not groups"
        lines.append(
            f"{listing(labels(outliers))} {what}: far from the rest, and left out of the test."
        )
    method = [f"Based on: {verdict.survey.distances.description}.", *verdict.notes]
    if verdict.both_scalings:
        method.insert(1, "Both raw and standardized values were tried.")
    return Account(heading, [*lines, " ".join(method)])


def _finding(verdict: "Verdict") -> list[str]:
    p, survey = f"(p = {verdict.p_value:.2f})", verdict.survey
    tighter = f"The specimens cluster more than in similar tables with no groups {p}"
    often = "sometimes" if verdict.p_value < 0.2 else "often"
    ordinary = f"Similar tables with no groups {often} look this clustered {p}."
    if survey.labels.any():
        ordinary += " There is a dip between two parts of the table, but that alone is not enough."
    match verdict.kind:
        case "groups":
            sizes = verdict.groups.value_counts().loc[verdict.stability.index]
            fragile = ", but they are fragile" * bool(verdict.lost["sample"].all())
            return [
                f"There is evidence of {verdict.k} groups, of {listing(sizes, 8)} specimens{fragile}.",
                f"{tighter}, and valleys divide them. Groups that touch are counted as one.",
            ]
        case "gradient":
            return [
                "This looks like a gradient, not groups.",
                "The specimens lie along one narrow path, with no valley on it. A tree would cut it into slices.",
            ]
        case "unclear":
            return [
                "It is unclear whether there are groups.",
                f"{tighter}, but no valley divides them. They may be groups that touch, or a curved gradient.",
            ]
        case "none":
            return [
                "There is no evidence of groups.",
                ordinary if survey.tightness else "The specimens are identical.",
            ]
    why = ordinary if survey.tightness else "No test was run."
    return [
        "There are too few specimens to tell.",
        f"{why} With so few, that is no evidence against groups.",
    ]


def _what_next(verdict: "Verdict") -> list[str]:
    lines = []
    if verdict.reach and verdict.survey.tightness:
        lines.append(
            "With {} specimens, two equal groups {} standard deviations apart are usually found, "
            "and {} apart usually missed.".format(*verdict.reach)
        )
    if verdict.size_dominates:
        lines.append(
            "Size dominates: the variables all grow together. The shape transform may show more."
        )
    if verdict.dominant is not None:
        lines.append(
            f"{labels([verdict.dominant])[0]} swamps the other variables. Standardizing may show more."
        )
    return lines


def _survival(verdict: "Verdict") -> list[str]:
    lost, by_fate, recipe = verdict.lost, dict[str, list[object]](), verdict.survey.distances.recipe
    tried = listing(["linkage", *(["scaling"] if "scaling" in lost else []), "sample"])
    rescaled = "without standardizing" if recipe and recipe.standardize else "after standardizing"
    changes = {"scaling": rescaled, "sample": "in many resamples"}
    for group, row in zip(lost.index, lost.to_numpy(), strict=True):
        linkages = [name for name in lost.columns[row] if name not in changes]
        ways = [f"under {listing(linkages)} linkage"] * bool(linkages)
        ways += [changes[name] for name in lost.columns[row] if name in changes]
        fate = (
            f"lost {', and '.join(ways)}" if ways else f"found again after every change of {tried}"
        )
        by_fate.setdefault(fate, []).append(group)
    fates = [
        f"Groups {listing(groups, 8)} are {fate}."
        if len(groups) > 1
        else f"Group {groups[0]} is {fate}."
        for fate, groups in by_fate.items()
    ]
    doubtful = listing(labels(verdict.doubtful))
    return [
        " ".join(fates),
        f"Doubtful, being on a border: {doubtful}." if doubtful else "No specimen is doubtful.",
    ]


def of_bootstrap(result: "Bootstrap") -> Account:
    sizes, wanderers = result.groups.value_counts().to_dict(), listing(labels(result.wanderers))
    groups = [
        f"group {group} ({count(sizes[group], 'specimen')}) in {share:.0%}"
        for group, share in result.group_support.dropna().items()
    ]
    heading = (
        f"{result.tree.title}, {count(result.replicates, 'resample')} of the {result.resample}"
    )
    unjudged = result.group_support.index[result.group_support.isna()]
    found = [f"Found again: {listing(groups, 8)}."] * bool(groups)
    if len(unjudged):
        which = f"group{'s' * (len(unjudged) > 1)} {listing(unjudged, 8)}"
        found.append(f"No figure for {which}: too small, too nearly everyone, or made by a tie.")
    wander = f"These wander: {wanderers}." if wanderers else "No specimen wanders."
    return Account(heading, [" ".join(found), wander, *result.notes])
