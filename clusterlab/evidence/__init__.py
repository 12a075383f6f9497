"""Whether groups deserve belief."""
