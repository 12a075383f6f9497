"""Guessing from the position, the length or the wording of the options must not pay."""

import itertools
import re

import numpy as np

from clusterlab.course.multiple_choice import bank

MAX_SCORE = 0.45  # chance is about a third
WORDS = {
    "because": r"\b(because|since)\b",
    "yes": r"^yes\b",
    "no": r"^no\b",
    "a hedge": r"\b(may|might|can|could|often|usually|sometimes|probably|depends|about|nearly|not always)\b",
    "an absolute": r"\b(always|never|all|every|only|must|exactly|none|nothing|proves?)\b",
    "a negation": r"\b(not|cannot|no)\b",
    "but": r"\b(but|although)\b",
    "two sentences": r"\. \w",
}


def preferring(pattern, wanted):
    def rule(options, question):
        kept = [
            i for i in options if bool(re.search(pattern, question.answers[i].text, re.I)) == wanted
        ]
        return kept or options

    return rule


def by_length(place):
    def rule(options, question):
        ranked = sorted(options, key=lambda i: len(question.answers[i].text))
        length = len(question.answers[place(ranked)].text)
        return [i for i in options if len(question.answers[i].text) == length]

    return rule


def echoing(options, question):
    """Those that share the most words with the prompt."""
    prompt = set(re.findall(r"\w{4,}", question.prompt.lower()))
    shared = {
        i: len(prompt & set(re.findall(r"\w{4,}", question.answers[i].text.lower())))
        for i in options
    }
    return [i for i in options if shared[i] == max(shared.values())]


PLACES = {
    "first": lambda each: each[0],
    "middle": lambda each: each[len(each) // 2],
    "last": lambda each: each[-1],
}
BY_WORDING = {
    f"{'prefer' if wanted else 'avoid'} {name}": preferring(pattern, wanted)
    for (name, pattern), wanted in itertools.product(WORDS.items(), (True, False))
} | {"echo the prompt": echoing}
BY_FORM = {
    **{name: lambda options, _, place=place: [place(options)] for name, place in PLACES.items()},
    **{f"{name} by length": by_length(place) for name, place in PLACES.items()},
}
STRATEGIES = [
    *((name,) for name in [*BY_WORDING, *BY_FORM]),
    *itertools.product(BY_WORDING, BY_FORM),
    *(("avoid because", "avoid yes", "prefer a hedge", name) for name in BY_FORM),
]


def scores(questions):
    """Each strategy's expected score, the highest first. Among the options left, it guesses."""
    questions = [each for each in questions if sum(answer.right for answer in each.answers) == 1]
    found = {}
    for strategy in STRATEGIES:
        chances = []
        for question in questions:
            options = list(range(len(question.answers)))
            for name in strategy:
                options = (BY_WORDING | BY_FORM)[name](options, question)
            chances.append(np.mean([question.answers[i].right for i in options]))
        found[strategy] = float(np.mean(chances))
    return dict(sorted(found.items(), key=lambda item: -item[1]))


def test_no_simple_rule_answers_the_questions():
    assert {
        rule: score for rule, score in scores(bank().values()).items() if score > MAX_SCORE
    } == {}
