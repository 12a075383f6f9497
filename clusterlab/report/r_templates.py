"""The R for methods that base R lacks, or whose ties it settles in another way."""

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


R_STICK = """
# The broken stick, as in rioja's bstick.
m <- as.matrix(d)^2
zones <- seq_len(nrow(m))
totals <- 0
squares <- function(rows) sum(m[rows, rows]) / (2 * sum(rows))
while (length(live <- unique(zones)) > 1) {
  rises <- sapply(seq_along(live)[-1], function(i) {
    squares(zones %in% live[i - 1:0]) - squares(zones == live[i - 1]) - squares(zones == live[i])
  })
  zones[zones == live[which.min(rises) + 1]] <- live[which.min(rises)]
  totals <- c(totals[1] + min(rises), totals)
}
n <- length(totals) - 1
zones <- which(c(-diff(totals) <= rev(cumsum(totals[1] / n / n:1)), TRUE))[1]
cat("Zones:", zones, "\\n")"""
R_INDICATORS = """
# Dufrene and Legendre's indicator values.
size <- as.vector(table(groups))
means <- rowsum(raw, groups) / size
indicators <- t(t(means) / pmax(colSums(means), 1e-300)) * rowsum(1 * (raw > 0), groups) / size
print(round(t(indicators), 2))"""
R_PREDICT = """
# New specimens take the group of their nearest specimen.
place <- function(new) {{
  x <- rbind(raw, as.matrix(new[colnames(raw)]))
  old <- seq_len(nrow(raw))
{scaling}  apart <- as.matrix({metric})[-old, old, drop = FALSE]
  unname(groups[apply(apart, 1, which.min)])
}}"""
