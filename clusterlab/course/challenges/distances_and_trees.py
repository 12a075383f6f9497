"""Challenges for lessons 01 to 05, and 12."""

from clusterlab.course.exercise import Exercise

CHECKS: dict[str, Exercise] = {}
