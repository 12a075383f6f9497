"""Whether clusters deserve belief."""

# Of verdict, in the order in which they are offered as answers.
KINDS = ("groups", "gradient", "unclear", "none", "too_few")
