"""Hierarchies: building them, cutting them, and handing them to other programs."""
