from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import clusterlab as cl
from clusterlab.plots.drawing import style
from clusterlab.plots.drawing.figures import render

NAMES = ["<b>x</b>", "=1+1", r"$\nope$", "a & b", "_hidden"]
AWKWARD = pd.DataFrame({"$x$": [0, 1, 3, 7, 20], "y": [1, 0, 2, 1, 5]}, NAMES)


def texts(figure):
    return {element.text for element in ElementTree.fromstring(render(figure, "svg")).iter()}


def test_the_dendrogram_has_its_heights_line_and_axis():
    tree = cl.linkage(cl.datasets.five_trilobites())
    ax = tree.plot(height=20).axes[0]
    assert [fork[1, 1] for fork in ax.collections[0].get_segments()] == list(tree.heights)
    assert list(ax.lines[0].get_ydata()) == [20, 20]
    assert [text.get_text() for text in ax.texts] == ["1", "2", "3"]
    assert ax.get_ylabel() == "Height (Euclidean distance, mm)"


def test_plotting_on_given_axes():
    ax = Figure().add_subplot()
    assert cl.linkage(AWKWARD).plot(k=2, ax=ax) is ax.figure
    assert texts(ax.figure) >= set(NAMES)


@pytest.mark.parametrize("widget", [cl.explore, cl.step_through, cl.measure, cl.show_distortion])
def test_names_stay_text(widget):
    assert texts(widget(AWKWARD).figure()) >= set(NAMES)


def test_a_saved_figure_has_the_line_where_it_was_dragged():
    w = cl.explore(cl.datasets.penguins(), known="species")
    w.operate("move_line", 1, 1e4)
    assert w.status in texts(w.figure())
    assert list(w.figure().axes[0].lines[0].get_ydata()) == [1e4, 1e4]


@pytest.mark.parametrize("table", [[1, 1], [0, 0, 0, 9, 9, 9], np.arange(400) ** 1.5])
def test_odd_trees_draw(table):
    assert render(cl.linkage(table).plot(k=2), "png", dpi=40).startswith(b"\x89PNG")


def test_a_name_that_no_font_has_is_never_drawn_as_boxes(monkeypatch):
    monkeypatch.setattr(style, "family_with", lambda character: None)
    figure = cl.linkage(pd.Series([0, 1], ["三葉虫", "b"])).plot()
    assert "三葉虫" in texts(figure)
    with pytest.raises(cl.InputError, match="Save as SVG"):
        render(figure, "png")


def test_control_and_direction_characters_leave_a_valid_svg():
    table = AWKWARD.set_axis(["a\x01b", "c\u202ed", "e\x00", "f\x0bg", "h"]).rename(
        columns={"y": "y\x02"}
    )
    for figure in (
        cl.linkage(table).plot(),
        cl.heat_map(table).figure(),
        cl.measure(table).figure(),
    ):
        assert {"a�b", "c�d"} <= texts(figure)


def test_a_long_name_takes_no_room_from_the_tree():
    inches = []
    for name in ("e", "Pseudogygites latimarginatus, Whitby Formation 12b"):
        figure = cl.linkage(AWKWARD.rename({"a & b": name})).plot(k=2)
        figure.draw_without_rendering()
        inches.append(figure.axes[0].bbox.height / figure.dpi)
    assert inches[1] > 0.7 * inches[0]


def test_flags_do_not_overlap():
    figure = cl.bootstrap(cl.datasets.noise(30, 3), k=3).plot()
    figure.draw_without_rendering()
    flags = [text for text in figure.axes[0].texts if text.get_label() == "flag"]
    boxes = [text.get_window_extent() for text in flags]
    assert boxes
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_ties_are_marked_by_symbols_with_a_key():
    tree = cl.linkage(np.arange(30) // 2, "single")
    [ax] = tree.plot().axes
    assert (len(ax.lines), len(ax.texts)) == (tree.tied.sum(), 0)
    assert [text.get_text() for text in ax.artists[0].get_texts()] == ["tie"]


def test_a_colour_means_the_same_on_the_tree_and_on_the_map():
    meadows = cl.datasets.meadows()
    d = cl.distances(meadows.drop(columns="grazing"), "bray_curtis", transform="sqrt")
    tree = cl.linkage(d)
    figures = [
        tree.plot(k=3, known=meadows.grazing),
        cl.pcoa(d).plot(tree.cut(k=3), known=meadows.grazing, arrows=True, size=(5, 4.5)),
    ]
    on_tree, on_map = (
        {
            text.get_text(): text.get_bbox_patch().get_edgecolor()
            for text in each.axes[0].texts
            if text.get_text().isdigit()
        }
        for each in figures
    )
    assert (on_tree, len(set(on_tree.values()))) == (on_map, 3)

    ax = figures[1].axes[0]
    points = ax.transData.transform(np.vstack([each.get_offsets() for each in ax.collections]))
    names = [text for text in ax.texts if text.get_text() in meadows]
    assert [name.get_window_extent().count_contains(points) for name in names] == [0] * 8
