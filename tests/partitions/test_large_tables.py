"""`partition` takes as many rows as the method's own function does."""

import numpy as np
import pytest

import clusterlab as cl

CENTRES = 20 * np.eye(3, 8) + 10
TRUTH = np.arange(20_000) % 3
TABLE = CENTRES[TRUTH] + np.random.default_rng(0).normal(size=(20_000, 8))


@pytest.mark.parametrize(
    ("method", "options"),
    [("kmeans", {}), ("kmeans", {"metric": "hellinger"}), ("mixture", {"standardize": True})],
)
def test_a_method_that_needs_no_matrix_is_not_refused_for_one(method, options):
    found = cl.partition(TABLE, method, 3, **options)
    assert found.groups.tolist() == (TRUTH + 1).tolist()
    assert found.predict(CENTRES[::-1]).tolist() == [3, 2, 1]
    (drawn,) = found.plot().axes[0].collections
    assert len(drawn.get_offsets()) == len(TABLE)


@pytest.mark.parametrize(
    ("method", "limit"), [("kmedoids", "5,000"), ("determinant", "2,000"), ("mixture", "20,000")]
)
def test_a_refusal_gives_the_methods_own_limit(method, limit):
    with pytest.raises(cl.InputError, match=f"at most {limit} "):
        cl.partition(np.vstack([TABLE, CENTRES]), method, 3)
