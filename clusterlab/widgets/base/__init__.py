"""The base classes of the widgets: each holds a state, and connects it to a notebook."""
