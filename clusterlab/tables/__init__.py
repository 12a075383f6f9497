"""From a table of observations to the distances between them."""
