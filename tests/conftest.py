import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def notebook_folder(tmp_path_factory, monkeypatch):
    """Where a workbench keeps its work, in place of the folder that the tests are run from."""
    folder = tmp_path_factory.mktemp("notebook")
    monkeypatch.setenv("JPY_SESSION_NAME", str(folder / "lesson.ipynb"))
    return folder
