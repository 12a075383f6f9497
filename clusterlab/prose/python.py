"""The line of Python that repeats a result."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from clusterlab.tables.recipe import Recipe
    from clusterlab.trees.methods import Method
    from clusterlab.trees.tree import Tree


Namer = Callable[[Any, str], str]  # what code should call an object, given its usual name


def as_usual(value: Any, usual: str) -> str:
    return usual


def call(method: "Method", table: str, recipe: "Recipe", name: Namer = as_usual) -> str:
    if method.links:
        return f"cl.linkage({table}, {literal(method.choice, name)}{arguments(recipe, name)})"
    if method.neighbours:
        table += f", neighbours={method.neighbours}"
    return f"cl.{method.name}({table}{arguments(recipe, name)})"


def arguments(recipe: "Recipe", name: Namer = as_usual) -> str:
    """The options that differ from their defaults, as they would follow a first argument."""
    chosen = [(key, each) for key, each in recipe.keywords.items() if each and each != "euclidean"]
    return "".join(f", {key}={literal(value, name)}" for key, value in chosen)


def literal(value: Any, name: Namer) -> str:
    if not callable(value):
        return repr(value).replace("'", '"')
    own = getattr(value, "__name__", "")
    if getattr(np, own, None) is value:
        return name(value, f"np.{own}")
    return name(value, own if own.isidentifier() else "your_function")


def cut_option(tree: "Tree", k: int, height: float) -> str:
    """Who is left out of a density tree's groups depends on the height, and not only on k."""
    return f"height={float(height)!r}" if tree.made_by.neighbours else f"k={k}"
