"""The verdict and the other evidence, in plain words."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

from clusterlab.prose.account import Account
from clusterlab.prose.words import labels, listing, printable

if TYPE_CHECKING:
    import pandas as pd

    from clusterlab.evidence.assess.verdict import Nesting, Verdict

CLOSE_CALL = (
    "This result is borderline: another random seed, or a few more observations, could change it."
)

MAX_DOUBTFUL = 12  # observations that are named


def p_in_words(p_value: float) -> str:
    return f"(p = {p_value:.2f})" if p_value >= 0.095 else f"(p = {p_value:.2g})"


def verdict_account(verdict: "Verdict") -> Account:
    heading, *lines = _finding(verdict)
    lines = [*artefact_sentences(verdict), *lines]
    lines += [CLOSE_CALL] if verdict.close else []
    lines += (
        [*firmness_sentences(verdict), doubtful_sentence(verdict.doubtful)]
        if verdict.has_groups
        else _what_next(verdict)
    )
    lines += advice_sentences(verdict)
    if outliers := verdict.outliers:
        what = (
            "is an outlier, not a cluster" if len(outliers) == 1 else "are outliers, not clusters"
        )
        who = listing(labels(outliers))
        lines.append(f"{who} {what}: far from the rest, and left out of the test.")
    return Account(heading, [*lines, basis_sentence(verdict)])


def basis_sentence(verdict: "Verdict") -> str:
    method = [f"Based on: {verdict._examination.distances.description}.", *verdict.notes]
    if verdict._both_scalings:
        method.insert(1, "The test tried both raw and standardized values.")
    return " ".join(method)


def artefact_sentences(verdict: "Verdict") -> list[str]:
    """Why the verdict left out some columns or rows. Empty if it left out none."""
    artefacts = verdict._artefacts
    if not (artefacts.label_columns or artefacts.repeated_rows):
        return []
    first = "Some of the clusters" if verdict.has_groups else "The clusters"
    first += " that appear at first"
    if len(artefacts.label_columns) == len(artefacts.all_columns):
        once = "The table has no other column, so each value was counted once."
        return [
            f"{_label_columns_sentence(first, verdict)} {once} {_outcome('After that', verdict)}"
        ]

    sentences, left_out = [], []
    if artefacts.repeated_rows:
        sentences.append(_repeated_rows_sentence(first, verdict))
        left_out.append("the repeats")
    if artefacts.label_columns:
        sentences.append(_label_columns_sentence("Other clusters" if sentences else first, verdict))
        left_out.append("that column" if len(artefacts.label_columns) == 1 else "those columns")
    sentences[-1] += " " + _outcome(f"Without {listing(left_out)}", verdict)
    return sentences


def _label_columns_sentence(clusters: str, verdict: "Verdict") -> str:
    names, value_counts = verdict.label_columns, verdict._artefacts.value_counts
    if len(names) == 1:
        values = f"which has {value_counts[0]:,} different values"
    else:
        values = f"which have at most {max(value_counts):,} different values each"
    return f"{clusters} are only the values of {_columns(names)}, {values}."


def _repeated_rows_sentence(clusters: str, verdict: "Verdict") -> str:
    rows, varying = len(verdict.groups), verdict._artefacts.varying_columns
    apart_from = f", except in {_columns(varying)}" if varying else ""
    return (
        f"{clusters} come from repeated rows: {verdict.repeated_rows:,} of the "
        f"{rows:,} rows repeat another row{apart_from}."
    )


def _columns(names: Iterable[Hashable]) -> str:
    """As in "the column 'wage'". A table without headings has numbers, which take no quotes."""
    quoted = [f"'{printable(name)}'" if isinstance(name, str) else str(name) for name in names]
    noun = "column" if len(quoted) == 1 else "columns"
    return f"the {noun} {listing(quoted)}"


def _outcome(opening: str, verdict: "Verdict") -> str:
    outcomes = {
        "groups": f"there is evidence of {verdict.k} clusters",
        "gradient": "the observations lie along a gradient",
        "unclear": "it is unclear whether there are clusters",
        "none": "no separate clusters were found",
        "too_few": "there are too few observations to tell whether there are clusters",
    }
    return f"{opening}, {outcomes[verdict.kind]}."


def advice_sentences(verdict: "Verdict") -> list[str]:
    """Another distance under which there are clusters. Empty if none is known."""
    if not verdict.suggested_metric:
        return []
    return [
        "The correlation distance, without standardizing, does find clusters in this table. Try it "
        "if the pattern of high and low values in a row matters more than their size."
    ]


def method_sentences(verdict: "Verdict") -> list[str]:
    """For a methods paragraph."""
    inside = ", sought again inside each cluster" if verdict.k > len(verdict.nesting) else ""
    if verdict.has_groups:
        method = f"The observations were divided into {verdict.k} clusters at the valleys in their density{inside}."
    else:
        method = "No clusters were found, so the observations were left as one."
    sentences = [method]
    if verdict.repeated_rows:
        sentences.append("Repeated rows were counted once.")
    if 0 < len(verdict.label_columns) < len(verdict._artefacts.all_columns):
        columns = _columns(verdict.label_columns)
        sentences.append(f"The analysis left out {columns}, whose few values made clusters.")
    return sentences


def _finding(verdict: "Verdict") -> list[str]:
    examination, p = verdict._examination, p_in_words(verdict.p_value)
    tighter = f"The table is more clustered than reference data sets that have no clusters {p}"
    often = "sometimes" if verdict.p_value < 0.2 else "often"
    ordinary = f"Reference data sets that have no clusters {often} look this clustered {p}."
    if examination.k > 1:
        ordinary += " There is a dip between two parts of the table, but that alone is not enough."
    match verdict.kind:
        case "groups":
            sizes = verdict.groups.value_counts().loc[verdict.stability.index]
            fragile = ", but they are fragile" if verdict._fragile else ""
            return [
                f"There is evidence of {verdict.k} clusters, of {listing(sizes, 8)} observations{fragile}.",
                f"{tighter}, and valleys of low density separate the clusters. "
                "Clusters that touch are counted as one.",
                *_nesting(verdict.nesting),
            ]
        case "gradient":
            return [
                "This looks like a gradient: no clusters were found along it.",
                "The observations lie evenly along one narrow path, with no valley on it. "
                "Clusters that overlap could lie along it too, "
                "but clustering would only divide it into arbitrary parts.",
            ]
        case "unclear":
            return [
                "It is unclear whether there are clusters.",
                _why_unclear(verdict, tighter, ordinary),
            ]
        case "none" if examination.test:
            return [
                "No separate clusters were found.",
                f"{ordinary} Clusters that overlap would not show.",
            ]
        case "none":
            return ["No separate clusters were found.", "The observations are identical."]
    why = ordinary if examination.test else "No test was run."
    return [
        "There are too few observations to tell.",
        f"{why} With so few observations, clusters may still exist.",
    ]


def _why_unclear(verdict: "Verdict", tighter: str, ordinary: str) -> str:
    examination = verdict._examination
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


def _nesting(nesting: "Nesting") -> list[str]:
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


def _flat(nesting: "int | Nesting") -> list[int]:
    return (
        [nesting]
        if isinstance(nesting, int)
        else sorted(n for each in nesting for n in _flat(each))
    )


def _what_next(verdict: "Verdict") -> list[str]:
    lines = []
    if verdict._reach and verdict._examination.test:
        lines.append(
            "With {} observations, this test usually finds two equal clusters that are {} standard deviations apart. "
            "It usually misses them if they are only {} apart.".format(*verdict._reach)
        )
    if verdict._size_dominates:
        lines.append(
            "Size dominates: the variables all grow together. The shape transform may show more."
        )
    if verdict._dominant is not None:
        [variable] = labels([verdict._dominant])
        lines.append(f"{variable} dominates the other variables. Standardizing may show more.")
    return lines


def firmness_sentences(verdict: "Verdict") -> list[str]:
    """Which of the verdict's clusters are found again after a change."""
    by_fate: dict[str, list[object]] = {}
    for group, losses in verdict._lost.sort_index().iterrows():
        by_fate.setdefault(_fate(losses, verdict), []).append(group)
    fates = []
    for fate, groups in by_fate.items():
        who = f"Clusters {listing(groups, 8)} are" if len(groups) > 1 else f"Cluster {groups[0]} is"
        fates.append(f"{who} {fate}.")
    return [" ".join(fates)]


def doubtful_sentence(names: Iterable[Hashable]) -> str:
    if doubtful := listing(labels(names), MAX_DOUBTFUL):
        return f"These observations are doubtful, because they lie on a border: {doubtful}."
    return "No observation is doubtful."


def _fate(losses: "pd.Series", verdict: "Verdict") -> str:
    """`losses` says, for each change, whether one cluster is lost by it."""
    if not losses.any():
        tried = "linkage, scaling and sample" if "scaling" in losses else "linkage and sample"
        return f"found again after every change of {tried}"
    recipe, lost = verdict._examination.distances.recipe, losses.index[losses]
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
