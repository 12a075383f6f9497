"""What the stepper says about a step."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from clusterlab.prose.words import group_name

if TYPE_CHECKING:
    from clusterlab.trees.tree import Tree, TreeStep

MAX_SUMS = 4
TIED_MERGE = "That was a tie: another pair was as close, and the lower rows went first."
TIED_SPLIT = "That was a tie: another choice was as good, and the lower row went first."
INVERSION = "That is an inversion: an earlier merge moved a centroid closer, so this one is lower."
STRETCHED = (
    "These are mutual reachability distances: none is less than the radius that either observation needs to "
    "reach {} observations, counting itself."
)
MERGE_PROMPTS = [  # without and with the learner picking
    "Next to merge: the pair with the smallest distance, ringed in the current matrix.",
    "Your turn: which two clusters merge next? Click their cell in the current matrix.",
]
SPLIT_PROMPTS = [
    "Next to split: the widest cluster. Its largest distance, its diameter, is ringed.",
    "Your turn: which cluster splits next? Click the distance that makes it the widest.",
]


def after_merge(tree: "Tree", made: int) -> tuple[list[str], list[str]]:
    """The latest merge, in sentences and in sums."""
    method = tree._made_by
    if not made:
        sentences = ["Every observation starts as a cluster of its own."]
        if method.neighbours:
            sentences.append(STRETCHED.format(method.neighbours))
        return sentences, []
    step = tree.steps[made - 1]
    sentences = [TIED_MERGE] if step.tied else []
    if made - 1 in tree.inversions:
        sentences.append(INVERSION)
    updates = sorted(step.arithmetic, key=lambda update: update.distance)
    if not updates:
        return [*sentences, "One cluster is left, so the tree is complete."], []
    sentences.append(f"The new cluster's distances are boxed in orange. Each is {method.in_words}.")
    if not all(update.is_exact for update in updates[:MAX_SUMS]):
        sentences.append("The sign ≈ means that rounding changes the last digit.")
    return sentences, _first_few(updates)


def after_split(tree: "Tree", made: int) -> tuple[list[str], list[str]]:
    if not made:
        return ["All the observations start in one cluster."], []
    step = tree.steps[made - 1]
    sentences = [TIED_SPLIT] if step.tied else []
    sentences.append(
        "One observation leaves, and any that are nearer to the new cluster follow it."
    )
    return sentences, _first_few(step.arithmetic)


def split_guess_feedback(apart: str, widest: bool) -> str:
    if widest:
        return f"✓ Right. {apart}, and no cluster is wider."
    return f"✗ Not yet. {apart}, but two members of one cluster are farther apart than that."


def _first_few(sums: Sequence[object]) -> list[str]:
    rest = [f"and likewise for {len(sums) - MAX_SUMS} more"] if len(sums) > MAX_SUMS else []
    return [*map(repr, sums[:MAX_SUMS]), *rest]


def merge_guess_feedback(
    step: "TreeStep", pair: str, distance: float, right: bool, as_close: bool
) -> str:
    apart = f"{pair} are {distance:.{step.tree.distances._decimals}f} apart"
    if right:
        return f"✓ Right. {apart}, and no two clusters are closer."
    if as_close:
        return (
            f"✓ Right too. {apart}, which ties for the smallest. A tie goes to the lower rows, "
            f"so {group_name(step.left)} joins {group_name(step.right)} first."
        )
    return (
        f"✗ Not yet. {apart}, but another pair is closer. With every linkage, "
        "the next merge is the smallest number in the matrix."
    )
