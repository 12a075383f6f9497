"""Every way to build a tree, by name."""

from collections.abc import Collection
from typing import Any

from clusterlab.core.coniss import coniss
from clusterlab.core.distances import Distances
from clusterlab.core.divisive import divisive
from clusterlab.core.errors import choose
from clusterlab.core.linkage import linkage
from clusterlab.core.rules import ALIASES, RULES
from clusterlab.core.tree import Tree

UNORDERED = {name: rule.title for name, rule in RULES.items()} | {"divisive": "Divisive (DIANA)"}
METHODS = UNORDERED | {"coniss": "CONISS (rows in order)"}


def method_name(method: str, among: Collection[str] = METHODS) -> str:
    name = choose("linkage", method, [*among, *ALIASES])
    return ALIASES.get(name, name)


def build(d: Distances, method: str) -> Tree:
    method = method_name(method)
    return (
        linkage(d, method)
        if method in RULES
        else {"divisive": divisive, "coniss": coniss}[method](d)
    )


def call(method: str, table: str, options: str) -> str:
    """The Python that builds such a tree."""
    if method in RULES:
        return f'cl.linkage({table}, "{method}"{options})'
    return f"cl.{method}({table}{options})"


def arguments(**options: Any) -> str:
    """The options that differ from their defaults, as they would follow a first argument."""
    given = {name: value for name, value in options.items() if value and value != "euclidean"}
    return "".join(f", {name}={value!r}".replace("'", '"') for name, value in given.items())
