"""Exports at the size at which they will be printed."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

import clusterlab as cl
from clusterlab.plots.layouts.printing import PAPERS, names_fit, omitted_names_note
from clusterlab.report.figures import map_figure, tree_figure
from tests.report.test_report import analysis_of

pytestmark = pytest.mark.usefixtures("remembered_monte_carlo")


def sites(n):
    table = cl.datasets.noise(n, 5).set_axis([f"Site {i} upper" for i in range(n)])
    known = pd.Series(np.resize(["limestone", "granite", "peat"], n), table.index, name="bedrock")
    return analysis_of(table, cl.linkage(table, "ward", standardize=True), 4, known)


def lettering(figure):
    """Tick labels beyond an axis's ends exist, but are not drawn."""
    figure.draw_without_rendering()
    unseen = []
    for axis in (axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)):
        low, high = sorted(axis.get_view_interval())
        unseen += [
            tick.label1 for tick in axis.majorTicks if not low <= (tick.get_loc() or 0) <= high
        ]
    return [
        text
        for text in figure.findobj(Text)
        if text.get_visible() and text.get_text().strip() and text not in unseen
    ]


def check_whole(figure):
    texts = lettering(figure)
    assert min(text.get_fontsize() for text in texts) >= 7
    frame = figure.bbox.padded(1)
    corners = [
        (text.get_text(), corner) for text in texts for corner in text.get_window_extent().corners()
    ]
    assert {words for words, corner in corners if not frame.contains(*corner)} == set()
    return {text.get_text() for text in texts}


@pytest.mark.parametrize("paper", ["column", "page", "slide"])
@pytest.mark.parametrize("n", [20, 100, 500])
def test_a_tree_fits_its_paper_and_has_every_name_or_says_why_not(n, paper):
    analysis, paper = sites(n), PAPERS[paper]
    names, figure = list(analysis.groups.index), tree_figure(analysis, paper)
    assert figure.get_figwidth() == pytest.approx(paper.width)
    assert figure.get_figheight() <= paper.height
    words = check_whole(figure)
    assert (set(names) <= words) == names_fit(names, paper, "auto")
    assert (set(names) <= words) != any(
        "too many to name" in each.replace("\n", " ") for each in words
    )


def test_97_sites_are_named_on_a_page_and_500_are_offered_room():
    assert names_fit(list(sites(97).groups.index), PAPERS["page"], "auto")
    assert (
        "on its side"
        in omitted_names_note(list(sites(97).groups.index), PAPERS["page"], "upright")[0]
    )
    assert (
        "as long as needed"
        in omitted_names_note(list(sites(500).groups.index), PAPERS["page"], "auto")[0]
    )


@pytest.mark.parametrize("paper", ["column", "page"])
def test_a_map_has_the_clusters_in_colour_and_a_titled_legend_of_shapes(paper):
    figure = map_figure(sites(60), PAPERS[paper], arrows=True)
    assert check_whole(figure) >= {"bedrock", "peat", "1", "4"}
    assert (
        len({tuple(c) for each in figure.axes[0].collections for c in each.get_facecolors()}) == 4
    )


def test_an_arrow_points_the_way_that_its_variable_rises():
    table = cl.datasets.penguins().iloc[:, 1:]
    result = cl.pcoa(cl.distances(table, standardize=True))
    arrows = [text for text in result.plot(arrows=True).axes[0].texts if text.get_text() in table]
    assert len(arrows) == 4
    for arrow in arrows:
        along = result.coordinates.iloc[:, :2] @ arrow.xy
        assert along.corr(table[arrow.get_text()]) > 0.9


def test_titles_are_whole_at_8_cm_and_a_saved_picture_has_names():
    table = cl.datasets.penguins().iloc[::5, 1:]
    check_whole(cl.pcoa(cl.distances(table, "sqeuclidean")).plot(size=(3.15, 2.6)))
    check_whole(cl.explore(table).figure((3.15, 6)))
    assert check_whole(cl.explore(table).figure()) >= set(table.index)


def test_percentages_that_fall_short_of_100_get_a_scale_and_a_note():
    core = cl.datasets.pollen_core()
    diagram = cl.stratigraphy(core.div(core.sum(axis=1), axis=0) * 94)
    assert "add up to 94" in diagram.scene.explanation[-1]
    assert any("a tick every 10" in words for words in check_whole(diagram.figure()))
