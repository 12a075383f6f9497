import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture

import clusterlab as cl

PENGUINS = cl.datasets.penguins().drop(columns="species")


def test_equals_scikit_learn():
    fit = cl.mixture(PENGUINS, 3, standardize=True)
    theirs = GaussianMixture(3, tol=1e-8, reg_covar=0, n_init=5, random_state=0).fit(
        fit.points.values
    )
    assert fit.bic == pytest.approx(theirs.bic(fit.points.values), abs=0.01)
    probabilities = theirs.predict_proba(fit.points.values)
    order = list(dict.fromkeys(probabilities.argmax(axis=1)))
    np.testing.assert_allclose(fit.probabilities, probabilities[:, order], atol=0.01)
    assert fit.groups.equals(fit.probabilities.idxmax(axis=1).rename("group"))
    assert (np.diff([step.value for step in fit.steps]) >= -1e-9).all()


def test_units_do_not_matter():
    assert cl.mixture(PENGUINS * [1e-6, 1, 1, 1e6], 3).groups.equals(cl.mixture(PENGUINS, 3).groups)


@pytest.mark.parametrize("extra", [[[30, 30]], [[30, 30]] * 5])
def test_no_cloud_collapses_onto_a_point(extra):
    table = np.vstack([np.random.default_rng(0).normal(size=(40, 2)), extra])
    fit = cl.mixture(table, 2)
    assert np.linalg.eigvalsh(fit.covariances).min() > 0.1
    if fit.shared:
        theirs = GaussianMixture(2, covariance_type="tied", reg_covar=0, random_state=0).fit(table)
        assert fit.bic == pytest.approx(theirs.bic(table))
        assert "share one covariance" in repr(fit)


@pytest.mark.parametrize(
    ("table", "cause"),
    [([0, 0, 0, 9, 9, 9], "cannot be fitted"), (PENGUINS.assign(legs=2), "legs")],
)
def test_refusals(table, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.mixture(table, 2)


@pytest.mark.parametrize("standardize", [False, True])
def test_shape_is_fitted_on_one_dimension_fewer(standardize):
    fit = cl.mixture(PENGUINS, 3, transform="shape", standardize=standardize)
    flat = PCA(3).fit_transform(fit.points.values)
    theirs = GaussianMixture(3, tol=1e-8, reg_covar=0, n_init=5, random_state=0).fit(flat)
    assert fit.bic == pytest.approx(theirs.bic(flat), abs=0.05)
    assert list(fit.centres) == list(PENGUINS)
