"""The course's exercises. A slip is a wrong answer that learners are likely to give."""

from clusterlab.course.exercises import belief, choices, fieldwork, inventions, partitions, trees

CHECKS = (
    trees.CHECKS
    | partitions.CHECKS
    | belief.CHECKS
    | fieldwork.CHECKS
    | inventions.CHECKS
    | choices.CHECKS
)
