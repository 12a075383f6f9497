import os

import pytest

from tests.browser.lab import CHROMIUM, Lab, chromium, serve


@pytest.fixture(scope="package")
def tab(tmp_path_factory):
    if not CHROMIUM:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("browser tests need Chromium: install it, or set CHROMIUM to its path")
    with serve(tmp_path_factory.mktemp("lab")) as server, chromium() as browser:
        yield Lab(server, browser)


@pytest.fixture
def lab(tab):
    tab.outside.clear()
    tab.errors.clear()
    yield tab
    assert tab.outside == []
    # Our script is loaded from a blob. JupyterLab's own errors are not ours to judge.
    assert [error for error in tab.errors if "blob:" in error] == []
