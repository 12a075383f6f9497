"""Playwright cannot drive a stock Firefox, so this uses Mozilla's own driver."""

import os
import shutil
from pathlib import Path

import pandas as pd
import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

import clusterlab as cl
from clusterlab.widgets.pages.page import recorded, whole_page
from tests.browser.lab import OPEN_AND_RUN, free_port, serve, write_notebook

FIREFOX = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
TWENTY = cl.datasets.trilobites()


@pytest.fixture
def firefox(tmp_path):
    if not FIREFOX:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "needs Firefox: install it, or set FIREFOX"
        )
    prefs = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
        "network.proxy.type": 0,
    }
    prefs |= {"network.dns.forceResolve": "127.0.0.1"}  # nothing leaves this machine
    browser = Marionette(
        bin=FIREFOX, port=free_port(), headless=True, prefs=prefs, gecko_log=str(tmp_path / "gecko")
    )
    try:
        browser.start_session()
        browser.timeout.implicit = browser.timeout.script = 60
        browser.set_window_rect(width=1366, height=1200)
        yield browser
    finally:
        browser.cleanup()


def test_upload_drag_switch_and_download(firefox, tmp_path):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def status_says(words):
        Wait(firefox, 30).until(lambda _: words in find(".cl-widget > .cl-status").text)

    TWENTY.add_suffix("_mm").to_csv(data := tmp_path / "fossils.csv")
    with serve(tmp_path) as server:
        write_notebook(
            Path(server["root_dir"], "bench.ipynb"), "import clusterlab as cl; cl.workbench()"
        )
        firefox.navigate(f"{server['url']}lab?token={server['token']}")
        Wait(firefox, 60).until(
            lambda _: firefox.execute_script("return !!window.jupyterapp", sandbox=None)
        )
        firefox.execute_async_script(OPEN_AND_RUN, ["bench.ipynb"], sandbox=None)

        find(".cl-widget input[type=file]").send_keys(str(data))
        status_says("3 clusters")
        mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(0, 0, origin=find(".cl-line")).pointer_down()
        mouse.pointer_move(0, -80, duration=200, origin="pointer").pointer_up().perform()
        status_says("2 clusters")
        find("select[aria-label=Linkage]").send_keys(Keys.ARROW_UP)
        status_says(f"r = {cl.linkage(TWENTY, 'weighted').cophenetic_correlation:.3f}")
        firefox.find_element(By.XPATH, "//button[contains(., 'Clusters (CSV)')]").click()
        saved = tmp_path / "fossils-clusters.csv"
        Wait(firefox, 30).until(lambda _: saved.exists() and saved.stat().st_size)
    assert pd.read_csv(saved).group.tolist() == cl.linkage(TWENTY, "weighted").cut(k=2).tolist()


def test_a_saved_page_from_a_file(firefox, tmp_path):
    (page := tmp_path / "page.html").write_text(
        whole_page(recorded(cl.explore(TWENTY).state, seconds=1)),
        encoding="utf-8",
    )
    firefox.navigate(page.as_uri())
    status = firefox.find_element(By.CSS_SELECTOR, ".cl-status")
    firefox.find_element(By.CSS_SELECTOR, ".cl-line").send_keys(Keys.ARROW_DOWN)
    firefox.find_element(By.CSS_SELECTOR, "select[aria-label=Linkage]").send_keys(Keys.ARROW_UP)
    Wait(firefox, 30).until(lambda _: status.text == cl.explore(TWENTY, "complete", k=3).status)
    assert firefox.execute_script("return performance.getEntriesByType('resource').length") == 0
