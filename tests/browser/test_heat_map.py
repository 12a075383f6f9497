"""A heat map on screen: high is warm, and no two labels overlap."""

import pytest

COLOUR_AT = """(canvas, across) => {
    const at = [Math.round(across * canvas.width), Math.round(20 * devicePixelRatio)];
    return [...canvas.getContext("2d").getImageData(...at, 1, 1).data];
}"""
OVERLAPS = """(texts) => {
    const boxes = texts.map((text) => [text.textContent, text.getBoundingClientRect()]);
    const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
    return boxes.flatMap(([first, a], i) => boxes.slice(i + 1)
        .filter(([, b]) => shared(a, b, "left", "right") > 1 && shared(a, b, "top", "bottom") > 1)
        .map(([second]) => [first, second]));
}"""


def test_high_is_warm_and_low_is_cool(lab):
    widget = lab.show("cl.heat_map(pd.DataFrame({'x': [-9.5, -9, 9, 9.5]}), k=2)")
    canvas = widget.locator("[data-panel=heat] canvas")
    low, high = (canvas.evaluate(COLOUR_AT, across) for across in (0.35, 0.8))
    assert (low[2] > low[0], high[0] > high[2]) == (True, True)


@pytest.mark.parametrize(("k", "fewest_named"), [(4, 4), (40, 8)])
def test_crowded_labels_are_thinned(lab, k, fewest_named):
    table = "pd.DataFrame(np.random.default_rng(0).normal(scale=1e-5, size=(60, 36)))"
    widget = lab.show(f"cl.heat_map({table}, 'ward', k={k})")
    texts = widget.locator("[data-panel=means] svg text:not(:empty)")
    texts.first.wait_for()
    upright = widget.locator("[data-panel=means] svg text:not(:empty, [transform*='-45'])")
    assert upright.evaluate_all(OVERLAPS) == []  # a slanted name's box is mostly empty
    assert (
        widget.locator("[data-panel=means] svg text[transform]:not(:empty)").count() >= fewest_named
    )
