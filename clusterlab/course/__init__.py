"""Questions and exercise checks for the lessons."""

from clusterlab.course.feedback import check
from clusterlab.course.listings import show_source
from clusterlab.course.multiple_choice import Answer, Question, ask

__all__ = ["Answer", "Question", "ask", "check", "show_source"]
