"""Questions and exercise checks for the lessons."""

from clusterlab.course.asking import Answer, Question, ask
from clusterlab.course.checking import check

__all__ = ["Answer", "Question", "ask", "check"]
