"""The challenge for lesson 13, and its table."""

from numbers import Integral, Real

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.course.exercise import Hint, Praise, examined_by
from clusterlab.course.pictures import clusters_picture
from clusterlab.tables.groups import NOISE

COLONY_SIZES = (220, 70, 70, 70)
LONE_NESTS = 70
MOST_OF_A_COLONY = 0.9  # the rest, at its edge, may be noise
MOST_LONE_NESTS = 0.7  # the rest lie in or beside a colony by chance


def nest_positions() -> pd.DataFrame:
    """Simulated positions of birds' nests, in metres: some in colonies, and some alone."""
    random = np.random.default_rng(13)
    angles = random.uniform(0, np.pi, COLONY_SIZES[0])
    shore = (500, 420) + 330 * np.column_stack([np.cos(angles), np.sin(angles)])
    colonies = [shore + random.normal(0, 11, shore.shape)]
    for centre, size in zip([(500, 600), (300, 190), (430, 190)], COLONY_SIZES[1:], strict=True):
        colonies.append(random.normal(centre, 20, (size, 2)))
    lone = random.uniform(0, 1000, (LONE_NESTS, 2))
    return pd.DataFrame(np.vstack([*colonies, lone]).round(), columns=["east", "north"])


def choose_eps(answer: tuple[object, object]) -> Praise:
    from sklearn.cluster import DBSCAN  # slow to load

    eps, min_samples = answer
    if not (isinstance(eps, Real) and 0 < float(eps) < np.inf):
        raise Hint("`eps` must be one number above 0: the radius, in metres.")
    if not (isinstance(min_samples, Integral) and int(min_samples) >= 1):
        raise Hint("`min_samples` must be a whole number of nests, and at least 1.")
    nests = nest_positions()
    labels = DBSCAN(eps, min_samples=min_samples).fit_predict(nests)
    title = f"Clusters: {labels.max() + 1}. Noise points (grey): {(labels == NOISE).sum()}"
    picture = clusters_picture(nests, labels, title, ("East (m)", "North (m)"))
    if fault := _fault_in(labels):
        raise Hint(fault, picture)
    return Praise(
        "Each colony is one cluster, and most of the lone nests are noise. "
        f"In a report, give both values: eps = {eps:g} m and min_samples = {min_samples}.",
        picture,
    )


def _fault_in(labels: Ints) -> str:
    *colonies, lone = np.split(labels, np.cumsum(COLONY_SIZES))
    if (labels == NOISE).all():
        return "Every nest is noise: none has `min_samples` nests within a radius of `eps`."
    main_labels = [pd.Series(colony).mode()[0] for colony in colonies]
    found = [label for label in main_labels if label != NOISE]
    if len(set(found)) < len(found):
        return "Different colonies are joined in one cluster. The radius reaches across a valley."
    if any((colony == NOISE).mean() > 1 - MOST_OF_A_COLONY for colony in colonies):
        return "Many nests inside a colony are noise. They have too few neighbours in this radius."
    shares = [(colony == label).mean() for colony, label in zip(colonies, main_labels, strict=True)]
    if min(shares) < MOST_OF_A_COLONY:
        return "A colony is broken into parts. The radius does not reach across its thinnest place."
    if labels.max() + 1 > len(colonies):
        return "A few nests form a small cluster of their own. Try a larger `min_samples`."
    if (lone == NOISE).mean() < MOST_LONE_NESTS:
        return "Too many lone nests are added to the colonies. The radius reaches too far."
    return ""


CHECKS = examined_by(choose_eps)
