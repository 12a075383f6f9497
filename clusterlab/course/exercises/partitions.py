"""Checks for lessons 06 to 08."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from clusterlab import agreement, datasets, kmeans
from clusterlab.course.hints import Hint, expect


def assign(function: Any) -> str:
    points = np.array([(0.0, 0), (1, 1), (8, 0), (4, 7), (9, 2)])
    centres = np.array([(9.0, 1), (0, 1), (5, 6)])
    apart = cdist(points, centres)
    slips = [
        (apart.argmax(axis=1), "That is the farthest centre. Use argmin."),
        (apart.argmin(axis=0), "That is each centre's nearest point. Search along axis=1."),
        (apart.min(axis=1), "Those are the distances. argmin gives the position of the smallest."),
    ]
    otherwise = "Expected one centre's position for each point, [1, 1, 0, 2, 0], but got {got}."
    expect(function(points, centres), apart.argmin(axis=1), otherwise, slips)
    return "Take each group's mean, repeat, and you have written k-means."


def silhouette(function: Any) -> str:
    for own, other in [([1.0, 3.0], [9.0, 11.0]), ([4.0, 6.0], [1.0, 2.0, 3.0])]:
        a, b = np.mean(own), np.mean(other)
        right, larger = (b - a) / max(a, b), "Divide by the larger of a and b, whichever that is."
        slips = [
            (-right, "The sign is reversed: it is b − a."),
            ((b - a) / a, larger),
            ((b - a) / b, larger),
        ]
        otherwise = f"With a = {a:g} and b = {b:g} it should be {right:g}, but yours is {{got}}."
        expect(function(own, other), right, otherwise, slips)
    return "It is negative when the other group is the nearer one."


def species_match(answer: Any) -> str:
    if isinstance(answer, pd.Series | pd.DataFrame):
        given = "the groups" if isinstance(answer, pd.Series) else "a table"
        raise Hint(
            f"That is {given}. Give one number: the .adjusted_rand of cl.agreement(groups, species)."
        )
    penguins = datasets.penguins()
    raw, scaled = (
        agreement(
            kmeans(penguins.iloc[:, 1:], 3, standardize=option).groups, penguins.species
        ).adjusted_rand
        for option in (False, True)
    )
    slips = [
        (
            raw,
            "That is for the raw table, in which body mass in grams swamps the rest. Standardize.",
        )
    ]
    otherwise = (
        "Got {got}. Compare cl.kmeans(measurements, 3, standardize=True).groups with the species."
    )
    expect(getattr(answer, "adjusted_rand", answer), scaled, otherwise, slips, 0.02)
    return f"k-means reaches {scaled:.2f}, a little below Ward's tree."


def e_step(function: Any) -> str:
    weights, densities = np.array([0.75, 0.25]), np.array([0.1, 0.2])
    slips = [
        (weights * densities, "Nearly. Divide by the total, so that the shares add up to 1."),
        (
            densities / densities.sum(),
            "The weights are missing: a bigger cloud has the bigger claim.",
        ),
    ]
    otherwise = (
        "For weights [0.75, 0.25] and densities [0.1, 0.2], expected [0.6, 0.4] but got {got}."
    )
    expect(function(weights, densities), [0.6, 0.4], otherwise, slips)
    return "That is Bayes' rule, and it is all that the E step does."


CHECKS = {
    "assign": assign,
    "silhouette": silhouette,
    "species_match": species_match,
    "e_step": e_step,
}
