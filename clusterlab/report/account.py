"""One account of an analysis. The workbench, the command and the report all tell it from here."""

from clusterlab.evidence.assess.verdict import Verdict
from clusterlab.evidence.assess.wording import (
    advice_sentences,
    artefact_sentences,
    doubtful_sentence,
    firmness_sentences,
    scaled_values,
)
from clusterlab.prose.words import count, labels, listing
from clusterlab.reading.notes import doubt_notes
from clusterlab.report.analysis import Analysis
from clusterlab.report.standing import outlier_sentence
from clusterlab.tables.metrics import as_shares

MAX_DESCRIBED = 8  # clusters
DOMINANT = 0.8  # the share of the variance at which one variable decides the clusters


def basis(analysis: Analysis) -> list[str]:
    """What the clusters rest on. A verdict is used only if there is one already."""
    verdict = analysis.judged
    sentences = []
    if isinstance(verdict, Verdict):
        sentences += [*artefact_sentences(verdict), *advice_sentences(verdict)]
    sentences += _scaling(analysis)
    suspects = {name: analysis.doubtful_columns[name] for name in analysis.doubtful_marks}
    return sentences + doubt_notes(suspects)


def marks(analysis: Analysis) -> list[str]:
    """A sentence for each cluster."""
    if analysis.grouping.k > MAX_DESCRIBED:
        return []
    noun = "Zone" if analysis.grouping.procedure.keeps_order else "Cluster"
    sentences = []
    for number in (number for number in sorted(analysis.marks) if number > 0):
        size = count(int((analysis.grouping.numbers == number).sum()), "observation")
        found = listing(mark.text for mark in analysis.marks[number])
        if analysis.counts is not None:
            description = f"has the highest indicator values for {found}"
        elif found:
            description = f"has, on average, {found}"
        else:
            description = "is near the overall mean of every variable"
        sentences.append(f"{noun} {number} ({size}) {description}.")
    return sentences


def firmness(analysis: Analysis) -> list[str]:
    """Which clusters outlast other choices, and which observations are in doubt."""
    verdict = analysis.judged
    sentences = []
    if isinstance(verdict, Verdict) and analysis.is_the_verdicts:
        sentences += firmness_sentences(verdict)
    if analysis.grouping.k > 1:
        sentences.append(doubtful_sentence(analysis.doubtful))
    return sentences + (outlier_sentence(verdict) if verdict else [])


def _scaling(analysis: Analysis) -> list[str]:
    recipe, points = analysis.recipe, analysis.grouping.points
    if not (points and recipe.metric.scalable) or recipe.for_counts or len(points.variables) < 2:
        return []
    sentence = f"These clusters come from {scaled_values(recipe.standardize)}."
    shares = as_shares(points.values.var(axis=0))
    if recipe.metric.euclidean and shares.max() > DOMINANT:
        [variable] = labels(points.variables[[int(shares.argmax())]])
        sentence += (
            f" They rest mainly on one variable, {variable}, which has {shares.max():.0%} of the "
            "variance."
        )
    verdict = analysis.judged
    tested = verdict.distances.recipe if verdict and verdict.has_groups else None
    if tested and tested.standardize != recipe.standardize:
        sentence += f" The test found its evidence in {scaled_values(tested.standardize)}."
    return [sentence]
