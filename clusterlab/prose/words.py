"""Putting numbers and names into sentences."""

import math
import re
from collections.abc import Iterable, Sequence
from numbers import Integral

UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def decimals(largest: float) -> int:
    """Decimal places that show `largest` to four significant figures."""
    return max(0, 3 - math.floor(math.log10(largest))) if largest > 0 else 2


def rounded(value: float, places: int = 3) -> str:
    if math.isnan(value):
        return "undefined"
    return "infinite" if math.isinf(value) else f"{value:z.{places}f}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Iterable[object], most: int = 6) -> str:
    """As in "a, b and c", shortened when there are many."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


def printable(text: str) -> str:
    """Control characters would break an SVG, and direction marks turn a whole sentence round."""
    return UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "�", text)


def labels(names: Iterable[object]) -> list[str]:
    """Names for display. Row numbers get a #, or "0 + 1" would read as a sum."""
    return [f"#{name}" if isinstance(name, Integral) else printable(str(name)) for name in names]


def variable_name(name: object) -> str:
    """In quotes. A table without headings has only numbers for names, which take none."""
    return f"'{printable(name)}'" if isinstance(name, str) else str(name)


def columns_named(names: Sequence[object]) -> str:
    """As in "the column 'wage'"."""
    noun = "column" if len(names) == 1 else "columns"
    return f"the {noun} {listing(map(variable_name, names))}"


def group_name(names: Sequence[object], most: int = 3) -> str:
    if len(names) > most:
        return f"{labels(names[:1])[0]} + {len(names) - 1} more"
    return " + ".join(labels(names))


def significant(value: float) -> str:
    """About five figures, with an exponent only where the number is very large or small."""
    if not math.isfinite(value) or value == 0 or 1e-4 <= abs(value) < 1e9:
        return rounded(value, decimals(abs(value) / 10) if math.isfinite(value) else 0)
    return f"{value:.4e}"
