"""What the stepper says about a step."""

from clusterlab.core.merges import Merge
from clusterlab.core.rules import RULES
from clusterlab.core.tree import Tree
from clusterlab.core.words import group_name

MOST_SUMS = 4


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
    sums = [repr(update) for update in updates[:MOST_SUMS]]
    if len(updates) > MOST_SUMS:
        sums.append(f"and likewise for {len(updates) - MOST_SUMS} more")
    return sentences, sums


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
