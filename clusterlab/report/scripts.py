"""Python and R that give an analysis's groups. Each holds the data, so it needs no file."""

import json
from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from clusterlab.core.methods import arguments, call
from clusterlab.core.observations import is_text
from clusterlab.core.rules import RULES
from clusterlab.report.analysis import Analysis

R_TRANSFORMS = {"log": "x <- log(x)", "shape": "x <- log(x) - rowMeans(log(x))"}
R_DISTANCES = {
    "euclidean": "dist(x)",
    "sqeuclidean": "dist(x)^2",
    "manhattan": 'dist(x, "manhattan")',
    "correlation": "as.dist(1 - cor(t(x)))",
    "bray_curtis": 'dist(x, "manhattan") / as.dist(outer(rowSums(x), rowSums(x), "+"))',
    "jaccard": 'dist(x, "binary")',
    "dice": 'dist(x, "binary") / (2 - dist(x, "binary"))',
    "hellinger": "dist(sqrt(x / rowSums(x)))",
    "gower": 'cluster::daisy(x, "gower", warnType = FALSE)',
}
R_METHODS = {"weighted": "mcquitty", "ward": "ward.D2"}
R_UPDATES = {
    "single": "pmin(ac, bc)",
    "complete": "pmax(ac, bc)",
    "average": "(a * ac + b * bc) / (a + b)",
    "weighted": "(ac + bc) / 2",
    "ward": "((a + size) * ac + (b + size) * bc - size * ab) / (a + b + size)",
    "centroid": "(a * ac + b * bc) / (a + b) - a * b * ab / (a + b)^2",
    "median": "(ac + bc) / 2 - ab / 4",
}
R_LOOP = """# {why}
m <- as.matrix(d){power}
size <- rep(1, nrow(m))
groups <- seq_len(nrow(m))
while (length(live <- sort(unique(groups))) > {k}) {{
  open <- m[live, live]
  open[{closed}] <- Inf
  pair <- live[which(open <= min(open) * (1 + 1e-10), arr.ind = TRUE)[1, 2:1]]
  i <- pair[1]; j <- pair[2]
  a <- size[i]; b <- size[j]; ac <- m[i, ]; bc <- m[j, ]; ab <- m[i, j]
  m[i, ] <- m[, i] <- pmax({update}, 0)
  size[i] <- a + b
  groups[groups == j] <- i
}}
groups <- match(groups, unique(groups))"""


def python_script(analysis: Analysis) -> str:
    table, d = analysis.table, analysis.tree.distances
    columns = [
        f"    {str(name)!r}: [{_cells(column, repr, 'None')}]," for name, column in table.items()
    ]
    labels = {str(name): "category" for name, column in table.items() if is_text(column)}
    options = arguments(metric=d.metric, standardize=d.standardize, transform=d.transform)
    lines = [
        "import pandas as pd\nimport clusterlab as cl\n\ntable = pd.DataFrame({",
        *columns,
        f"}}, index=[{_joined(repr(str(name)) for name in table.index)}])"
        + (f".astype({labels})" if labels else ""),
        f"\ngroups = {call(analysis.tree.method, 'table', options)}.cut(k={analysis.k})",
        "print(groups.to_string())",
    ]
    return "\n".join(lines) + "\n"


def r_script(analysis: Analysis) -> str:
    table, d = analysis.table, analysis.tree.distances
    columns = [
        f"  {'factor' if is_text(column) else 'as.numeric'}(c({_cells(column, _r_text, 'NA')}))"
        for _, column in table.items()
    ]
    lines = [
        "x <- data.frame(\n" + ",\n".join(columns) + "\n)",
        f"names(x) <- c({_joined(map(_r_text, table.columns))})",
        f"specimens <- c({_joined(map(_r_text, table.index))})\n",
        *([] if d.metric == "gower" else ["x <- as.matrix(x)"]),
        *([R_TRANSFORMS[d.transform]] if d.transform else []),
        *(
            ["x <- scale(x)\nx[is.nan(x)] <- 0  # a variable that does not vary"]
            if d.standardize
            else []
        ),
        f"d <- {R_DISTANCES[str(d.metric)]}",
        _r_groups(analysis),
        "print(data.frame(specimen = specimens, group = unname(groups)))",
    ]
    return "\n".join(lines) + "\n"


def _r_groups(analysis: Analysis) -> str:
    method, k, tied = analysis.tree.method, analysis.k, analysis.tree.tied.any()
    if method == "divisive":
        warning = "# These data have ties, which diana may settle differently.\n" * bool(tied)
        return f"{warning}groups <- cutree(as.hclust(cluster::diana(d)), k = {k})"
    if method == "coniss":
        why = "CONISS: Ward's method between neighbours only."
        return R_LOOP.format(
            why=why, power="^2", k=k, closed="row(open) != col(open) + 1", update=R_UPDATES["ward"]
        )
    power = "^2" * RULES[method].squared
    hclust = f'hclust(d{"" if method == "ward" else power}, "{R_METHODS.get(method, method)}")'
    if not tied:
        return f"groups <- cutree({hclust}, k = {k})"
    why = f"This is {hclust}, written out so that ties go to the lowest rows."
    return R_LOOP.format(
        why=why, power=power, k=k, closed="row(open) <= col(open)", update=R_UPDATES[method]
    )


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
    return json.dumps(str(text), ensure_ascii=False)
