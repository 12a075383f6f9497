"""R that cuts a tree as we do, given its distances as `d` and as the matrix `m`."""

from string import Template
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from clusterlab.trees.tree import Tree

MERGING = Template("""# $title, written out so that ties go to the lowest rows.
w <- m$power
size <- rep(1, nrow(w))
groups <- seq_len(nrow(w))
while (length(live <- sort(unique(groups))) > $k) {
  open <- w[live, live]
  open[$barred] <- Inf
  pair <- live[which(open <= min(open) * (1 + 1e-10), arr.ind = TRUE)[1, 2:1]]
  i <- pair[1]; j <- pair[2]
  a <- size[i]; b <- size[j]; c <- size; ac <- w[i, ]; bc <- w[j, ]; ab <- w[i, j]
  w[i, ] <- w[, i] <- pmax($rule, 0)
  size[i] <- a + b
  groups[groups == j] <- i
}
groups <- match(groups, unique(groups))""")

SPLITTING = Template("""# This is cluster::diana(d), written out so that ties go to the lowest rows.
groups <- rep(1, nrow(m))
while (max(groups) < $k) {
  parts <- split(seq_along(groups), groups)
  widths <- sapply(parts, function(rows) if (length(rows) > 1) signif(max(m[rows, rows]), 12) else -1)
  rest <- parts[[which.max(widths)]]
  gone <- NULL
  while (length(rest) > 1) {
    from_gone <- rowSums(m[rest, gone, drop = FALSE]) / max(length(gone), 1)
    pull <- rowSums(m[rest, rest]) / (length(rest) - 1) - from_gone
    if (length(gone) && max(pull) <= 1e-10 * max(widths)) break
    gone <- c(gone, rest[pull >= max(pull) - 1e-10 * max(widths)][1])
    rest <- setdiff(rest, gone)
  }
  groups[gone] <- 0
  groups <- match(groups, unique(groups))
}""")

CORE_POINTS = Template("""# DBSCAN's core points, by single linkage on mutual reachability. The rest are noise, -1.
radius <- $radius * (1 + 1e-10)
neighbours <- $neighbours
core <- apply(m, 1, sort)[neighbours, ]
groups <- cutree(hclust(as.dist(pmax(m, outer(core, core, pmax))), "single"), h = radius)
groups <- match(groups, unique(groups[core <= radius]), nomatch = -1)""")

DENSITY_PLACING = """is_core <- rowSums(apart <= radius) + (apply(apart, 1, min) > 0) >= neighbours
apart[, groups == -1] <- Inf
ifelse(is_core & apply(apart, 1, min) <= radius, groups[apply(apart, 1, which.min)], -1)"""

BROKEN_STICK = """
# The broken stick, as in rioja's bstick.
zones <- seq_len(nrow(m))
totals <- 0
squares <- function(rows) sum(m[rows, rows]^2) / (2 * sum(rows))
while (length(live <- unique(zones)) > 1) {
  rises <- sapply(seq_along(live)[-1], function(i) {
    squares(zones %in% live[i - 1:0]) - squares(zones == live[i - 1]) - squares(zones == live[i])
  })
  zones[zones == live[which.min(rises) + 1]] <- live[which.min(rises)]
  totals <- c(totals[1] + min(rises), totals)
}
n <- length(totals) - 1
zones <- which(c(-diff(totals) <= rev(cumsum(totals[1] / n / n:1)), TRUE))[1]
cat("Zones by the broken stick:", zones, "\\n")"""


def merged(tree: "Tree", k: int, height: float) -> str:
    """Nothing, for a learner's own rule."""
    method = tree._made_by
    if method.hclust and not tree.tied.any():
        power = "^2" if method.squared else ""
        return f'groups <- cutree(hclust(d{power}, "{method.hclust}"), k = {k})'
    return _written_out(tree, k, "row(open) <= col(open)") if method.r else ""


def zoned(tree: "Tree", k: int, height: float) -> str:
    return _written_out(tree, k, "row(open) != col(open) + 1") + "\n" + BROKEN_STICK


def _written_out(tree: "Tree", k: int, barred: str) -> str:
    power = "^2" if tree._made_by.squared else ""
    return MERGING.substitute(
        title=tree.title, power=power, k=k, barred=barred, rule=tree._made_by.r
    )


def divided(tree: "Tree", k: int, height: float) -> str:
    # diana's merge table is rebuilt from the heights, so it loses the order of level splits.
    if tree.tied.any() or not np.diff(tree.heights).all():
        return SPLITTING.substitute(k=k)
    return f"groups <- cutree(as.hclust(cluster::diana(d)), k = {k})"


def by_density(tree: "Tree", k: int, height: float) -> str:
    return CORE_POINTS.substitute(radius=repr(float(height)), neighbours=tree._made_by.neighbours)
