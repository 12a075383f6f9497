"""Whatever the method, its result answers the same questions in the same way."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab.partitions.methods import PARTITIONS
from clusterlab.results import Result
from clusterlab.trees.cuts import cut_into
from clusterlab.trees.methods import METHODS

BLOBS = cl.datasets.simulated("blobs")[["x", "y"]][::2].rename(index="s{}".format)
TABLE = pd.concat([BLOBS, pd.DataFrame({"x": [14.0], "y": [15.0]}, ["stray"])])
D = cl.distances(TABLE)
MAKERS = {
    name: lambda m=method: cut_into(m.build(D), 3).grouping for name, method in METHODS.items()
}
MAKERS |= {name: lambda p=partition: p.group(D, 3) for name, partition in PARTITIONS.items()}
MAKERS |= {
    "verdict": lambda: cl.assess(TABLE).grouping,
    "zones": lambda: cl.assess(TABLE, in_order=True).grouping,
}


@pytest.fixture(scope="module", params=MAKERS)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def grouping(name):
    return MAKERS[name]()


def test_groups_keep_the_names_and_are_numbered_by_first_appearance(grouping):
    groups = grouping.groups
    assert list(groups.index) == list(TABLE.index)
    assert list(pd.unique(groups[groups > 0])) == list(range(1, grouping.k + 1))


def test_only_a_method_that_can_leave_a_stray_out_labels_it_noise(name, grouping):
    assert (grouping.groups["stray"] == -1) == (name in ("density", "verdict"))


def test_the_fitted_rows_are_placed_where_they_are(name, grouping):
    assert grouping.predict(TABLE).tolist() == grouping.groups.tolist()


def test_its_python_gives_it_again(grouping):
    again = eval(grouping.python, {"cl": cl, "table": TABLE})
    assert again.groups.equals(grouping.groups)
    assert grouping.words.endswith(".")


def test_it_can_be_drawn_and_described(grouping):
    (ax,) = grouping.plot(arrows=True).axes
    numbers = {text.get_text() for text in ax.texts}
    assert numbers >= {"x", "y", *map(str, range(1, grouping.k + 1))}
    assert cl.profile(TABLE, grouping).specimens.sum() == len(TABLE)
    assert cl.silhouette(TABLE, grouping).isna().equals(grouping.groups == -1)


def test_it_outlasts_pickling(grouping):
    loaded = pickle.loads(pickle.dumps(grouping))
    assert loaded.groups.equals(grouping.groups)
    assert loaded.predict(TABLE[:5]).equals(grouping.predict(TABLE[:5]))


@pytest.mark.parametrize(
    "make",
    [
        cl.linkage,
        cl.density,
        cl.divisive,
        cl.coniss,
        cl.assess,
        lambda table: cl.linkage(table, np.median),
        lambda table: cl.kmeans(table, 3),
        lambda table: cl.mixture(table, 3),
        lambda table: cl.kmedoids(table, 3),
        lambda table: cl.bootstrap(table, replicates=5),
        lambda table: cl.assess(table, in_order=True),
        lambda table: cl.linkage(table).grouping(3),
        cl.pcoa,
    ],
)
def test_every_result_comes_back_whole_from_a_pickle(make):
    result = make(BLOBS[:30])
    assert result.plot().axes  # which also fills its caches
    for other in (result, pickle.loads(pickle.dumps(result)), copy.deepcopy(result)):
        assert repr(other) == repr(result)
        arrays = list(arrays_in(other))
        assert arrays
        assert not any(array.flags.writeable for array in arrays)


def arrays_in(value):
    """Those that a result keeps, in itself and in the results that it holds."""
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, Result):
        for each in vars(value).values():
            yield from arrays_in(each)
    elif isinstance(value, tuple):
        for each in value:
            if getattr(each, "fit", None) is None and not hasattr(each, "tree"):  # steps lead back
                yield from arrays_in(each)


def test_no_group_is_not_a_group():
    strays = cl.datasets.simulated("strays")[["x", "y"]]
    groups = cl.density(strays).cut(height=0.9)
    assert cl.dunn(strays, groups) == pytest.approx(0.151, abs=5e-4)
    grouped = strays[groups > 0], list(groups[groups > 0])
    assert cl.calinski_harabasz(strays, groups) == pytest.approx(cl.calinski_harabasz(*grouped))
    assert 0 not in set(cl.indicators(strays.abs(), groups).group)


def test_the_indices_take_the_usual_options():
    groups, scaled = cl.kmeans(BLOBS, 3).groups, cl.distances(BLOBS, standardize=True)
    for index in (cl.dunn, cl.silhouette, cl.calinski_harabasz):
        assert np.allclose(index(BLOBS, groups, standardize=True), index(scaled, groups))


def test_a_grade_given_as_text_takes_its_fitted_order():
    wear = pd.Categorical(["low", "low", "mid", "high", "high"], ["low", "mid", "high"], True)
    tree = cl.linkage(pd.DataFrame({"wear": wear, "x": [1, 1.1, 1, 1, 1.1]}), metric="gower")
    new = pd.DataFrame({"wear": ["high", "low"], "x": [1, 1]})
    assert tree.predict(new, k=5).tolist() == [4, 1]


def test_species_that_were_never_seen_are_reported(caplog):
    counts = cl.datasets.meadows().drop(columns="grazing")
    new = counts[:1].assign(knotweed=9 * counts.iloc[0].sum())
    cl.linkage(counts, metric="hellinger").predict(new, k=3)
    assert "90% of" in caplog.text
