"""The works that the help and a methods paragraph cite."""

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
    "arthur": Work("Arthur and Vassilvitskii 2007",
        "Arthur, D. and Vassilvitskii, S. (2007). k-means++: the advantages of careful seeding. "
        "ACM-SIAM Symposium on Discrete Algorithms."),
    "bennett": Work("Bennett 1996",
        "Bennett, K. D. (1996). Determination of the number of zones in a biostratigraphical "
        "sequence. New Phytologist 132, 155–170."),
    "buja": Work("Buja et al. 2009",
        "Buja, A., Cook, D., Hofmann, H., Lawrence, M., Lee, E.-K., Swayne, D. F. and Wickham, H. "
        "(2009). Statistical inference for exploratory data analysis and model diagnostics. "
        "Philosophical Transactions of the Royal Society A 367, 4361–4383."),
    "calinski": Work("Caliński and Harabasz 1974",
        "Caliński, T. and Harabasz, J. (1974). A dendrite method for cluster analysis. "
        "Communications in Statistics 3, 1–27."),
    "campello": Work("Campello et al. 2013",
        "Campello, R. J., Moulavi, D. and Sander, J. (2013). Density-based clustering based on "
        "hierarchical density estimates. doi:10.1007/978-3-642-37456-2_14."),
    "dempster": Work("Dempster et al. 1977",
        "Dempster, A. P., Laird, N. M. and Rubin, D. B. (1977). Maximum likelihood from incomplete "
        "data via the EM algorithm. Journal of the Royal Statistical Society B 39, 1–38."),
    "dufrene": Work("Dufrêne and Legendre 1997",
        "Dufrêne, M. and Legendre, P. (1997). Species assemblages and indicator species: the need "
        "for a flexible asymmetrical approach. Ecological Monographs 67, 345–366."),
    "dunn": Work("Dunn 1974",
        "Dunn, J. C. (1974). Well-separated clusters and optimal fuzzy partitions. "
        "Journal of Cybernetics 4, 95–104."),
    "ester": Work("Ester et al. 1996",
        "Ester, M., Kriegel, H.-P., Sander, J. and Xu, X. (1996). A density-based algorithm for "
        "discovering clusters in large spatial databases with noise. Proceedings of KDD-96, 226–231."),
    "felsenstein": Work("Felsenstein 1985",
        "Felsenstein, J. (1985). Confidence limits on phylogenies: an approach using the "
        "bootstrap. Evolution 39, 783–791."),
    "gower": Work("Gower 1971",
        "Gower, J. C. (1971). A general coefficient of similarity and some of its properties. "
        "Biometrics 27, 857–874."),
    "gower_pcoa": Work("Gower 1966",
        "Gower, J. C. (1966). Some distance properties of latent root and vector methods used in "
        "multivariate analysis. Biometrika 53, 325–338."),
    "grimm": Work("Grimm 1987",
        "Grimm, E. C. (1987). CONISS: a FORTRAN 77 program for stratigraphically constrained cluster "
        "analysis by the method of incremental sum of squares. Computers & Geosciences 13, 13–35."),
    "hartigan": Work("Hartigan 1975", "Hartigan, J. A. (1975). Clustering Algorithms. Wiley."),
    "hennig": Work("Hennig 2007",
        "Hennig, C. (2007). Cluster-wise assessment of cluster stability. "
        "Computational Statistics and Data Analysis 52, 258–271."),
    "hubert": Work("Hubert and Arabie 1985",
        "Hubert, L. and Arabie, P. (1985). Comparing partitions. "
        "Journal of Classification 2, 193–218."),
    "kaufman": Work("Kaufman and Rousseeuw 1990",
        "Kaufman, L. and Rousseeuw, P. J. (1990). Finding Groups in Data. Wiley."),
    "lance": Work("Lance and Williams 1967",
        "Lance, G. N. and Williams, W. T. (1967). A general theory of classificatory sorting "
        "strategies. 1. Hierarchical systems. The Computer Journal 9, 373–380."),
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
    "sokal": Work("Sokal and Rohlf 1962",
        "Sokal, R. R. and Rohlf, F. J. (1962). The comparison of dendrograms by objective methods. "
        "Taxon 11, 33–40."),
    "tibshirani": Work("Tibshirani et al. 2001",
        "Tibshirani, R., Walther, G. and Hastie, T. (2001). Estimating the number of clusters in a "
        "data set via the gap statistic. Journal of the Royal Statistical Society B 63, 411–423."),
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
