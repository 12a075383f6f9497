"""Cluster analysis with every step on show. Start with `explore(datasets.trilobites())`."""

from lazy_loader import attach_stub

# The public names are listed in __init__.pyi, and each loads on first use.
# A learner may have many kernels open, and should wait for none.
__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
