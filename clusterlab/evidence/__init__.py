"""Whether clusters deserve belief."""

# The kinds of verdict, in the order in which they are offered as answers.
KINDS = ("groups", "gradient", "unclear", "none", "too_few")
