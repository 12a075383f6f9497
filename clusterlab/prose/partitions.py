"""k-means and mixtures, in words."""

from typing import TYPE_CHECKING

import numpy as np

from clusterlab.prose.words import count, listing, significant

if TYPE_CHECKING:
    from clusterlab.partitions.clouds import Mixture
    from clusterlab.partitions.results import KMeans, KMeansStep

CRITERIA = {"trace": "Sum of squares", "determinant": "Determinant", "wilks": "Wilks' lambda"}
MIXTURE_STEPS = {
    "seed": "Seeds: a first guess at the clouds",
    "expect": "E step: each specimen was shared out among the clouds",
    "maximize": "M step: each cloud was refitted to its shares",
}
KMEANS_STEPS = {
    "seed": "Seeds: a first guess at the centres",
    "assign": "Assign: {} joined the nearest centre",
    "reseed": "Reseed: a group was empty, so its centre jumped to {}",
    "move": "Move: each centre went to the mean of its group",
    "exchange": "Exchange: {} changed group",
    "found": "Founding: each seed took its nearest specimen",
    "join": "Join: {} joined a group",
}


def of_kmeans(fit: "KMeans") -> str:
    sizes, runs = np.bincount(fit.groups)[1:], sum(ending.runs for ending in fit.endings)
    text = f"k-means: {count(fit.k, 'group')} of {listing(sizes)} · "
    text += f"{CRITERIA[fit.criterion]} {significant(fit.value)}"
    if runs > 1:
        text += f" · reached by {fit.endings[0].runs} of {runs} starts"
    return "\n".join([text, *fit.notes])


def of_kmeans_method(fit: "KMeans") -> str:
    """For a methods paragraph."""
    starts = sum(ending.runs for ending in fit.endings)
    best = f", keeping the best of {starts} starts" if starts > 1 else ""
    criterion = "" if fit.criterion == "trace" else " under the determinant criterion"
    return f"The specimens were divided into {count(fit.k, 'group')} by k-means{criterion}{best}."


def of_mixture_method(fit: "Mixture") -> str:
    shapes = "one covariance matrix for all" if fit.shared else "a covariance matrix for each"
    return (
        f"A Gaussian mixture of {count(len(fit.order), 'component')}, with {shapes}, was fitted by "
        "the EM algorithm, and each specimen was put in its likeliest."
    )


def of_kmeans_step(step: "KMeansStep") -> str:
    if step.kind == "assign" and not step.moved:
        return "Assign: nobody changed group"
    who = listing(step.moved) if len(step.moved) <= 3 else count(len(step.moved), "specimen")
    return KMEANS_STEPS[step.kind].format(who)


def of_mixture(fit: "Mixture") -> str:
    sizes = np.bincount(fit.groups, minlength=len(fit.order) + 1)[1:]
    text = f"Gaussian mixture: {count(len(sizes), 'group')} of {listing(sizes)} · "
    text += f"log-likelihood {fit.log_likelihood:.1f} · BIC {fit.bic:.1f}"
    return "\n".join([text, *fit.notes])
