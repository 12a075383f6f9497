"""Multiple-choice questions. They are plain HTML, so they work with no kernel and no script."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from string import ascii_uppercase

from clusterlab.errors import InputError, choose

RIGHT, WRONG, WAITING = "#009e73", "#d55e00", "#808080"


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
        if sum(answer.right for answer in self.answers) != 1:
            raise InputError(f"Mark exactly one answer right=True in {self.prompt!r}.")

    def __repr__(self) -> str:
        options = (f"  {ascii_uppercase[i]}. {a.text}" for i, a in enumerate(self.answers))
        return "\n".join([self.prompt, *options])

    def _repr_html_(self) -> str:
        options = "".join(
            '<details style="margin:6px 0;border:1px solid #888;border-radius:4px">'
            '<summary style="cursor:pointer;padding:4px 10px">'
            f"{ascii_uppercase[i]}. {escape(answer.text)}</summary>"
            + (
                callout(RIGHT, "✓ Right.", answer.why)
                if answer.right
                else callout(WRONG, "✗ Not this one.", answer.why)
            )
            + "</details>"
            for i, answer in enumerate(self.answers)
        )
        prompt = f"<b>{escape(self.prompt)}</b> Choose one."
        return f'<div class="cl-question" style="max-width:52em">{prompt}{options}</div>'


def callout(colour: str, heading: str, text: str) -> str:
    style = f"margin:6px 10px;padding:2px 10px;max-width:50em;border-left:4px solid {colour}"
    return f'<div style="{style}"><b>{heading}</b> {escape(text)}</div>'


def bank() -> dict[str, Question]:
    folder = files("clusterlab.course") / "questions"
    questions = {}
    for file in sorted(folder.iterdir(), key=str):
        if not file.name.endswith(".toml"):
            continue
        place = file.name
        try:
            for name, entry in tomllib.loads(file.read_text(encoding="utf-8")).items():
                place = f"{file.name}, question {name}"
                questions[name] = Question(entry["prompt"], [Answer(**a) for a in entry["answers"]])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"A mistake in {place}: {error!r}") from error
    return questions


def ask(name: str) -> Question:
    """One of the course's questions. They are kept out of the notebook to hide the answers."""
    questions = bank()
    return questions[choose("question", name, questions)]
