"""Homework on a table of one's own, which is marked without running anyone's code."""

from clusterlab.homework.typed import answer

__all__ = ["answer"]
