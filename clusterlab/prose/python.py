"""The line of Python that repeats a result."""

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from clusterlab.tables.recipe import Recipe
    from clusterlab.trees.methods import Method


def call(method: "Method", table: str, recipe: "Recipe | None") -> str:
    if method.links:
        return f"cl.linkage({table}, {literal(method.choice)}{arguments(recipe)})"
    return f"cl.{method.name}({table}{arguments(recipe)})"


def arguments(recipe: "Recipe | None") -> str:
    """The options that differ from their defaults, as they would follow a first argument."""
    options = recipe.keywords.items() if recipe else ()
    return "".join(
        f", {name}={literal(value)}" for name, value in options if value and value != "euclidean"
    )


def literal(value: Any) -> str:
    if not callable(value):
        return repr(value).replace("'", '"')
    name = getattr(value, "__name__", "")
    if getattr(np, name, None) is value:
        return f"np.{name}"
    return name if name.isidentifier() else "your_function"
