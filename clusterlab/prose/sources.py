"""The works that a methods paragraph cites."""

from collections.abc import Iterable
from typing import NamedTuple


class Work(NamedTuple):
    citation: str  # as it stands in a sentence
    reference: str


# fmt: off
SOURCES = {
    "anderson": Work("Anderson 2001",
        "Anderson, M. J. (2001). A new method for non-parametric multivariate analysis of variance. "
        "Austral Ecology 26, 32–46."),
    "anderson_spread": Work("Anderson 2006",
        "Anderson, M. J. (2006). Distance-based tests for homogeneity of multivariate dispersions. "
        "Biometrics 62, 245–253."),
    "bennett": Work("Bennett 1996",
        "Bennett, K. D. (1996). Determination of the number of zones in a biostratigraphical "
        "sequence. New Phytologist 132, 155–170."),
    "dempster": Work("Dempster et al. 1977",
        "Dempster, A. P., Laird, N. M. and Rubin, D. B. (1977). Maximum likelihood from incomplete "
        "data via the EM algorithm. Journal of the Royal Statistical Society B 39, 1–38."),
    "dufrene": Work("Dufrêne and Legendre 1997",
        "Dufrêne, M. and Legendre, P. (1997). Species assemblages and indicator species: the need "
        "for a flexible asymmetrical approach. Ecological Monographs 67, 345–366."),
    "ester": Work("Ester et al. 1996",
        "Ester, M., Kriegel, H.-P., Sander, J. and Xu, X. (1996). A density-based algorithm for "
        "discovering clusters in large spatial databases with noise. Proceedings of KDD-96, 226–231."),
    "gower": Work("Gower 1971",
        "Gower, J. C. (1971). A general coefficient of similarity and some of its properties. "
        "Biometrics 27, 857–874."),
    "grimm": Work("Grimm 1987",
        "Grimm, E. C. (1987). CONISS: a FORTRAN 77 program for stratigraphically constrained cluster "
        "analysis by the method of incremental sum of squares. Computers & Geosciences 13, 13–35."),
    "hennig": Work("Hennig 2007",
        "Hennig, C. (2007). Cluster-wise assessment of cluster stability. "
        "Computational Statistics and Data Analysis 52, 258–271."),
    "kaufman": Work("Kaufman and Rousseeuw 1990",
        "Kaufman, L. and Rousseeuw, P. J. (1990). Finding Groups in Data. Wiley."),
    "legendre": Work("Legendre and Gallagher 2001",
        "Legendre, P. and Gallagher, E. D. (2001). Ecologically meaningful transformations for "
        "ordination of species data. Oecologia 129, 271–280."),
    "lloyd": Work("Lloyd 1982",
        "Lloyd, S. P. (1982). Least squares quantization in PCM. "
        "IEEE Transactions on Information Theory 28, 128–137."),
    "rousseeuw": Work("Rousseeuw 1987",
        "Rousseeuw, P. J. (1987). Silhouettes: a graphical aid to the interpretation and validation "
        "of cluster analysis. Journal of Computational and Applied Mathematics 20, 53–65."),
    "sneath": Work("Sneath and Sokal 1973",
        "Sneath, P. H. A. and Sokal, R. R. (1973). Numerical Taxonomy. Freeman."),
    "ward": Work("Ward 1963",
        "Ward, J. H. (1963). Hierarchical grouping to optimize an objective function. "
        "Journal of the American Statistical Association 58, 236–244."),
}
# fmt: on


class Citing:
    """It remembers what has been cited, so that the references are those and no others."""

    def __init__(self) -> None:
        self._cited: set[Work] = set()

    def __call__(self, sentence: str, keys: Iterable[str]) -> str:
        """With the citations before its full stop."""
        works = [SOURCES[key] for key in keys]
        if not works:
            return sentence
        self._cited.update(works)
        return f"{sentence.removesuffix('.')} ({'; '.join(work.citation for work in works)})."

    @property
    def references(self) -> list[str]:
        return sorted(work.reference for work in self._cited)
