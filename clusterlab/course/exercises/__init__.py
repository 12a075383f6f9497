"""The check for each exercise: it returns a word of praise, or raises a Hint."""

from collections.abc import Callable
from typing import Any

from clusterlab.course.exercises import partitions, trees

CHECKS: dict[str, Callable[[Any], str]] = {**trees.CHECKS, **partitions.CHECKS}
