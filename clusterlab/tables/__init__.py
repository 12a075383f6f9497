"""From a table of specimens to the distances between them."""
