"""From a file and a user's choices to an analysis. The command and the workbench both call `analyse`.

Our first answer supplies whatever the user has not chosen. The same choices therefore give the
same analysis, in whichever order they were made.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.errors import InputError, choose, generator, whole_number
from clusterlab.evidence.assess.evidence import Evidence
from clusterlab.evidence.curves import curves_of, fits_of, sample_for
from clusterlab.partitions.methods import Partition
from clusterlab.report.analysis import Analysis, as_measured
from clusterlab.report.answer import Answer, Judgement, k_by_silhouette, verdict_on
from clusterlab.report.choices import VERDICT, Choices
from clusterlab.report.first_answer import first_answer, first_answer_on_chosen_tree
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.report.source import Source
from clusterlab.tables.distances import MAX_ROWS, Distances
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.variables import compare_units
from clusterlab.trees.coniss import CONISS
from clusterlab.trees.cuts import MAX_SCORED, RULES, cut_at, cut_by, cut_into, k_at, nearest_cut
from clusterlab.trees.hierarchy import Hierarchy, Method
from clusterlab.trees.methods import METHODS

Tested = tuple[Recipe | None, bool]  # all that a verdict depends on: the distances, and any order

WIDE_RANGE = 1000  # a ratio of values at which the largest few would be all that counted


@dataclass(frozen=True, eq=False)
class Study:
    """A file's table, and the slow work that has been done on it so far."""

    loaded: LoadedFile
    source: Source
    recipe: Recipe  # our own choice
    method: Method  # our own choice
    why: str  # the reason for those two
    seed: int = 0
    first: Answer | None = None
    verdicts: Mapping[Tested, Judgement] = field(default_factory=dict)

    @classmethod
    def of(cls, loaded: LoadedFile, seed: int = 0) -> Self:
        generator(seed)  # which refuses a bad one
        source = Source(loaded.data, "A tree", MAX_ROWS, loaded.known_groups)
        return cls(loaded, source, *suitable_start(loaded), seed)

    def tree(self, choices: Choices) -> Hierarchy:
        measured = self.source.measured(choices.recipe(self.recipe))
        return measured.tree(choices.linkage(self.method, measured.distances))

    def verdict(self, tree: Hierarchy) -> Judgement | None:
        """On the distances of this tree, if they have been tested."""
        return self.verdicts.get(_tested(tree))

    def is_ready_for(self, choices: Choices) -> bool:
        """Whether `analyse` needs no further test for clusters."""
        if not self.first:
            return False
        needs_verdict = choices.groups_from == VERDICT or not choices.fixes_k
        return not needs_verdict or bool(self.verdict(self.tree(choices)))

    def ready_for(self, choices: Choices) -> Self:
        study = self if self.first else self._with_first_answer()
        return study if study.is_ready_for(choices) else study.tested(study.tree(choices))

    def tested(self, tree: Hierarchy) -> Self:
        if self.verdict(tree):
            return self
        verdict = verdict_on(as_measured(self.loaded, tree), tree, self.seed)
        return replace(self, verdicts={**self.verdicts, _tested(tree): verdict})

    def _with_first_answer(self) -> Self:
        study, start = self, self.tree(Choices())
        verdict = verdict_on(as_measured(self.loaded, start), start, self.seed, either_scaling=True)
        if isinstance(verdict, Evidence):
            loaded = self.loaded.without_labels(verdict.label_columns)
            study = self if loaded is self.loaded else self.of(loaded, self.seed)
        start = study.tree(Choices())
        first = first_answer(start, verdict)
        return replace(
            study,
            recipe=first.tree.distances.recipe or study.recipe,
            method=first.tree.method,
            why=reason_for(first, start, study.why),
            first=first,
            verdicts={_tested(first.tree): verdict},
        )

    def of_file(self, loaded: LoadedFile) -> Self:
        """For the same file, read in another way. If only its labels differ, the work still holds."""
        new = self.of(loaded, self.seed)
        is_the_same = not self.loaded.label_columns and _same_numbers(self.loaded, loaded)
        if not is_the_same or self.recipe.metric.mixed or new.recipe.metric.mixed:
            return new
        verdicts = {key: each for key, each in self.verdicts.items() if not _uses_labels(key)}
        return replace(self, loaded=loaded, source=new.source, verdicts=verdicts)

    def reason(self, tree: Hierarchy) -> str:
        """Why the distances are as they are, if they are our own choice."""
        return self.why if tree.distances.recipe == self.recipe else ""


def analyse(study: Study, choices: Choices) -> Analysis:
    study = study.ready_for(choices)
    tree = study.tree(choices)
    if choices.groups_from == VERDICT:
        answer = _by_verdict(study, tree)
    elif choices.partition:
        answer = _by_partition(study, tree, choices, choices.partition)
    else:
        answer = _by_line(study, tree, choices)
    return Analysis.of(study.loaded, answer, study.verdict(tree), study.seed, choices.names)


def chosen_cut(tree: Hierarchy, choices: Choices) -> Answer:
    if choices.rule:
        rule = choose("rule", choices.rule, RULES)
        return Answer(cut_by(tree, rule), rule)
    if choices.cut_height is not None:
        cut = cut_at(tree, choices.cut_height)
        if choices.k in (None, cut.k):
            return Answer(cut, "user")
    assert choices.k is not None
    return Answer(cut_into(tree, choices.k), "user")


def _by_line(study: Study, tree: Hierarchy, choices: Choices) -> Answer:
    first = study.first
    assert first
    is_first_tree = _tested(tree) == _tested(first.tree) and tree.method == study.method
    wants_a_cut = choices.method is not None or choices.groups_from is not None
    if is_first_tree and not (first.other and wants_a_cut):
        if not choices.fixes_k:
            return first
        if choices.k == first.cut.k and choices.cut_height is None:
            return first if first.other else replace(first, chosen_by="user")
    if choices.fixes_k:
        return chosen_cut(tree, choices)
    verdict = study.verdict(tree)
    assert verdict
    return first_answer_on_chosen_tree(tree, verdict)


def _by_verdict(study: Study, tree: Hierarchy) -> Answer:
    verdict = study.verdict(tree)
    if not (verdict and verdict.has_groups):
        raise InputError("The verdict found no clusters, so they must come from another method.")
    return Answer(nearest_cut(tree, verdict.k), other=verdict.grouping)


def _by_partition(study: Study, tree: Hierarchy, choices: Choices, partition: Partition) -> Answer:
    verdict = study.verdict(tree)
    if choices.k:
        k, chosen_by = whole_number("The number of clusters", choices.k, 1, len(tree)), "user"
    elif choices.fixes_k and choices.rule != "silhouette":
        by_line = chosen_cut(tree, choices)
        k, chosen_by = max(by_line.cut.k, 1), by_line.chosen_by
    elif verdict and verdict.has_groups and not choices.rule:
        k, chosen_by = verdict.k, "verdicts_k"
    else:
        d = sample_for(tree.distances, partition, study.seed)
        silhouettes = curves_of(d, partition, MAX_SCORED, study.seed).silhouettes
        k, chosen_by = k_by_silhouette(silhouettes, highest=bool(choices.rule))
    found = fits_of(tree.distances, partition, study.seed)(k)
    cut = nearest_cut(tree, k)
    if choices.cut_height is not None and k_at(tree, choices.cut_height) == k:
        cut = cut_at(tree, choices.cut_height)
    return Answer(cut, chosen_by, found, partition)


def _tested(tree: Hierarchy) -> Tested:
    return tree.distances.recipe, tree.method.keeps_order


def _uses_labels(tested: Tested) -> bool:
    recipe, _ = tested
    return bool(recipe and recipe.metric.mixed)


def _same_numbers(old: LoadedFile, new: LoadedFile) -> bool:
    before, after = old.measured(mixed=False), new.measured(mixed=False)
    if isinstance(before, Distances) or isinstance(after, Distances):
        return False
    same_start = suitable_start(old) == suitable_start(new)
    return same_start and before.equals(after)


class Start(NamedTuple):
    """The analysis to start from, which follows from the kind of table."""

    recipe: Recipe
    method: Method
    why: str


def suitable_start(loaded: LoadedFile) -> Start:
    table = loaded.measured(mixed=False)
    if isinstance(table, Distances):
        return Start(Recipe.of(), METHODS["average"], "")
    if loaded.needs_gower:
        needing = "missing values" if loaded.note_on_remaining_gaps else "labels"
        why = f"Only Gower's distance can take {needing}."
        return Start(Recipe.of("gower"), METHODS["average"], why)

    kind = loaded.reading.table.kind
    values = table.to_numpy(float)
    if kind.abundances and values.min() >= 0:
        recipe, why = _for_counts(values)
    else:
        recipe, why = _for_measurements(table, values)
    if kind.name == "core" and loaded.options.sort:
        return Start(recipe, CONISS, f"CONISS keeps the levels in order. {why}")
    return Start(recipe, METHODS["ward"], why)


def reason_for(answer: Answer, start: Hierarchy, why: str) -> str:
    """`why` explains the start, which no longer holds if the first answer is on another scaling."""
    recipe = answer.tree.distances.recipe
    if not recipe or recipe == start.distances.recipe:
        return why
    if recipe.standardize:
        return "The variables are standardized, because the test found its clusters after that."
    return "The variables are not standardized, because the test found its clusters without that."


def _for_counts(values: Floats) -> tuple[Recipe, str]:
    if not values.any(axis=1).all():
        why = "An empty sample has no proportions, so the distance is between the counts' roots."
        return Recipe.of(transform="sqrt"), why
    return Recipe.of("hellinger"), "These are counts, so the distance is Hellinger's."


def _for_measurements(table: pd.DataFrame, values: Floats) -> tuple[Recipe, str]:
    varies = values.max(axis=0) > values.min(axis=0)
    units = compare_units(table.loc[:, varies] if varies.any() else table)
    why = {
        "different": "The variables' units differ, so they are standardized.",
        "unstated": "The variables name no unit that they share, so they are standardized.",
        "same": "The variables have one unit, so they are measured as they are.",
    }[units]
    if values.min() > 0 and (values.max(axis=0) > WIDE_RANGE * values.min(axis=0)).any():
        why += " Some values are over a thousand times others, so the log transform may suit them."
    return Recipe.of(standardize=units != "same"), why
