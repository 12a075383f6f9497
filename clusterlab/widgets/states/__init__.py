"""States that several widgets build on: a table, its tree, a pair of specimens, a canvas."""
