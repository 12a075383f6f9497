"""Python and R that give an analysis's groups. Each holds the data, so it needs no file."""

import json
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from clusterlab.prose.python import call, cutting
from clusterlab.report.analysis import Analysis
from clusterlab.report.r_templates import (
    R_CROWDS,
    R_INDICATORS,
    R_LOOP,
    R_PREDICT,
    R_SPLITS,
    R_STICK,
)
from clusterlab.tables.distances import Distances
from clusterlab.tables.gower import ranked
from clusterlab.tables.observations import is_text


def python_sequels(analysis: Analysis) -> list[str]:
    lines = []
    if analysis.tree.made_by.in_order:
        lines.append('zones = tree.cut(rule="broken_stick").max()\nprint("Zones:", zones)')
    if analysis.counts is not None:
        lines.append("indicators = cl.indicators(table, groups)\nprint(indicators.round(2))")
    if analysis.known is not None and analysis.permanova:
        lines += [
            f"known = pd.Series([{_cells(analysis.known.astype('category'), repr, 'None')}])",
            "tested = tree.distances.take(np.flatnonzero(known.notna()))",
            f"test = cl.permanova(tested, list(known.dropna()), seed={analysis.seed})\nprint(test)",
        ]
    if isinstance(analysis.table, pd.DataFrame):
        cut = cutting(analysis.tree, analysis.k, analysis.line).removeprefix(".cut(")
        lines.append(f"\n\ndef place(new):\n    return tree.predict(new, {cut}")
    return lines


def r_sequels(analysis: Analysis) -> list[str]:
    recipe, method = analysis.recipe, analysis.tree.made_by
    lines = [R_STICK] * method.in_order + [R_INDICATORS] * (analysis.counts is not None)
    if isinstance(analysis.table, pd.DataFrame) and not (recipe.metric.mixed or method.neighbours):
        scaling = f"  x <- {recipe.transform.r}\n" if recipe.transform else ""
        if recipe.standardize:
            scaling += "  x <- scale(x, colMeans(x[old, , drop = FALSE]), apply(x[old, , drop = FALSE], 2, sd))\n"
            scaling += "  x[!is.finite(x)] <- 0\n"
        lines.append(R_PREDICT.format(scaling=scaling, metric=recipe.metric.r))
    if analysis.known is not None and analysis.permanova:
        lines += [
            f"\nknown <- factor(c({_cells(analysis.known.astype('category'), _r_text, 'NA')}))",
            "tested <- as.dist(as.matrix(d)[!is.na(known), !is.na(known)])",
            "test <- vegan::adonis2(tested ~ known, data.frame(known = known[!is.na(known)]))",
            "print(test)",
        ]
    return lines


def _frame(analysis: Analysis) -> pd.DataFrame:
    return (
        analysis.table.to_frame()
        if isinstance(analysis.table, Distances)
        else ranked(analysis.table)
    )


def python_script(analysis: Analysis) -> str:
    table = _frame(analysis)
    columns = [
        f"    {str(name)!r}: [{_cells(column, repr, 'None')}]," for name, column in table.items()
    ]
    labels = {str(name): "category" for name, column in table.items() if is_text(column)}
    lines = [
        "import numpy as np\nimport pandas as pd\nimport clusterlab as cl\n\ntable = pd.DataFrame({",
        *columns,
        f"}}, index=[{_joined(repr(str(name)) for name in table.index)}])"
        + (f".astype({labels})" if labels else ""),
        *["table = cl.Distances.from_square(table)"] * isinstance(analysis.table, Distances),
        f"\ntree = {call(analysis.tree.made_by, 'table', analysis.recipe)}",
        f"groups = tree{cutting(analysis.tree, analysis.k, analysis.line)}",
        "print(groups.to_string())",
        *python_sequels(analysis),
    ]
    return "\n".join(lines) + "\n"


def r_script(analysis: Analysis) -> str:
    table, recipe, method = _frame(analysis), analysis.recipe, analysis.tree.made_by
    if method.function or not recipe.metric.r:
        name = method.name if method.function else recipe.metric.name
        return f"# There is no R for this analysis: {name} is a Python function.\n"
    columns = [
        f"  {'factor' if is_text(column) else 'as.numeric'}(c({_cells(column, _r_text, 'NA')}))"
        for _, column in table.items()
    ]
    lines = [
        "x <- data.frame(\n" + ",\n".join(columns) + "\n)",
        f"names(x) <- c({_joined(map(_r_text, table.columns))})",
        f"specimens <- c({_joined(map(_r_text, table.index))})\n",
        *([] if recipe.metric.mixed else ["raw <- x <- as.matrix(x)"]),
        *([f"x <- {recipe.transform.r}"] if recipe.transform else []),
        *(
            ["x <- scale(x)\nx[is.nan(x)] <- 0  # a variable that does not vary"]
            if recipe.standardize
            else []
        ),
        f"d <- {'as.dist(x)' if isinstance(analysis.table, Distances) else recipe.metric.r}",
        _r_groups(analysis),
        "print(data.frame(specimen = specimens, group = unname(groups)))",
        *r_sequels(analysis),
    ]
    return "\n".join(lines) + "\n"


def _r_groups(analysis: Analysis) -> str:
    tree, method, k = analysis.tree, analysis.tree.made_by, analysis.k
    if method.neighbours:
        return R_CROWDS.format(neighbours=method.neighbours, radius=analysis.line)
    if method.splits:
        # diana's merge table is rebuilt from the heights, so it loses the order of level splits.
        if tree.tied.any() or not np.diff(tree.heights).all():
            return R_SPLITS.format(k=k)
        return f"groups <- cutree(as.hclust(cluster::diana(d)), k = {k})"
    power = "^2" * method.squared
    if method.hclust and not tree.tied.any():
        return f'groups <- cutree(hclust(d{power}, "{method.hclust}"), k = {k})'
    closed = "row(open) != col(open) + 1" if method.in_order else "row(open) <= col(open)"
    why = f"{tree.title}, written out so that ties go to the lowest rows."
    return R_LOOP.format(why=why, power=power, k=k, closed=closed, update=method.r)


def _cells(column: pd.Series, quote: Callable[[Any], str], missing: str) -> str:
    text = is_text(column)
    return _joined(
        missing if pd.isna(cell) else quote(str(cell)) if text else repr(float(cell))
        for cell in column
    )


def _joined(items: Iterable[str]) -> str:
    """In short lines: R's console cuts long ones off."""
    return "".join(
        (",\n    " if i % 10 == 0 else ", ") * (i > 0) + item for i, item in enumerate(items)
    )


def _r_text(text: object) -> str:
    """R refuses direction marks unless they are escaped, and has no way to write a NUL."""
    quoted = json.dumps(str(text).replace("\0", ""), ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in quoted)
