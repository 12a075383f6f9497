"""Questions, exercise checks and the mystery game, for our lessons and for a teacher's own."""

from clusterlab.course.exercise import Exercise
from clusterlab.course.feedback import check
from clusterlab.course.game import Game, reveal
from clusterlab.course.hints import Hint
from clusterlab.course.listings import show_source
from clusterlab.course.multiple_choice import Answer, Question, ask
from clusterlab.course.trilobite import draw_trilobite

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
