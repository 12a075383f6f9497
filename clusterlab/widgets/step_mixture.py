"""A Gaussian mixture, step by step. It is the k-means widget, opened on another criterion."""

from clusterlab.docstrings import with_shared_help
from clusterlab.tables.types import Table
from clusterlab.widgets.step_kmeans import KMeansStepperWidget, step_kmeans


@with_shared_help
def step_mixture(
    table: str | Table = "overlapping",
    k: int = 2,
    *,
    start: str | Table = "k-means++",
    seed: int = 0,
    standardize: bool = False,
    transform: str | None = None,
    step: int = 0,
) -> KMeansStepperWidget:
    """Watch a Gaussian mixture being fitted, one step at a time.

    Lesson 08 teaches it.

    Parameters
    ----------
    table : table or str
        Your own; a name from `datasets.simulated`; or "empty", to draw the points yourself.
    k : int
        The number of clusters, from 1 to 10.
    start : str or list
        "k-means++", "specimens" or "random"; or k observations' names, or k centroids.
    $seed
    $standardize
    $transform
    step : int
        The step to show at first, or -1 for the last.

    Returns
    -------
    KMeansStepperWidget
        Its `.fit` is the whole run, and its `.groups` those of the step on screen.

    See Also
    --------
    mixture : Fits a Gaussian mixture.
    step_kmeans : Shows k-means one step at a time.

    References
    ----------
    $cite_dempster

    Examples
    --------
    >>> cl.step_mixture("overlapping", step=-1).fit.probabilities.shape[1]
    2
    """
    return step_kmeans(
        table, k, "mixture", start, seed, standardize=standardize, transform=transform, step=step
    )
