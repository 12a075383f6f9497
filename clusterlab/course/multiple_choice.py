"""Multiple-choice questions. They are plain HTML, so they work with no kernel and no script."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable
from os import PathLike
from pathlib import Path
from string import ascii_uppercase

import mistune
from latex2mathml.converter import convert

from clusterlab.course.exercise import mistake
from clusterlab.errors import InputError, choose

RIGHT, WRONG, WAITING = "#009e73", "#d55e00", "#808080"


class Formulas(mistune.HTMLRenderer):
    """As MathML, which needs no script."""

    def block_math(self, text: str) -> str:
        return f'<div class="formula" tabindex="0">{convert(text, display="block")}</div>'

    def inline_math(self, text: str) -> str:
        return convert(text)


@dataclass(frozen=True)
class Answer:
    text: str
    why: str
    right: bool = False


@dataclass(frozen=True, repr=False)
class Question:
    prompt: str
    answers: Sequence[Answer]

    def __post_init__(self) -> None:
        if not all(isinstance(answer, Answer) for answer in self.answers):
            raise mistake(f'write each answer to {self.prompt!r} as Answer("its text", "why").')
        if not any(answer.right for answer in self.answers):
            raise mistake(f"mark at least one answer right=True in {self.prompt!r}.")
        if len(self.answers) > len(ascii_uppercase):
            raise mistake(f"{self.prompt!r} has more answers than there are letters.")

    def __repr__(self) -> str:
        options = (f"  {ascii_uppercase[i]}. {a.text}" for i, a in enumerate(self.answers))
        return "\n".join([self.prompt, *options])

    def _repr_html_(self) -> str:
        options = ""
        for letter, answer in zip(ascii_uppercase, self.answers, strict=False):
            colour, heading = (RIGHT, "✓ Right.") if answer.right else (WRONG, "✗ Not this one.")
            options += (
                '<details style="margin:6px 0;border:1px solid #888;border-radius:4px">'
                f'<summary style="cursor:pointer;padding:4px 10px">{letter}. {marked_up(answer.text)}'
                f"</summary>{callout(colour, heading, marked_up(answer.why))}</details>"
            )
        right = sum(answer.right for answer in self.answers)
        prompt = f"<b>{marked_up(self.prompt)}</b> Choose {'one' if right == 1 else right}."
        return f'<div class="cl-question" style="max-width:52em">{prompt}{options}</div>'


def marked_up(text: str) -> str:
    """Markdown, with $formulas$. HTML stays text."""
    html = str(mistune.create_markdown(renderer=Formulas(), plugins=["math"])(text)).strip()
    one_paragraph = html.count("<p>") == 1 and html.startswith("<p>") and html.endswith("</p>")
    return html[3:-4] if one_paragraph else html


def callout(colour: str, heading: str, html: str) -> str:
    style = f"margin:6px 10px;padding:2px 10px;max-width:50em;border-left:4px solid {colour}"
    return f'<div style="{style}"><b>{heading}</b> {html}</div>'


def questions_from(file: Traversable) -> dict[str, Question]:
    questions, place = {}, file.name
    try:
        for name, entry in tomllib.loads(file.read_text(encoding="utf-8-sig")).items():
            place = f"{file.name}, question {name}"
            answers = [Answer(**answer) for answer in entry["answers"]]
            if not any(answer.right for answer in answers):
                raise ValueError("no answer has right = true")
            questions[name] = Question(entry["prompt"], answers)
    except (OSError, ValueError, KeyError, TypeError) as error:
        problem = f"it has no {error}" if isinstance(error, KeyError) else error
        raise InputError(f"A mistake in {place}: {problem}") from None
    return questions


def bank() -> dict[str, Question]:
    questions: dict[str, Question] = {}
    for file in sorted((files("clusterlab.course") / "questions").iterdir(), key=str):
        if file.name.endswith(".toml"):
            questions |= questions_from(file)
    return questions


def ask(name: str, file: str | PathLike[str] | None = None) -> Question:
    """Show a multiple-choice question. Lesson 00 starts them.

    Parameters
    ----------
    name : str
        Which question.
    file : str or Path, optional
        A TOML file of your own questions, in which they hide their answers.

    Returns
    -------
    Question

    Examples
    --------
    >>> from clusterlab.course import ask
    >>> question = ask("id_column")
    """
    questions = bank() if file is None else questions_from(Path(file))
    if file is None and name not in questions:
        raise InputError(f"The course has no question {name!r}. For your own, give their file too.")
    return questions[choose("question", name, questions)]
