"""The report's templates, and the Python and R that give its clusters.

Each script holds the data, unless that is very large.
"""

import json
from collections.abc import Callable

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from clusterlab.prose import words
from clusterlab.prose.code import NO_STANDARD_CODE, in_r, in_short_lines
from clusterlab.report.analysis import Analysis
from clusterlab.tables.distances import Distances
from clusterlab.tables.observations import is_text, text_columns
from clusterlab.tables.recipe import ranked

_TEMPLATES = Environment(
    loader=PackageLoader("clusterlab.report"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.globals |= {"words": words}

MAX_EMBEDDED = 100_000  # cells, which make the two scripts about 2 MB


def filled(name: str, **values: object) -> str:
    return _TEMPLATES.get_template(name).render(values)


def python_script(analysis: Analysis) -> str:
    return _script("script.py.jinja", analysis, lambda text: repr(str(text)), "None")


def standard_script(analysis: Analysis) -> str:
    script = analysis.grouping.standard_python
    if not script:
        return NO_STANDARD_CODE
    what = "square matrix of distances" if analysis.frame is None else "table"
    return f"# `table` is the {what} from the first lines of the script above.\n{script}"


def r_script(analysis: Analysis) -> str:
    metric = analysis.recipe.metric
    if not metric.r:
        return f"# There is no R for this analysis: {metric.name} is a Python function.\n"
    return _script("script.R.jinja", analysis, _r_text, "NA")


def _script(template: str, analysis: Analysis, quote: Callable[[object], str], missing: str) -> str:
    def texts(cells: pd.Series | pd.Index | list[str]) -> str:
        return in_short_lines([missing if pd.isna(cell) else quote(cell) for cell in cells])

    def cells(column: pd.Series) -> str:
        if is_text(column):
            return texts(column)
        return in_short_lines([missing if pd.isna(cell) else repr(float(cell)) for cell in column])

    data = analysis.table
    table = data.to_frame() if isinstance(data, Distances) else data
    reading = analysis.reading_code if table.size > MAX_EMBEDDED else []
    table = table if reading else ranked(table)
    labels = list(table.columns[text_columns(table)])
    writers = {"quote": quote, "texts": texts, "cells": cells, "in_r": in_r}
    return filled(
        template, analysis=analysis, table=table, labels=labels, reading=reading, **writers
    )


def _r_text(text: object) -> str:
    """R refuses direction marks unless they are escaped, and has no way to write a NUL."""
    quoted = json.dumps(str(text).replace("\0", ""), ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in quoted)
