import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from scripts.calibrate import right_zones
from scripts.simulations import CORES

CORE = cl.datasets.pollen_core()
OAK = np.linspace(10, 90, 24)
SMOOTH = pd.DataFrame({"oak": OAK, "grass": 100 - OAK}, pd.Index(range(10, 250, 10), name="depth"))


def verdict(core):
    return cl.assess(core, metric="hellinger", in_order=True)


def test_the_bundled_core_has_the_zones_that_it_was_made_with():
    zones = verdict(CORE)
    assert zones.groups.tolist() == np.repeat([1, 2, 3, 4], [7, 5, 6, 6]).tolist()
    assert zones.borders[0] == ("70 cm", "80 cm")
    assert (zones.outliers, zones.doubtful, len(zones.stability)) == ((), (), 4)


def test_a_jump_by_hand():
    # Steps of 1 but for one of 9. The dot product there is 9 * 9, and the usual change is 1.
    zones = cl.assess([0, 1, 0, 1, 0, 1, 10, 9, 10, 9, 10, 9], in_order=True)
    assert (zones._tops.tolist(), zones.jumps[6]) == ([6], pytest.approx(9))


@pytest.mark.parametrize(
    ("core", "kind", "words"),
    [
        (CORE, "groups", "4 zones, with abrupt borders"),
        (SMOOTH, "gradient", "is gradual"),
        (CORE.iloc[np.arange(24).reshape(4, 6).T.ravel()], "none", "No change"),
        (np.ones((12, 3)), "none", "No change"),
        (CORE[:4], "too_few", "too few levels"),
    ],
)
def test_each_answer_has_words_and_a_figure(core, kind, words):
    zones = verdict(core)
    assert (zones.kind, words in str(zones)) == (kind, True)
    assert zones.plot().axes


def test_one_odd_level_is_no_zone():
    core = SMOOTH.copy()
    core.iloc[5] = [100, 0]
    assert not verdict(core).has_groups


@pytest.mark.parametrize("kind", CORES)
def test_a_small_calibration(kind):
    assert right_zones(kind, 40, 10) >= 0.8


def test_the_workbench_does_not_take_slices_for_zones():
    bench = cl.workbench(SMOOTH.assign(pine=0).to_csv())
    bench.view = "verdict"
    assert bench.status == "The change down the core is gradual."
    assert "not a set of supported zones" in bench.scene.feedback


@pytest.mark.parametrize("work", [cl.stratigraphy, lambda core: cl.assess(core, in_order=True)])
def test_the_advice_for_a_long_core_keeps_its_order(work):
    with pytest.raises(cl.InputError, match=r"such as table\.iloc\[::2\]"):
        work(np.random.default_rng(0).random((2001, 3)))
