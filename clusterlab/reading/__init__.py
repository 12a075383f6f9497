"""Learners' files: bytes, then cells, then a table."""
