"""An exported figure has no controls beside it, so it must say what the screen says."""

import pytest
from matplotlib.text import Text

import clusterlab as cl
from clusterlab.partitions.methods import PARTITIONS
from clusterlab.plots.layouts.printing import PAPERS
from clusterlab.report.analysis import Analysis
from clusterlab.report.answer import Answer
from clusterlab.report.figures import map_figure, tree_figure
from clusterlab.trees.cuts import cut_into
from tests.plots.test_heat_maps import labels_of, overlapping
from tests.report.test_report import analysis_of

CORE, MEADOWS = cl.datasets.pollen_core(), cl.datasets.meadows()
COUNTS = MEADOWS.drop(columns="grazing")
ZONING = cl.coniss(CORE, metric="hellinger")


def words_of(figure):
    texts = [text.get_text() for text in figure.findobj(Text) if text.get_visible()]
    return " ".join(" ".join(texts).split())


@pytest.mark.parametrize("lie", ["upright", "sideways"])
@pytest.mark.parametrize("paper", ["column", "page"])
def test_the_strip_of_known_groups_has_a_title(lie, paper):
    analysis = analysis_of(COUNTS, cl.linkage(COUNTS), 3, MEADOWS.grazing)
    figure = tree_figure(analysis, PAPERS[paper], lie)
    figure.draw_without_rendering()
    assert "Known groups: grazing" in words_of(figure)
    assert overlapping(figure.axes[0].texts) == []


@pytest.mark.parametrize("paper", ["column", "page", "slide"])
def test_the_pollen_diagrams_tree_has_a_scale_that_can_be_read(paper):
    figure = tree_figure(analysis_of(CORE, ZONING, 4), PAPERS[paper], diagram=True)
    figure.draw_without_rendering()
    (ax,) = figure.axes
    scale = [label for label in ax.get_xticklabels() if label in labels_of(ax)]
    heights = [label for label in scale if label.get_position()[0] >= 0]
    assert len(heights) >= 2
    assert [float(label.get_text()) for label in heights] == pytest.approx(
        [label.get_position()[0] for label in heights]
    )
    (title,) = (text for text in ax.texts if "squares" in text.get_text())
    assert overlapping([*scale, title, ax.xaxis.label]) == []


@pytest.mark.parametrize(
    "draw",
    [
        lambda analysis: tree_figure(analysis, PAPERS["page"], diagram=True),
        lambda analysis: tree_figure(analysis, PAPERS["page"]),
        lambda analysis: map_figure(analysis, PAPERS["page"], arrows=False),
    ],
)
def test_a_figure_says_when_its_clusters_are_from_k_means(draw):
    clusters = cl.partition(CORE, "kmeans", 4, metric="hellinger")
    answer = Answer(cut_into(ZONING._tree, 4), "", clusters, PARTITIONS["kmeans"])
    assert "method is k-means" in words_of(draw(Analysis("t", CORE, answer)))
    assert "method is" not in words_of(draw(analysis_of(CORE, ZONING, 4)))
