"""Whether clusters deserve belief."""

# Of verdict, from the most telling to the least.
KINDS = ("groups", "gradient", "unclear", "none", "too_few")
