"""Groups with no tree: k-means and Gaussian mixtures."""
