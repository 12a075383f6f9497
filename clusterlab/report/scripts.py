"""Python and R that give an analysis's groups. Each holds the data, so it needs no file."""

import json
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from clusterlab.prose.python import call, cutting
from clusterlab.report.analysis import Analysis
from clusterlab.tables.distances import Distances
from clusterlab.tables.gower import ranked
from clusterlab.tables.observations import is_text

R_LOOP = """# {why}
m <- as.matrix(d){power}
size <- rep(1, nrow(m))
groups <- seq_len(nrow(m))
while (length(live <- sort(unique(groups))) > {k}) {{
  open <- m[live, live]
  open[{closed}] <- Inf
  pair <- live[which(open <= min(open) * (1 + 1e-10), arr.ind = TRUE)[1, 2:1]]
  i <- pair[1]; j <- pair[2]
  a <- size[i]; b <- size[j]; c <- size; ac <- m[i, ]; bc <- m[j, ]; ab <- m[i, j]
  m[i, ] <- m[, i] <- pmax({update}, 0)
  size[i] <- a + b
  groups[groups == j] <- i
}}
groups <- match(groups, unique(groups))"""
R_CROWDS = """# DBSCAN's core points, by single linkage on mutual reachability. The rest are 0.
m <- as.matrix(d)
radius <- {radius} * (1 + 1e-10)
core <- apply(m, 1, sort)[{neighbours}, ]
groups <- cutree(hclust(as.dist(pmax(m, outer(core, core, pmax))), "single"), h = radius)
groups <- match(groups, unique(groups[core <= radius]), nomatch = 0)"""
R_SPLITS = """# This is cluster::diana(d), written out so that ties go to the lowest rows.
m <- as.matrix(d)
groups <- rep(1, nrow(m))
while (max(groups) < {k}) {{
  parts <- split(seq_along(groups), groups)
  widths <- sapply(parts, function(rows) if (length(rows) > 1) signif(max(m[rows, rows]), 12) else -1)
  rest <- parts[[which.max(widths)]]
  gone <- NULL
  while (length(rest) > 1) {{
    pull <- rowSums(m[rest, rest]) / (length(rest) - 1) - rowSums(m[rest, gone, drop = FALSE]) / max(length(gone), 1)
    if (length(gone) && max(pull) <= 1e-10 * max(widths)) break
    gone <- c(gone, rest[pull >= max(pull) - 1e-10 * max(widths)][1])
    rest <- setdiff(rest, gone)
  }}
  groups[gone] <- 0
  groups <- match(groups, unique(groups))
}}"""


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
        f"\ngroups = {call(analysis.tree.made_by, 'table', analysis.recipe)}"
        + cutting(analysis.tree, analysis.k, analysis.line),
        "print(groups.to_string())",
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
        *([] if recipe.metric.mixed else ["x <- as.matrix(x)"]),
        *([f"x <- {recipe.transform.r}"] if recipe.transform else []),
        *(
            ["x <- scale(x)\nx[is.nan(x)] <- 0  # a variable that does not vary"]
            if recipe.standardize
            else []
        ),
        f"d <- {'as.dist(x)' if isinstance(analysis.table, Distances) else recipe.metric.r}",
        _r_groups(analysis),
        "print(data.frame(specimen = specimens, group = unname(groups)))",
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
