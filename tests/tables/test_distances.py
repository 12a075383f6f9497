import io
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import clusterlab as cl
from clusterlab.tables import ordination
from clusterlab.tables.metrics import METRICS, as_shares
from tests.reference import R_TABLES, R

TWENTY = cl.datasets.trilobites()


def csv(text):
    return pd.read_csv(io.StringIO(text), index_col=0)


SQUARE = csv(",a,b,c,d\na,0,1,3,7\nb,1,0,2,6\nc,3,2,0,4\nd,7,6,4,0")
LOWER = csv(",a,b,c,d\na,0,,,\nb,1,0,,\nc,3,2,0,\nd,7,6,4,0")
SIMILAR = 1 - SQUARE / 10


@pytest.mark.parametrize(("metric", "d"), [("euclidean", 5), ("sqeuclidean", 25), ("Manhattan", 7)])
def test_three_four_five(metric, d):
    assert cl.distances([(1, 1), (4, 5)], metric).to_frame().iloc[0, 1] == d


def test_log_measures_ratios_and_shape_ignores_size():
    assert cl.distances([1, 10, 100], transform="log").condensed == pytest.approx(
        np.log([10, 100, 10])
    )
    d = cl.distances([(1, 2), (3, 6), (2, 1)], transform="shape").condensed
    assert d.tolist() == [0, pytest.approx(np.sqrt(2) * np.log(2)), d[1]]


def test_a_constant_column_adds_nothing_and_is_named():
    d = cl.distances(TWENTY.assign(eyes=[0.3, 0.1 + 0.2] * 10), standardize=True)
    assert d.condensed == pytest.approx(cl.distances(TWENTY, standardize=True).condensed)
    assert "eyes" in repr(d)
    assert "eyes" in repr(cl.linkage(d))


def test_body_length_carries_88_percent():
    shares = as_shares(METRICS["euclidean"].total_terms(cl.distances(TWENTY).points))
    assert shares == pytest.approx(TWENTY.var() / TWENTY.var().sum())
    assert round(shares[0], 2) == 0.88


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        ([(1, 2), (None, 2), (5, 9)], {}, "row 1, column 0 is missing"),
        (pd.DataFrame({"x": pd.array([1, None, 2], "Int64")}), {}, "row 1, column 'x' is missing"),
        (pd.DataFrame({"x": [1, pd.NA, 2]}), {}, "row 1, column 'x' is missing"),
        ([(1, 2), (3,), (5, 9)], {}, "Row 1 has 1 value, but row 0 has 2"),
        ([1, np.inf], {}, "row 1, column 0 is infinite"),
        ([1, 1e200], {}, "too large"),
        (TWENTY * 1e-200, {"standardize": True}, "too small"),
        (TWENTY.assign(x=np.nan), {}, "'x' is empty"),
        ([1, 2j], {}, "row 0|Row 0"),
        (cl.datasets.penguins(), {}, r"table.drop\(columns='species'\)"),
        (csv("s,length\nA,1.5\nB1,30.2mm\nC,2"), {}, "'B1', column 'length' .* '30.2mm'"),
        (pd.DataFrame({"day": pd.date_range("2020", periods=3)}), {}, "'day'"),
        ([(1, 2)], {}, "at least two rows"),
        ([], {}, "at least two rows"),
        (TWENTY[[]], {}, "no columns"),
        ("shells.csv", {}, "Read the file first"),
        (np.ones((2, 2, 2)), {}, "ndarray is not one"),
        (TWENTY, {"metric": "euclidian"}, "Did you mean 'euclidean'"),
        (TWENTY, {"transform": "rank"}, "log, shape"),
        (TWENTY, {"standardize": "no"}, "True or False"),
        ([1, 0], {"transform": "log"}, "row 1, column 0 is zero or negative"),
        ([1, 2], {"transform": "shape"}, "two or more"),
        (SQUARE, {}, "Distances.from_square"),
        (SQUARE.to_numpy(), {}, "Distances.from_square"),
        (LOWER, {}, "Distances.from_square"),
        (SIMILAR, {}, r"1 - table"),
    ],
)
def test_refusals_name_the_cause(table, options, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.linkage(table, **options)


def test_too_many_specimens_are_refused_before_allocating():
    tracemalloc.start()
    with pytest.raises(cl.InputError, match="at most 10,000"):
        cl.linkage(np.zeros((10_001, 2)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6


def test_a_square_table_can_be_declared_observations():
    d = cl.distances(cl.Observations.from_table(SQUARE), "manhattan")
    assert d.condensed[0] == 4


@pytest.mark.parametrize(
    "matrix", [SQUARE, LOWER, LOWER.T, LOWER.fillna(0), SQUARE[["d", "a", "c", "b"]]]
)
def test_given_distances(matrix):
    assert cl.linkage(cl.Distances.from_square(matrix), "single").heights.tolist() == [1, 2, 4]


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        (SIMILAR, "1 - table"),
        (SQUARE.iloc[:3], "3 rows and 4 columns"),
        (-SQUARE, "negative"),
        ([[0, 1], [2, 0]], "mirror"),
        ([[0, None], [None, 0]], "missing"),
        ([[0, 1], [1, 3]], "is not 0"),
    ],
)
def test_bad_matrices(matrix, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.Distances.from_square(matrix)


@pytest.mark.parametrize(("name", "scaling"), R_TABLES)
def test_pcoa_equals_r(name, scaling):
    expected = R[name][scaling]["pcoa"]
    d = cl.distances(getattr(cl.datasets, name)(), standardize=scaling != "raw")
    for result in (cl.pcoa(d), cl.pcoa(cl.Distances.from_square(d.to_frame()))):
        assert result.eigenvalues[:3] == pytest.approx(expected["eigenvalues"])
        np.testing.assert_allclose(abs(result.coordinates.iloc[:, :2]), expected["abs_coordinates"])


def test_pcoa_reports_what_no_map_can_show():
    result = cl.pcoa(cl.distances([(0, 0), (0, 1), (1, 0), (1, 1)], "manhattan"))
    assert result.eigenvalues == pytest.approx([2, 2, 0, -1])
    assert result.shares == pytest.approx([0.5, 0.5])
    assert "20.0%" in repr(result)


def test_the_quick_map_of_a_large_table_is_the_same_map():
    table = np.random.default_rng(0).normal(size=(ordination.FULL_SPECTRUM + 1, 3)) * [3, 2, 1]
    d = cl.distances(table, "manhattan")
    quick, _ = ordination.first_two_axes(d)
    np.testing.assert_allclose(quick, cl.pcoa(d).coordinates.iloc[:, :2], atol=1e-5)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_rounding_error_in_a_matrix_is_not_a_fault(dtype):
    rows = np.random.default_rng(0).normal(size=(30, 7))
    rows[1] = 3 * rows[0]
    square = 1 - np.corrcoef(rows, dtype=dtype)
    assert square.diagonal().any()
    assert cl.Distances.from_square(square).condensed == pytest.approx(
        pdist(rows, "correlation"), abs=1e-6
    )
    with pytest.raises(cl.InputError, match="looks like a matrix of distances"):
        cl.linkage(square)
    with pytest.raises(cl.InputError, match="similarities"):
        cl.Distances.from_square(1 - square)


@pytest.mark.parametrize(
    "use", [cl.linkage, cl.explore, cl.assess, lambda table: cl.distances(table, "gower")]
)
@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (
            pd.DataFrame({"x": [1, 2, 4], "tags": [[1], [2, 3], [4]]}),
            "row 0, column 'tags' is not a single",
        ),
        ([1, 10**400, 3], "row 1, column 0 is too large"),
        ({"x": [1.5, 2, -(10**400)]}, "row 2, column 'x' is too large"),
    ],
)
def test_cells_that_are_no_ordinary_number(use, table, cause):
    with pytest.raises(cl.InputError, match=cause):
        use(table)


@pytest.mark.parametrize(
    "use",
    [
        cl.explore,
        cl.heat_map,
        cl.linkage,
        lambda t: cl.distances(t, "gower"),
        lambda t: cl.profile(t, [1, 1, 2, 2]),
    ],
)
def test_a_wide_tables_attrs_are_not_copied_for_each_column(use):
    class Counted:
        copies = 0

        def __deepcopy__(self, memo):
            self.copies += 1
            return self

    table = pd.DataFrame(np.random.default_rng(0).random((4, 200))).add_prefix("v")
    table.attrs["notes"] = counted = Counted()
    use(table)
    assert counted.copies < 40


@pytest.mark.parametrize("rows", [[0, -1], np.array([5, -2, 0]), np.arange(20) < 3, slice(2, 6)])
def test_positions_are_read_as_numpy_reads_them(rows):
    d = cl.distances(cl.datasets.trilobites())
    assert d.take(rows).to_frame().equals(d.to_frame().iloc[rows, rows])
    assert d.between(0, -1) == d.square()[0, 19]


@pytest.mark.parametrize("row", [20, -21, "Trimerus", 1.5])
def test_a_row_that_is_not_there_has_no_distance(row):
    with pytest.raises(cl.InputError, match="from 0 to 19"):
        cl.distances(cl.datasets.trilobites()).between(0, row)
