"""The course's challenges. Each check tests a property, so that every valid answer passes."""

from clusterlab.course.challenges import (
    density,
    dissimilarities,
    distances_and_trees,
    evidence,
    methods,
    preparing,
    projects,
)

MODULES = (distances_and_trees, methods, density, evidence, dissimilarities, projects, preparing)
CHALLENGES = {name: challenge for module in MODULES for name, challenge in module.CHECKS.items()}
