"""Every way to build a tree, by name."""

from clusterlab.core.distances import Distances
from clusterlab.core.divisive import divisive
from clusterlab.core.errors import choose
from clusterlab.core.linkage import linkage
from clusterlab.core.rules import ALIASES, RULES
from clusterlab.core.tree import Tree

METHODS = {name: rule.title for name, rule in RULES.items()} | {"divisive": "Divisive (DIANA)"}


def method_name(method: str) -> str:
    name = choose("linkage", method, [*METHODS, *ALIASES])
    return ALIASES.get(name, name)


def build(d: Distances, method: str) -> Tree:
    method = method_name(method)
    return divisive(d) if method == "divisive" else linkage(d, method)


def call(method: str, table: str, options: str) -> str:
    """The Python that builds such a tree."""
    if method in RULES:
        return f'cl.linkage({table}, "{method}"{options})'
    return f"cl.{method}({table}{options})"
