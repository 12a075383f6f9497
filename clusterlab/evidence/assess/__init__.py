"""`assess`: does a table have separate clusters, and how many?

The test is our own. It joins published ideas, and `docs/verdict.md` gives its measured error rates.
It claims clusters only if both of these hold:

1. The density has two or more modes with a valley between them (`valleys`).
   Clusters as the modes of a density are from Hartigan (1975).
2. The table is more clustered than reference data sets that are like it but have one mode
   (`null_models`, `monte_carlo`). Comparing sums of squares with those of reference data sets is
   the idea of the gap statistic (Tibshirani, Walther and Hastie 2001).

The steps, in order:

    columns       leave out the columns that do not vary
    row_order     sort the rows and columns, so that their order cannot matter
    outliers      set aside the observations that are far from all others
    ties          jitter tied values, so that rounding makes no valley
    examination   apply conditions 1 and 2 under one scaling
    nesting       examine each cluster again, on its own
    artefacts     check that no single column, and no repeated rows, made the clusters
    stability     see which clusters remain after a change of linkage, scaling or sample

`assessment` runs them, `evidence` holds what they found, and `wording` puts that in words. `verdict`
has the public function and its result. `zones` is a separate test, for rows that are in order.
"""
