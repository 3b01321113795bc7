"""The main path of the sheet and of the server, in Firefox and in WebKit."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.server.conftest import running, tokens_of

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="the drivers are Linux's"),
    # Selenium's own WebKit driver uses what Selenium has deprecated.
    pytest.mark.filterwarnings("ignore:setting .* in RemoteConnection:DeprecationWarning"),
]


def program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed.")


def firefox(stack, home):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(home))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    service = webdriver.FirefoxService(program("geckodriver"), env=os.environ | {"HOME": str(home)})
    return webdriver.Firefox(options, service)


def webkit(stack, home):
    driver = program("WebKitWebDriver")
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(screen.terminate)
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    variables = {"DISPLAY": f":{screen.stdout.readline().strip()}", "HOME": str(home)}
    return webdriver.WebKitGTK(
        options, webdriver.WebKitGTKService(driver, env=os.environ | variables)
    )


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector):
        return self.until(lambda: self.driver.find_element("css selector", selector))

    def until(self, condition):
        return WebDriverWait(self.driver, 60, 0.1).until(lambda _: condition())

    def box(self, part):
        return self.find(f"[data-part={part}] textarea")

    def shows(self, selector, text):
        self.until(lambda: text in self.find(selector).text)


@pytest.fixture(scope="module", params=[firefox, webkit])
def browser(request, tmp_path_factory):
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "localhost,127.0.0.1")
        patch.setenv("SE_OFFLINE", "true")
        yield Browser(stack.enter_context(request.param(stack, tmp_path_factory.mktemp("home"))))


def test_a_sheet_is_typed_in_reopened_saved_and_loaded(course, browser):
    course.use("coin")
    course.issue()
    sheet = Path("handouts/week1/s1/sheet.html").resolve().as_uri()
    browser.driver.get(sheet)
    browser.box("formula").send_keys("D/N")
    browser.driver.get("about:blank")
    browser.driver.get(sheet)
    assert browser.box("formula").get_property("value") == "D/N"
    browser.find("#save").click()
    course.write("in/s1.txt", browser.find(".notice textarea").get_property("value"))
    course.grade("--submissions", "in")
    assert course.scores()["s1"] == "1"
    browser.box("formula").send_keys(Keys.BACKSPACE * 3)
    picker = browser.find("input[type=file]")
    browser.driver.execute_script("arguments[0].hidden = false", picker)
    picker.send_keys(str(Path("in/s1.txt").resolve()))
    browser.shows(".notice p", "Loaded 1 answer")
    assert browser.box("formula").get_property("value") == "D/N"


def test_the_server_typesets_marks_and_keeps_an_answer(course, browser):
    course.use("coin")
    course.decide("attempts: 2")
    course.issue()
    with running("serve", "--port", 0, "--jobs", 1) as (_, address):
        browser.driver.get(f"{address}/s/{tokens_of(course, address)['s1']}/sets/week1")
        browser.box("formula").send_keys("D/N")
        fraction = browser.find("[data-part=formula] .reading mfrac")
        top, bottom = (row.rect["y"] for row in fraction.find_elements("xpath", "./*"))
        assert top < bottom
        browser.box("formula").send_keys(Keys.ENTER)
        browser.shows("[data-part=formula] .result", "1 out of 1")
        browser.driver.refresh()
        browser.shows("[data-part=formula] .actions", "1 attempt left")
        assert browser.box("formula").get_property("value") == "D/N"
        if folder := os.environ.get("GRADER_SCREENSHOTS"):
            browser.driver.save_screenshot(f"{folder}/{browser.driver.name}.png")
        browser.driver.get("about:blank")
