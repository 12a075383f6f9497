"""The check for each exercise: it returns a word of praise, or raises a Hint."""

from collections.abc import Callable
from typing import Any

from clusterlab.course.exercises import belief, fieldwork, inventions, partitions, trees

CHECKS: dict[str, Callable[[Any], str]] = {
    **belief.CHECKS,
    **fieldwork.CHECKS,
    **inventions.CHECKS,
    **trees.CHECKS,
    **partitions.CHECKS,
}
