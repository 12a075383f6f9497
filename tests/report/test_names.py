"""The names that a user gives to clusters."""

import io
from base64 import b64decode
from re import findall

import pandas as pd
import pytest

import clusterlab as cl
from tests.report.test_account import report_text, said
from tests.report.test_report import analysed
from tests.widgets.test_workbench import PENGUINS, download

pytestmark = pytest.mark.usefixtures("remembered_monte_carlo")

NAMES = {1: "<b>Small</b> $a$", 3: "=Large"}


@pytest.fixture
def bench():
    bench = cl.workbench(PENGUINS.to_csv())
    bench.set(method="ward", k=3)
    for number, name in NAMES.items():
        bench.operate(f"name_of_cluster_{number}", name)
    return bench


def test_names_reach_the_screen_and_every_export(bench, tmp_path):
    assert bench.scene.picture.grouping.names == [NAMES[1], "", NAMES[3]]
    assert "Cluster 3 “=Large” (" in " ".join(said(bench))

    saved = pd.read_csv(io.BytesIO(download(bench, "csv")), keep_default_na=False)
    written = dict(zip(saved.group, saved.cluster_name, strict=True))
    assert written == {1: NAMES[1], 2: "", 3: "'=Large"}

    page = download(bench, "html")
    assert (b"<b>Small" in page, NAMES[1] in report_text(page)) == (False, True)
    figures = [b64decode(each) for each in findall(rb'svg\+xml;base64,([^"]+)', page)]
    figures += [download(bench, "svg"), download(bench, "map.svg")]
    assert sum(b"1: &lt;b&gt;Small&lt;/b&gt; $a$" in each for each in figures) == 5

    bench.save(tmp_path / "x.clusterlab")
    assert cl.workbench(tmp_path / "x.clusterlab").cluster_names == NAMES


def test_a_name_stays_with_its_observations(bench):
    last = bench.groups.iloc[-1]
    members = set(bench.groups.index[bench.groups == last])
    bench.cluster_names = names = {last: "Last"}
    bench.k = 1
    assert bench.cluster_names == {}
    bench.k = 3
    assert bench.cluster_names == names
    bench.operate("row", 2, False)
    bench.set(groups_from="kmeans")
    [(number, name)] = bench.cluster_names.items()
    now = set(bench.groups.index[bench.groups == number])
    assert (name, len(members & now) / len(members | now) >= 0.75) == ("Last", True)


def test_a_name_follows_its_cluster_to_another_number():
    bench = cl.workbench(pd.DataFrame({"x": [0, 1, 2.5, 10, 11, 12.5, 50, 51, 52.5]}))
    bench.set(k=3, cluster_names={1: "Low", 3: "High"})
    bench.k = 2
    assert bench.cluster_names == {2: "High"}


def test_names_can_be_replaced_and_bad_ones_are_refused(bench):
    bench.cluster_names = {2: "Middle"}
    for bad, cause in [({4: "x"}, "from 1 to 3"), ({1: "x" * 300}, "at most 40"), (["a"], "as in")]:
        with pytest.raises(cl.InputError, match=cause):
            bench.cluster_names = bad
    assert bench.cluster_names == {2: "Middle"}


def test_the_command_takes_names(tmp_path):
    PENGUINS.to_csv(file := tmp_path / "t.csv")
    assert analysed(file, "-k", "2", "--cluster-names", "A", "B").names == {1: "A", 2: "B"}
