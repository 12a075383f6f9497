"""The verdict, in plain words."""

from collections.abc import Hashable, Iterable

import pandas as pd

from clusterlab.evidence.assess.evidence import Evidence, Nesting
from clusterlab.evidence.assess.monte_carlo import SIGNIFICANCE
from clusterlab.prose.words import columns_named, count, labels, listing, printable
from clusterlab.results import Account

CLOSE_CALL = (
    "This result is borderline: another random seed, or a few more observations, could change it."
)

MAX_NAMED = 12  # observations or variables in one sentence; the others are counted
OFTEN = 0.2  # a p-value from which reference data sets are said to look so clustered "often"
NOTHING_FOUND = {
    "unclear": "it is unclear whether there are clusters",
    "none": "no separate clusters were found",
    "too_few": "there are too few observations to tell whether there are clusters",
}


def p_in_words(p_value: float) -> str:
    return f"(p = {p_value:.2f})" if p_value >= 0.095 else f"(p = {p_value:.2g})"


def verdict_account(evidence: Evidence) -> Account:
    finding = _finding(evidence)
    lines = [*artefact_sentences(evidence), *finding.lines]
    if evidence.has_groups:
        lines += [*firmness_sentences(evidence), doubtful_sentence(evidence.doubtful)]
    else:
        lines += [CLOSE_CALL] if evidence.close else []
        lines += _what_next(evidence)
    lines += [*advice_sentences(evidence), *outlier_sentences(evidence), basis_sentence(evidence)]
    return Account(finding.heading, lines)


def outlier_sentences(evidence: Evidence) -> list[str]:
    """Each outlier, with the value that makes it one. Empty if there are none."""
    outliers = []
    for name, extreme in zip(labels(evidence.outliers), evidence.extremes, strict=True):
        if extreme:
            value = f"{extreme.value:.10g}".replace("-", "−")
            outliers.append(f"{name} ({_variable(extreme.variable)} = {value})")
        else:
            outliers.append(name)
    if not outliers:
        return []
    who = listing(outliers, MAX_NAMED)
    if len(outliers) == 1:
        return [
            f"One observation is an outlier, not a cluster: {who}. It is far from the rest, "
            "and was left out of the test. Check its values."
        ]
    return [
        f"{len(outliers):,} observations are outliers, not clusters: {who}. They are far from the "
        "rest, and were left out of the test. Check their values."
    ]


def _variable(name: Hashable) -> str:
    """A table without headings has only numbers for names."""
    return printable(name) if isinstance(name, str) else f"column {name}"


def basis_sentence(evidence: Evidence) -> str:
    method = [f"Based on: {evidence.examination.distances.description}."]
    if evidence.both_scalings:
        method.append("The test tried both raw and standardized values.")
    if variables := evidence.variables:
        names = listing(map(_variable, variables), MAX_NAMED)
        method.append(f"The test used {count(len(variables), 'variable')}: {names}.")
    return " ".join([*method, *evidence.notes])


def artefact_sentences(evidence: Evidence) -> list[str]:
    """The columns and rows that add nothing, or that made false clusters. Empty if none do."""
    return [*_redundant_columns(evidence), *_false_clusters(evidence)]


def _redundant_columns(evidence: Evidence) -> list[str]:
    columns, sentences = evidence.columns, []
    if constant := [columns.names[position] for position in columns.constant]:
        ending = "does not vary, so it was" if len(constant) == 1 else "do not vary, so they were"
        sentences.append(f"{_opening(columns_named(constant))} {ending} left out of the test.")
    if columns.copies:
        first, *others = columns.copies
        copies = _opening(columns_named(first))
        sentence = f"{copies} are the same, so one variable counts more than once."
        if others:
            sentence += f" The table has {count(len(others), 'other set')} of equal columns."
        sentences.append(f"{sentence} Keep only one copy, unless you want that.")
    return sentences


def _opening(words: str) -> str:
    """`capitalize` would also change the user's headings."""
    return words[0].upper() + words[1:]


def _false_clusters(evidence: Evidence) -> list[str]:
    artefacts = evidence.artefacts
    if not (artefacts.label_columns or artefacts.repeated_rows):
        return []
    first = "Some of the clusters" if evidence.has_groups else "The clusters"
    first += " that appear at first"
    if len(artefacts.label_columns) == len(artefacts.all_columns):
        once = "The table has no other column, so each value was counted once."
        outcome = _outcome("After that", evidence)
        return [f"{_label_columns_sentence(first, evidence)} {once} {outcome}"]

    sentences, left_out = [], []
    if artefacts.repeated_rows:
        sentences.append(_repeated_rows_sentence(first, evidence))
        left_out.append("the repeats")
    if artefacts.label_columns:
        clusters = "Other clusters" if sentences else first
        sentences.append(_label_columns_sentence(clusters, evidence))
        left_out.append("that column" if len(artefacts.label_columns) == 1 else "those columns")
    sentences[-1] += " " + _outcome(f"Without {listing(left_out)}", evidence)
    return sentences


def _label_columns_sentence(clusters: str, evidence: Evidence) -> str:
    names, value_counts = evidence.label_columns, evidence.artefacts.value_counts
    if len(names) == 1:
        values = f"which has {value_counts[0]:,} different values"
    else:
        values = f"which have at most {max(value_counts):,} different values each"
    return f"{clusters} are only the values of {columns_named(names)}, {values}."


def _repeated_rows_sentence(clusters: str, evidence: Evidence) -> str:
    rows, varying = len(evidence.groups), evidence.artefacts.varying_columns
    apart_from = f", except in {columns_named(varying)}" if varying else ""
    return (
        f"{clusters} come from repeated rows: {evidence.repeated_rows:,} of the "
        f"{rows:,} rows repeat another row{apart_from}."
    )


def _outcome(opening: str, evidence: Evidence) -> str:
    outcomes = {
        "groups": f"there is evidence of {evidence.k} clusters",
        "gradient": "the observations lie along a gradient",
        **NOTHING_FOUND,
    }
    return f"{opening}, {outcomes[evidence.kind]}."


def advice_sentences(evidence: Evidence) -> list[str]:
    """Another distance under which there are clusters. Empty if none is known."""
    if not evidence.suggested_metric:
        return []
    return [
        "The correlation distance, without standardizing, does find clusters in this table. Try it "
        "if the pattern of high and low values in a row matters more than their size."
    ]


def _finding(evidence: Evidence) -> Account:
    examination, p = evidence.examination, p_in_words(evidence.p_value)
    tighter = f"The table is more clustered than reference data sets that have no clusters {p}"
    often = "sometimes" if evidence.p_value < OFTEN else "often"
    ordinary = f"Reference data sets that have no clusters {often} look this clustered {p}."
    if examination.k > 1:
        ordinary += " There is a dip between two parts of the table, but that alone is not enough."
    match evidence.kind:
        case "groups":
            sizes = evidence.groups.value_counts().loc[evidence.stability.index]
            return Account(
                f"There is evidence of {evidence.k} clusters, of {listing(sizes, 8)} observations.",
                [
                    f"{tighter}, and valleys of low density separate the clusters. "
                    "Clusters that touch are counted as one.",
                    *_nesting(evidence.nesting),
                ],
            )
        case "gradient":
            return Account(
                "This looks like a gradient: no clusters were found along it.",
                [
                    "The observations lie evenly along one narrow path, with no valley on it. "
                    "Clusters that overlap could lie along it too, "
                    "but clustering would only divide it into arbitrary parts.",
                ],
            )
        case "unclear":
            why = _why_unclear(evidence, tighter, ordinary)
            return Account("It is unclear whether there are clusters.", [why])
        case "none":
            why = f"{ordinary} Clusters that overlap would not show."
            if not examination.test:
                why = "The observations are identical."
            return Account("No separate clusters were found.", [why])
    why = ordinary if examination.test else "No test was run."
    why += " With so few observations, clusters may still exist."
    return Account("There are too few observations to tell.", [why])


def _why_unclear(evidence: Evidence, tighter: str, ordinary: str) -> str:
    examination = evidence.examination
    if examination.k > 1:
        return ordinary
    if examination.test and examination.test.is_significant:
        return (
            f"{tighter}, but there is no valley of low density. "
            "There may be clusters that touch, or a curved gradient."
        )
    return (
        "The observations lie along one narrow path, and are denser in one part of it, but no valley divides "
        "them. They may be clusters that touch, or a skewed gradient."
    )


def _nesting(nesting: Nesting) -> list[str]:
    """As in "2 clusters, one of which holds 3", if a second examination found any."""
    inner = [part for part in nesting if not isinstance(part, int)]
    if not inner:
        return []
    if len(inner) == 1:
        holding = f"one of which holds {len(_flat(inner[0]))}"
    else:
        holding = f"{len(inner)} of which hold {listing(len(_flat(part)) for part in inner)}"
    together = "; ".join(listing(_flat(part), 12) for part in inner)
    return [
        f"The clusters are nested: there are {len(nesting)} main clusters, {holding}. "
        f"Testing a main cluster on its own separated these: {together}."
    ]


def _flat(nesting: int | Nesting) -> list[int]:
    if isinstance(nesting, int):
        return [nesting]
    return sorted(number for part in nesting for number in _flat(part))


def _what_next(evidence: Evidence) -> list[str]:
    lines = []
    if evidence.reach and evidence.examination.test:
        found, missed = evidence.reach
        lines.append(
            "In a table of about this size, the test usually finds two equal clusters that are "
            f"{found} standard deviations apart. It usually misses them if they are only {missed} apart."
        )
    if evidence.size_dominates:
        lines.append(
            "Size dominates: the variables all grow together. The shape transform may show more."
        )
    if evidence.dominant is not None:
        [variable] = labels([evidence.dominant])
        lines.append(f"{variable} dominates the other variables. Standardizing may show more.")
    return lines


def firmness_sentences(evidence: Evidence) -> list[str]:
    """How sure the verdict's clusters are. Nothing else in the verdict speaks of that."""
    by_fate: dict[str, list[object]] = {}
    for group, losses in evidence.lost.iterrows():
        by_fate.setdefault(_fate(losses, evidence), []).append(group)
    sentences = []
    for fate, groups in by_fate.items():
        who = f"Clusters {listing(groups, 8)} are" if len(groups) > 1 else f"Cluster {groups[0]} is"
        sentences.append(f"{who} {fate}.")

    if evidence.fragile:
        sentences.append("So the clusters are fragile, and another sample may not show them.")
    if evidence.close:
        however = "The evidence is also" if evidence.lost.any(axis=None) else "But the evidence is"
        sentences.append(
            f"{however} borderline: one of the tests had a p-value close to {SIGNIFICANCE}, so "
            "another random seed could change the number of clusters."
        )
    return [" ".join(sentences)]


def doubtful_sentence(names: Iterable[Hashable]) -> str:
    if doubtful := listing(labels(names), MAX_NAMED):
        return f"These observations are doubtful, because they lie on a border: {doubtful}."
    return "No observation is doubtful."


def _fate(losses: pd.Series, evidence: Evidence) -> str:
    """`losses` says, for each change, whether one cluster is lost by it."""
    if not losses.any():
        tried = "linkage, scaling and sample" if "scaling" in losses else "linkage and sample"
        return f"found again after every change of {tried}"
    recipe, lost = evidence.examination.distances.recipe, losses.index[losses]
    standardized = bool(recipe and recipe.standardize)
    ways = []
    linkages = [
        name.replace("ward", "Ward's") for name in lost if name not in ("scaling", "sample")
    ]
    if linkages:
        scaling = f" on {scaled_values(standardized)}" if "scaling" in losses else ""
        ways.append(f"by {listing(linkages)} linkage{scaling}")
    if "scaling" in lost:
        ways.append(f"in {scaled_values(not standardized)}")
    if "sample" in lost:
        ways.append("in many resamples")
    return f"not found again {', or '.join(ways)}"


def scaled_values(standardized: bool) -> str:
    return "the standardized values" if standardized else "the unstandardized values"
