"""Safari's engine, as WebKitGTK builds it, in a real JupyterLab."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.support.ui import WebDriverWait

from tests.browser.lab import OPEN_AND_RUN, serve, write_notebook

DRIVER = shutil.which("WebKitWebDriver")
EXPLORER = "import clusterlab as cl; cl.explore(cl.datasets.trilobites())"
# Where an element's middle is in the window. Under zoom, WebKit may give its box in other pixels.
MIDDLE = """const { x, y, width, height } = arguments[0].getBoundingClientRect();
const widget = document.querySelector(".cl-widget");
const zoom = widget.parentElement.getBoundingClientRect().x / widget.getBoundingClientRect().x;
return [(x + width / 2) * zoom, (y + height / 2) * zoom].map(Math.round);"""


@pytest.fixture(scope="module")
def screen():
    if not (DRIVER and shutil.which("Xvfb")):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("needs Debian's webkit2gtk-driver and xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1800x1300x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as xvfb:
        yield f":{int(xvfb.stdout.readline())}"
        xvfb.terminate()


@pytest.fixture(scope="module")
def webkit(screen, tmp_path_factory):
    service = webdriver.WebKitGTKService(DRIVER, env=os.environ | {"DISPLAY": screen})
    with (
        serve(tmp_path_factory.mktemp("webkit")) as server,
        webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as browser,
    ):
        write_notebook(Path(server["root_dir"], "explorer.ipynb"), EXPLORER)
        browser.set_window_size(1800, 1300)
        browser.implicitly_wait(60)
        browser.set_script_timeout(90)
        browser.get(f"{server['url']}lab?token={server['token']}")
        WebDriverWait(browser, 60).until(
            lambda _: browser.execute_script("return !!window.jupyterapp")
        )
        browser.execute_async_script(OPEN_AND_RUN, "explorer.ipynb")
        yield browser


def find(browser, selector):
    return browser.find_element("css selector", selector)


def says(browser, selector, words):
    WebDriverWait(browser, 30).until(lambda _: words in find(browser, selector).text)


def mouse_over(browser, element):
    actions = ActionChains(browser)
    actions.w3c_actions.pointer_action.move_to_location(*browser.execute_script(MIDDLE, element))
    return actions


def leaf(browser, name):
    return browser.find_element("xpath", f"//*[@data-panel='tree']//*[text()='{name}']")


def test_dragging_moves_the_line_and_selects_nothing(webkit):
    says(webkit, ".cl-status", "2 clusters")
    hand = mouse_over(webkit, find(webkit, ".cl-line")).click_and_hold()
    hand.move_by_offset(-60, 45).move_by_offset(-60, 45).release().perform()
    says(webkit, ".cl-status", "3 clusters")
    assert webkit.execute_script("return getSelection().type") != "Range"


@pytest.mark.parametrize("large", [False, True])
def test_pointing_finds_the_leaf_under_the_pointer(webkit, large):
    if large:
        webkit.find_element("xpath", "//button[.='Large type']").click()
        webkit.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0], 500))")
    for name in ("Balizoma", "Trimerus"):
        mouse_over(webkit, leaf(webkit, name)).perform()
        says(webkit, ".cl-detail", name)
