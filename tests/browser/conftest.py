import os
from pathlib import Path

import pytest

from clusterlab.commands import launch
from tests.browser.lab import CHROMIUM, Lab, chromium, serve

# It goes from a file to a download through a real JupyterLab, in a few seconds.
SHORT_TEST = "test_upload_drag_and_download"


@pytest.hookimpl(tryfirst=True)  # before -m chooses among the tests
def pytest_collection_modifyitems(items):
    """Every browser test is slow, but for one."""
    for item in items:
        if item.path.parent == Path(__file__).parent and item.name != SHORT_TEST:
            item.add_marker(pytest.mark.slow)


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


@pytest.fixture
def page(tab):
    page, faults = tab.page.context.browser.new_page(viewport={"width": 1100, "height": 900}), []
    page.on(
        "request", lambda r: r.url.startswith(("file:", "data:", "blob:")) or faults.append(r.url)
    )
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    yield page
    page.close()
    assert faults == []


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    launch.main(["html", str(folder), "--repository", "someone/clusterlab"])
    return folder
