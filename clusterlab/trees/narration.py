"""What the widgets say about a tree: each step, a guess at the next, and the phenon line."""

from collections.abc import Sequence

from clusterlab.prose.words import count, group_name
from clusterlab.trees.cuts import Cut
from clusterlab.trees.density import Density
from clusterlab.trees.hierarchy import Hierarchy, Step
from clusterlab.trees.merging import MergeStep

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


def after_merge(tree: Hierarchy, made: int) -> tuple[list[str], list[str]]:
    """The latest merge, in sentences and in sums."""
    method = tree.method
    if not made:
        sentences = ["Every observation starts as a cluster of its own."]
        if isinstance(method, Density):
            sentences.append(STRETCHED.format(method.neighbours))
        return sentences, []
    step = tree.steps[made - 1]
    assert isinstance(step, MergeStep)
    sentences = [TIED_MERGE] if step.tied else []
    if made - 1 in tree.inversions:
        sentences.append(INVERSION)
    updates = sorted(step.arithmetic, key=lambda update: update.distance)
    if not updates:
        return [*sentences, "One cluster is left, so the tree is complete."], []
    sentences.append(
        f"The new cluster's distances are boxed in orange. Each is {step.method.in_words}."
    )
    if not all(update.is_exact for update in updates[:MAX_SUMS]):
        sentences.append("The sign ≈ means that rounding changes the last digit.")
    return sentences, _first_few(updates)


def after_split(tree: Hierarchy, made: int) -> tuple[list[str], list[str]]:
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
    step: Step, pair: str, distance: float, right: bool, as_close: bool
) -> str:
    apart = f"{pair} are {step.written(distance)} apart"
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


def tie_and_inversion_notes(tree: Hierarchy) -> list[str]:
    notes = []
    if tied := int(tree.tied.sum()):
        notes.append(f"{count(tied, 'tie')}: pairs were equally close, so row order decided.")
    if inverted := len(tree.inversions):
        notes.append(
            f"{count(inverted, 'inversion')}: a merge moved a cluster's centroid closer to "
            "another, so the next merge is lower. A cluster needs all its merges below the line."
        )
    return notes


def line_caption(cut: Cut) -> tuple[str, str]:
    """Where the phenon line is and, if no line gives these clusters, why."""
    tree, k, noun = cut.tree, cut.k, cut.tree.method.noun
    if (places := cut.decimal_places()) is None:
        cause = "An inversion" if len(tree) - k in tree.inversions else "A tie"
        return count(k, noun), f"{cause} chose these {k} {noun}s: no horizontal line gives {k}."
    left_out = int(tree.noise_at(cut.height).sum())
    noise = f" (noise: {left_out:,})" if left_out else ""
    return f"{count(k, noun)} at height {cut.height:.{places}f}{noise}", ""
