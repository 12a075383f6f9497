"""Questions, exercise checks and the mystery game, for our lessons and for a teacher's own."""

from clusterlab.course.exercise import Exercise, Hint
from clusterlab.course.feedback import check
from clusterlab.course.game import Game, reveal
from clusterlab.course.illustrations import draw_trilobite, show_source
from clusterlab.course.multiple_choice import Answer, Question, ask

__all__ = [
    "Answer",
    "Exercise",
    "Game",
    "Hint",
    "Question",
    "ask",
    "check",
    "draw_trilobite",
    "reveal",
    "show_source",
]
