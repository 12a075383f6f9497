"""The course's challenges. Each check tests a property, so that every valid answer passes."""

from clusterlab.course.challenges import (
    analyses,
    density,
    distances_and_trees,
    evidence,
    partitions,
)

MODULES = (distances_and_trees, partitions, density, evidence, analyses)
CHALLENGES = {name: challenge for module in MODULES for name, challenge in module.CHECKS.items()}
