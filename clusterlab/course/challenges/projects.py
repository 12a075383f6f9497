"""Challenges for lessons 18 and 19."""

from clusterlab.course.exercise import Exercise

CHECKS: dict[str, Exercise] = {}
