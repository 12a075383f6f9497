"""One account of an analysis. The workbench, the command and the report all tell it from here."""

from collections.abc import Callable, Mapping

import numpy as np

from clusterlab.evidence.assess.evidence import Evidence
from clusterlab.evidence.assess.wording import (
    advice_sentences,
    artefact_sentences,
    doubtful_sentence,
    firmness_sentences,
    outlier_sentences,
    scaled_values,
)
from clusterlab.evidence.curves import standing_out
from clusterlab.prose.words import count, labels, listing
from clusterlab.reading.pipeline import doubt_notes
from clusterlab.report.analysis import Analysis
from clusterlab.report.marks import Mark
from clusterlab.tables.metrics import as_shares

MAX_DESCRIBED = 30  # clusters
MAX_LISTED = 12  # variables
SAME_MEANS = "has the same means as the others"
BRACKETS = "The brackets compare each cluster's mean with the mean of the other observations."
DOMINANT = 0.8  # the share of the variance at which one variable decides the clusters


def in_full(analysis: Analysis) -> list[str]:
    parts = stability, number_of_clusters, basis, marks, doubts
    return [sentence for part in parts for sentence in part(analysis)]


def basis(analysis: Analysis) -> list[str]:
    """What the clusters rest on. A verdict is used only if there is one already."""
    verdict = analysis.judged
    sentences = []
    if isinstance(verdict, Evidence):
        sentences += [*artefact_sentences(verdict), *advice_sentences(verdict)]
    sentences += _variables(analysis)
    suspects = {name: analysis.doubtful_columns[name] for name in analysis.doubtful_marks}
    return sentences + doubt_notes(suspects)


def marks(analysis: Analysis) -> list[str]:
    sizes = dict(enumerate(np.bincount(analysis.grouping.numbers).tolist()))
    return described(analysis.marks, sizes, analysis.called, counts=analysis.counts is not None)


def described(
    marks: Mapping[int, list[Mark]],
    sizes: Mapping[int, int],
    called: Callable[[int], str],
    counts: bool = False,
) -> list[str]:
    """A sentence for each cluster, by its number. The marks of `counts` are indicator species."""
    numbers = [number for number in sorted(marks) if number > 0]
    if len(numbers) > MAX_DESCRIBED:
        return [f"There are more than {MAX_DESCRIBED} clusters, too many to describe."]
    sentences = [BRACKETS] if numbers and not counts else []
    for number in numbers:
        found = listing(mark.text for mark in marks[number])
        if counts:
            description = f"has the highest indicator values for {found}"
        else:
            description = f"has {found}" if found else SAME_MEANS
        sentences.append(f"{called(number)} ({count(sizes[number], 'observation')}) {description}.")
    return sentences


def number_of_clusters(analysis: Analysis) -> list[str]:
    """What the elbow plot and the silhouettes say."""
    curves, noun = analysis.curves, analysis.noun
    if not curves:
        return ["This method leaves some observations as noise, so it has no elbow plot."]
    if curves.silhouettes.empty:
        return []
    best, verdict = standing_out(curves.silhouettes), analysis.judged
    if best:
        sentences = [f"The mean silhouette is highest for {best} {noun}s."]
    else:
        sentences = [f"No number of {noun}s stands out by its mean silhouette."]
    if best and verdict and verdict.has_groups and verdict.k < best:
        sentences.append(f"The verdict has {verdict.k}, as it counts {noun}s that touch as one.")
    if not (best or (verdict and verdict.has_groups)):
        sentences.append("Choose the number that suits your purpose.")
    if analysis.answer.other and not analysis.answer.partition:
        sentences.append("The two curves are for cuts of the tree.")
    if curves.rows < len(analysis.tree):
        sentences.append(f"The two curves are for a random {curves.rows:,} rows.")
    return [" ".join(sentences)]


def stability(analysis: Analysis) -> list[str]:
    """How sure the clusters are, if they are the verdict's."""
    verdict = analysis.judged
    if isinstance(verdict, Evidence) and analysis.has_the_verdicts_clusters:
        return firmness_sentences(verdict)
    return []


def doubts(analysis: Analysis) -> list[str]:
    """The observations that are on a border, or far from the rest."""
    verdict = analysis.judged
    sentences = []
    if analysis.grouping.k > 1:
        sentences.append(doubtful_sentence(analysis.doubtful))
    return sentences + (outlier_sentences(verdict) if isinstance(verdict, Evidence) else [])


def _variables(analysis: Analysis) -> list[str]:
    recipe, points = analysis.recipe, analysis.grouping.points
    if not points:
        return []
    varies = np.fmax.reduce(points.values) > np.fmin.reduce(points.values)
    used = points.variables[varies] if varies.any() else points.variables
    variables = listing(labels(used), MAX_LISTED)
    if not recipe.metric.scalable or recipe.for_counts or len(points.variables) < 2:
        return [f"These {analysis.noun}s come from the values of {variables}."]
    scaled = scaled_values(recipe.standardize)
    sentence = f"These {analysis.noun}s come from {scaled} of {variables}."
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
