"""A sheet of problems from a seed, as one page that needs no Python."""

import contextlib
from base64 import b64encode
from collections.abc import Callable, Sequence
from functools import partial
from io import BytesIO
from random import Random

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib import rc_context
from matplotlib.ticker import MultipleLocator

from clusterlab.practice import distances, partitions, trees
from clusterlab.practice.problem import Problem, UnsuitableError, written
from clusterlab.trees.tree import Tree

TOPICS: dict[str, Callable[[Random], Problem]] = {
    "distances": distances.distances,
    **{method: partial(trees.linkage, method) for method in trees.NAMES},
    "dendrogram": trees.dendrogram,
    "cophenetic": trees.cophenetic,
    "kmeans": partitions.kmeans,
    "silhouette": partitions.silhouette,
    "dbscan": partitions.dbscan,
}
FIGURE_SIZE = (3.4, 2.8)  # inches
MAX_TICKS = 17  # that fit on its axis


def problem(topic: str, seed: int, number: int = 0) -> Problem:
    """Each has its own random numbers, so the choice of topics changes no problem."""
    random = Random(f"{seed} {topic} {number}")
    while True:
        with contextlib.suppress(UnsuitableError):
            return TOPICS[topic](random)


def sheet(
    seed: int, topics: Sequence[str] = tuple(TOPICS), each: int = 1, contents: str = ""
) -> str:
    """`contents` is the HTML of a site's contents, if the sheet is part of one."""
    problems = [problem(topic, seed, number) for topic in topics for number in range(each)]
    templates = Environment(
        loader=PackageLoader("clusterlab.practice"), autoescape=True, undefined=StrictUndefined
    )
    templates.filters |= {"written": written, "picture": _picture}
    return templates.get_template("sheet.html").render(
        problems=problems, seed=seed, contents=contents
    )


def _picture(tree: Tree) -> str:
    """With a grid, from which the heights can be read."""
    figure = tree.plot(size=FIGURE_SIZE)
    axes = figure.axes[0]
    axes.set_ylabel("Height")
    axes.yaxis.set_major_locator(MultipleLocator(1 if tree.heights[-1] < MAX_TICKS else 2))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.tick_params(axis="x", rotation=0)
    axes.grid(axis="y", color="0.88")
    axes.set_axisbelow(True)
    with rc_context({"svg.hashsalt": "the same each time"}):
        figure.savefig(file := BytesIO(), format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{b64encode(file.getvalue()).decode()}"
