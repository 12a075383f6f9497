"""The course's exercises. Each lists the wrong answers that learners are likely to give."""

from clusterlab.course.exercises import analyses, evidence, libraries, partitions, preparing, trees

MODULES = (trees, partitions, evidence, preparing, libraries, analyses)
CHECKS = {name: exercise for module in MODULES for name, exercise in module.CHECKS.items()}
