"""The line of Python that repeats a result."""

from collections.abc import Callable
from inspect import signature
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from clusterlab.tables.recipe import Recipe
    from clusterlab.trees.methods import Method
    from clusterlab.trees.tree import Tree


Namer = Callable[[Any, str], str]  # what code should call an object, given its usual name


def as_usual(value: Any, usual: str) -> str:
    return usual


def call(method: "Method", table: str, recipe: "Recipe | None", name: Namer = as_usual) -> str:
    function = method.family.function
    if function != method.name:
        table += f", {literal(method.choice, name)}"
    if method.neighbours:
        table += f", neighbours={method.neighbours}"
    return f"cl.{function}({table}{arguments(recipe, name)})"


def arguments(recipe: "Recipe | None", name: Namer = as_usual) -> str:
    """The options that differ from their defaults, as they would follow a first argument."""
    keywords = recipe.keywords if recipe else {}
    chosen = [(key, each) for key, each in keywords.items() if each and each != "euclidean"]
    return "".join(f", {key}={literal(value, name)}" for key, value in chosen)


def changed_options(function: Callable[..., Any], given: dict[str, Any]) -> str:
    """Those that are not the function's defaults, as they would follow its other arguments."""
    parameters = signature(function).parameters
    changed = {key: value for key, value in given.items() if value != parameters[key].default}
    return "".join(f", {key}={literal(value, as_usual)}" for key, value in changed.items())


def literal(value: Any, name: Namer) -> str:
    if not callable(value):
        return repr(value).replace("'", '"')
    own = getattr(value, "__name__", "")
    if getattr(np, own, None) is value:
        return name(value, f"np.{own}")
    return name(value, own if own.isidentifier() else "your_function")


def groups_code(grouping: str, table: str) -> str:
    """From a grouping's expression, one for its groups alone, with `table` under another name."""
    code = grouping.replace("(table", f"({table}", 1).replace(".grouping(", ".cut(")
    return code if ".cut(" in code else code.removesuffix(".grouping") + ".groups"


def cut_option(tree: "Tree", k: int, height: float) -> str:
    """Who is left out of a density tree's groups depends on the height, and not only on k."""
    return f"k={k}" if tree.family.places_everyone else f"height={float(height)!r}"
