"""What every result has in common."""


class Result:
    """A result is immutable. Its public names are those that its docstring lists.

    A name with a leading underscore is for the rest of this package, and may change.
    """
