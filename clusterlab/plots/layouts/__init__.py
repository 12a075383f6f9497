"""Results laid out as panels."""
