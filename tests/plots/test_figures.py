from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import clusterlab as cl
from clusterlab.plots.drawing import fonts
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
    assert ax.get_ylabel() == "Height (mm)"


def test_plotting_on_given_axes():
    ax = Figure().add_subplot()
    assert cl.linkage(AWKWARD).plot(k=2, ax=ax) is ax.figure
    assert texts(ax.figure) >= set(NAMES)


@pytest.mark.parametrize("widget", [cl.explore, cl.step_through, cl.measure, cl.show_distortion])
def test_names_stay_text(widget):
    assert texts(widget(AWKWARD).figure()) >= set(NAMES)


def test_a_saved_figure_has_the_line_where_it_was_dragged():
    w = cl.explore(cl.datasets.penguins(), known="species")
    w.operate("move_line", 1, 1e4, 1)
    assert w.status in texts(w.figure())
    assert list(w.figure().axes[0].lines[0].get_ydata()) == [1e4, 1e4]


@pytest.mark.parametrize("table", [[1, 1], [0, 0, 0, 9, 9, 9], np.arange(400) ** 1.5])
def test_odd_trees_draw(table):
    assert render(cl.linkage(table).plot(k=2), "png", dpi=40).startswith(b"\x89PNG")


def test_a_name_that_no_font_has_is_never_drawn_as_boxes(monkeypatch):
    monkeypatch.setattr(fonts, "family_with", lambda character: None)
    figure = cl.linkage(pd.Series([0, 1], ["三葉虫", "b"])).plot()
    assert "三葉虫" in texts(figure)
    with pytest.raises(cl.InputError, match="Save as SVG"):
        render(figure, "png")
