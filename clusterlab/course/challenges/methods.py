"""Challenges for lessons 06 to 08, and 13."""

from clusterlab.course.exercise import Exercise

CHECKS: dict[str, Exercise] = {}
