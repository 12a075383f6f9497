"""Widgets that work with no Python: their scenes are recorded, and a page plays them back."""
