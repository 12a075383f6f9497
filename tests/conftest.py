import pytest
from hypothesis import settings

from clusterlab.evidence.assess.monte_carlo import monte_carlo_test

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def notebook_folder(tmp_path_factory, monkeypatch):
    """Where a workbench keeps its work, in place of the folder that the tests are run from."""
    folder = tmp_path_factory.mktemp("notebook")
    monkeypatch.setenv("JPY_SESSION_NAME", str(folder / "lesson.ipynb"))
    return folder


@pytest.fixture(scope="session")
def monte_carlo_results():
    return {}


@pytest.fixture(scope="module")
def remembered_monte_carlo(monte_carlo_results):
    """For tests that open the same tables often. The result depends only on the points and the seed."""

    def remembered(points, valleys, seed, tick):
        key = points.tobytes(), points.shape, valleys, seed
        if key not in monte_carlo_results:
            monte_carlo_results[key] = monte_carlo_test(points, valleys, seed, tick)
        return monte_carlo_results[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("clusterlab.evidence.assess.examination.monte_carlo_test", remembered)
        yield
