"""Results put into words. Nothing here computes a result, and nothing reads a sentence back."""
