"""Clusters with no tree: k-means, k-medoids and Gaussian mixtures."""
