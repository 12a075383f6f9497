"""Panels drawn with matplotlib."""
