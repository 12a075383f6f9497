"""The course's exercises. Each lists the wrong answers that learners are likely to give."""

from clusterlab.course.exercises import (
    analyses,
    belief,
    choices,
    fieldwork,
    in_scipy,
    in_sklearn,
    inventions,
    partitions,
    preparing,
    trees,
)

MODULES = (
    trees,
    partitions,
    belief,
    fieldwork,
    inventions,
    choices,
    in_scipy,
    in_sklearn,
    analyses,
    preparing,
)
CHECKS = {name: exercise for module in MODULES for name, exercise in module.CHECKS.items()}
