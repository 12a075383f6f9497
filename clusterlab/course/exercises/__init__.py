"""The check for each exercise: it returns a word of praise, or raises a Hint."""

from clusterlab.course.exercise import Exercise
from clusterlab.course.exercises import belief, fieldwork, inventions, partitions, trees

CHECKS = {
    name: each if isinstance(each, Exercise) else Exercise(examine=each)
    for module in (belief, fieldwork, inventions, trees, partitions)
    for name, each in module.CHECKS.items()
}
