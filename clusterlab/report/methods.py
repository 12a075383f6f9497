"""The methods paragraph, in words that could be pasted into a thesis."""

from importlib.metadata import version
from typing import NamedTuple

import numpy as np

from clusterlab.evidence.assess.evidence import Evidence
from clusterlab.evidence.assess.wording import artefact_sentences, p_in_words, scaled_values
from clusterlab.evidence.assess.zones import ABRUPT, SHUFFLES, Zones
from clusterlab.evidence.resampling import JACCARD_RESAMPLES
from clusterlab.prose.sources import Citing
from clusterlab.prose.words import count, labels, listing, rounded
from clusterlab.report.analysis import Analysis

MAX_NAMED = 20  # variables


class Methods(NamedTuple):
    paragraph: str
    references: list[str]


def methods(analysis: Analysis) -> Methods:
    cite = Citing()
    sentences = [
        *_data(analysis, cite),
        *_grouping(analysis, cite),
        *_test(analysis),
        *_description(analysis, cite),
        f"The software was clusterlab {version('clusterlab')}, with random seed {analysis.seed}.",
    ]
    return Methods(" ".join(filter(None, sentences)), cite.references)


def _data(analysis: Analysis, cite: Citing) -> list[str]:
    table, recipe = analysis.frame, analysis.recipe
    noun = "level" if analysis.grouping.procedure.keeps_order else "observation"
    specimens = count(len(analysis.tree), noun)
    if table is None:
        return [f"We analysed a matrix of distances between {specimens}.", *analysis.facts]
    named = f" ({listing(labels(table.columns), MAX_NAMED)})" if table.shape[1] <= MAX_NAMED else ""
    changed = f"replaced by {recipe.transform.in_words}" if recipe.transform else "not transformed"
    scaled = "standardized to a mean of 0 and a standard deviation of 1"
    scaling = f"Values were {changed}, and variables were {scaled if recipe.standardize else 'not standardized'}."
    measure = f"Dissimilarity was measured by {recipe.metric.title} distance."
    return [
        f"We analysed {specimens} described by {count(table.shape[1], 'variable')}{named}.",
        *analysis.facts,
        scaling if recipe.metric.scalable or recipe.transform else "",
        cite(measure, recipe.metric.sources),
    ]


def _grouping(analysis: Analysis, cite: Citing) -> list[str]:
    tree, answer = analysis.tree, analysis.answer
    fit = f"cophenetic correlation was {rounded(tree.cophenetic_correlation, 2)}"
    if answer.other:
        about_tree = f"A tree by {tree.title}, whose {fit}, was drawn for display only."
    else:
        about_tree = f"The tree's {fit}." if tree.method.height_is_distance else ""
    procedure = analysis.grouping.procedure
    return [
        cite(procedure.summary(), procedure.sources()),
        *procedure.details(),
        cite(answer.how_chosen, ["bennett"] if answer.chosen_by == "broken_stick" else []),
        about_tree,
    ]


def _test(analysis: Analysis) -> list[str]:
    verdict = analysis.verdict
    if np.isnan(verdict.p_value):
        return ["No test for clusters could be run."]
    outcome = f"found {count(verdict.k, analysis.noun)}" if verdict.has_groups else "found none"
    if verdict.has_groups and not analysis.support.supported:
        outcome += ", which are not those reported here"
    if isinstance(verdict, Zones):
        return [
            f"To test for zones, the likeness of nearby levels was compared with that in {SHUFFLES} "
            f"shuffled sequences {p_in_words(verdict.p_value)}.",
            f"A border was accepted only where the change across it exceeded {ABRUPT:g} times the "
            f"usual change between levels; this {outcome}.",
        ]
    sampled = len(verdict.sample_rows) < len(analysis.tree) - verdict.repeated_rows
    tested = f"a random {len(verdict.sample_rows)} observations" if sampled else "the table"
    both = ", raw and standardized," if verdict.both_scalings else ""
    outliers = ""
    if verdict.outliers:
        outliers = f", after setting aside {count(len(verdict.outliers), 'outlier')}"
    return [
        f"To test for clusters, the clustering of {tested}{both} was compared with that of simulated "
        f"tables with the same spread and correlations but no clusters {p_in_words(verdict.p_value)}{outliers}.",
        "Clusters were accepted only if the table clustered more than these, and a valley in the "
        f"density of observations divided them; this {outcome}.",
        *_scaling_tested(verdict),
        *artefact_sentences(verdict),
    ]


def _scaling_tested(verdict: Evidence) -> list[str]:
    recipe = verdict.distances.recipe
    if not (recipe and verdict.both_scalings and verdict.has_groups):
        return []
    return [f"That result is from {scaled_values(recipe.standardize)}."]


def _description(analysis: Analysis, cite: Citing) -> list[str]:
    said = []
    if analysis.silhouettes is not None:
        mean = rounded(analysis.silhouettes.mean(), 2)
        said.append(cite(f"The mean silhouette width was {mean}.", ["rousseeuw"]))
    if np.isfinite(analysis.jaccard_stability).any():
        stability = (
            f"The stability of each {analysis.noun} was its mean Jaccard similarity to the closest "
            f"in {JACCARD_RESAMPLES} bootstrap samples."
        )
        said.append(cite(stability, ["hennig"]))
    if analysis.counts is not None and analysis.grouping.k > 1:
        marked = f"Each {analysis.noun} was characterized by indicator values."
        said.append(cite(marked, ["dufrene"]))
    if test := analysis.permanova:
        compared = f"Groups known beforehand were compared by PERMANOVA with {test.permutations} permutations."
        spreads = "Their spreads were compared by distances to spatial medians."
        said += [cite(compared, ["anderson"]), cite(spreads, ["anderson_spread"])]
    return said
