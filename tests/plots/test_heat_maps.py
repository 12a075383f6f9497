"""A heat map in print: high is warm, and no two labels overlap."""

import itertools

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab.report.figures import heat_figure
from tests.report.test_report import analysis_of

CROWDED = pd.DataFrame(
    np.random.default_rng(0).normal(scale=1000, size=(60, 36)),
    [f"MW{row}" for row in range(60)],
    [f"Variable gy{column}" for column in range(36)],
)


def labels_of(ax):
    everything = [*ax.get_xticklabels(), *ax.get_yticklabels(), *ax.texts]
    return [text for text in everything if text.get_text() and text.get_visible()]


def overlapping(texts):
    boxes = [(text.get_text(), text.get_window_extent()) for text in texts]
    return [
        (a, b) for (a, one), (b, other) in itertools.combinations(boxes, 2) if one.overlaps(other)
    ]


def in_report(table, k, **options):
    return heat_figure(analysis_of(table, cl.linkage(table, "ward", **options), k), 6.7)


def test_high_is_warm_and_low_is_cool():
    (ax,) = in_report(pd.DataFrame({"x": [-9.5, -9, 9, 9.5]}), 2).axes
    (image,) = ax.images
    colours = image.to_rgba(image.get_array())[0]
    red_over_blue = (colours[:, 0] > colours[:, 2]).tolist()
    assert red_over_blue == [False, False, True, True]


@pytest.mark.parametrize(
    "draw",
    [
        lambda: in_report(CROWDED, 30),
        lambda: in_report(CROWDED[:20], 3),
        lambda: cl.heat_map(CROWDED[:40], "ward", k=10).figure((7, 5)),
    ],
)
def test_crowded_labels_are_thinned(draw):
    figure = draw()
    figure.draw_without_rendering()
    for ax in (ax for ax in figure.axes if ax.images):
        assert len(ax.get_yticklabels()) >= 9
        assert overlapping(labels_of(ax)) == []


def test_a_thinned_name_stands_under_its_own_column():
    table = CROWDED.iloc[:, :1]
    (ax,) = in_report(pd.concat([table, table.add_suffix("b", axis=0) + 1]), 3).axes
    values = pd.concat([table, table.add_suffix("b", axis=0) + 1]).iloc[:, 0]
    scores = (values - values.mean()) / values.std()
    names = [label.get_text() for label in ax.get_xticklabels()]
    assert 20 <= len(names) <= 60
    drawn = ax.images[0].get_array()[0, ax.get_xticks()]
    assert drawn.tolist() == pytest.approx(scores[names].tolist())


def test_the_colour_bar_of_presences_names_each_end_once():
    present = (cl.datasets.meadows().drop(columns="grazing") > 0).astype(int)
    key = cl.heat_map(present, metric="jaccard", k=2).scene.picture.panels["heat"].key
    assert [words for _, words in key] == ["0", "1"]


def test_wide_names_under_a_tree_are_turned():
    meadows = cl.datasets.meadows().drop(columns="grazing")
    figure = cl.linkage(meadows).plot(size=(6.7, 3))
    figure.draw_without_rendering()
    names = figure.axes[0].get_xticklabels()
    assert (len(names), overlapping(names)) == (24, [])
