"""Bundled datasets, and reading learners' files."""
