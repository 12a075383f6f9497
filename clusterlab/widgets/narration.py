"""What the stepper says about a step."""

from collections.abc import Sequence

from clusterlab.core.merges import Merge
from clusterlab.core.rules import RULES
from clusterlab.core.tree import Tree
from clusterlab.core.words import group_name

MOST_SUMS = 4
PROMPTS = {  # by whether the tree splits, and whether the learner picks
    (
        False,
        False,
    ): "Next to merge: the pair with the smallest distance, ringed in the current matrix.",
    (
        False,
        True,
    ): "Your turn: which two groups merge next? Click their cell in the current matrix.",
    (
        True,
        False,
    ): "Next to split: the widest group. Its largest distance, its diameter, is ringed.",
    (
        True,
        True,
    ): "Your turn: which group splits next? Click the distance that makes it the widest.",
}


def of_merge(tree: Tree, made: int) -> tuple[list[str], list[str]]:
    """The latest merge, in sentences and in sums."""
    if not made:
        return ["Every specimen starts as a group of its own."], []
    step, rule = tree.steps[made - 1], RULES[tree.method]
    sentences = []
    if step.tied:
        sentences.append(
            "That was a tie: another pair was as close, and the lower rows went first."
        )
    if made - 1 in tree.inversions:
        sentences.append(
            "That is an inversion: an earlier merge moved a centre closer, so this one is lower."
        )
    updates = sorted(step.arithmetic, key=lambda update: update.distance)
    if not updates:
        return [*sentences, "One group is left, so the tree is complete."], []
    sentences.append(f"Each distance from the new group (orange) is {rule.in_words}.")
    return sentences, _first_few(updates)


def of_split(tree: Tree, made: int) -> tuple[list[str], list[str]]:
    if not made:
        return ["All the specimens start in one group."], []
    step = tree.steps[made - 1]
    tie = ["That was a tie: another choice was as good, and the lower row went first."] * step.tied
    return [
        *tie,
        "One specimen leaves, and any that are nearer to the leavers follow.",
    ], _first_few(step.arithmetic)


def of_split_pick(apart: str, widest: bool) -> str:
    if widest:
        return f"✓ Right. {apart}, and no group is wider."
    return f"✗ Not yet. {apart}, but two members of one group are farther apart than that."


def _first_few(sums: Sequence[object]) -> list[str]:
    rest = [f"and likewise for {len(sums) - MOST_SUMS} more"] if len(sums) > MOST_SUMS else []
    return [*map(repr, sums[:MOST_SUMS]), *rest]


def of_pick(step: Merge, pair: str, distance: float, right: bool, as_close: bool) -> str:
    apart = f"{pair} are {distance:.{step.tree.distances.decimals}f} apart"
    if right:
        return f"✓ Right. {apart}, and no two groups are closer."
    if as_close:
        return (
            f"✓ Right too. {apart}, which ties for the smallest. A tie goes to the lower rows, "
            f"so {group_name(step.left)} joins {group_name(step.right)} first."
        )
    return (
        f"✗ Not yet. {apart}, but two other groups are closer. Whatever the linkage, "
        "the next merge is the smallest number in the matrix."
    )
