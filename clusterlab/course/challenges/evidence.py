"""Challenges for lessons 09, 10, 14, 16 and 17."""

from clusterlab.course.exercise import Exercise

CHECKS: dict[str, Exercise] = {}
