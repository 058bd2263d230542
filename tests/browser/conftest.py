import os
import shutil
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from selenium import webdriver

from tests.needs import needs
from tools.browser import NO_OUTSIDE, NotebookPage, chromium, find_browser, jupyterlab


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="package")
def browser():
    needs(find_browser(), "Chromium on the PATH, or LEAST_SQUARES_BROWSER set to Chrome or Edge")
    with chromium(NO_OUTSIDE) as launched:
        yield launched


@pytest.fixture(scope="package")
def server(browser):
    with jupyterlab() as started:
        yield started


@pytest.fixture(scope="package")
def tab(browser, server):
    """The one page in which the tests open their notebooks, since JupyterLab takes seconds to load."""
    permissions = ["clipboard-read", "clipboard-write"]
    with closing(NotebookPage(browser, server, server.write(""), permissions=permissions)) as opened:
        yield opened


@contextmanager
def lending(tab, session):
    """Yield a function that opens a notebook in place of the last. Fail if a script on the page throws."""
    errors = []

    def put_away():
        errors.extend(tab.errors)
        tab.close_notebooks()
        tab.thrown.clear()  # Requests that the closing cut short are no fault of the course.

    def open_one(path, height=768):
        put_away()
        tab.page.set_viewport_size({"width": 1366, "height": height})
        tab.page.evaluate("jupyterapp.shell.expandLeft()")
        tab.page.mouse.move(0, 0)
        tab.open(path)
        return tab

    failures = session.testsfailed
    yield open_one
    tab.page.unroute_all()
    put_away()  # or a late answer could reach the next test's progress file
    if session.testsfailed > failures:  # It may have left a dialog open.
        tab.load(tab.server.write(""))
    assert errors == []


@pytest.fixture(scope="module")
def notebook(tab, server, request):
    """An empty notebook, whose kernel the tests of one file share."""
    with lending(tab, request.session) as open_one:
        yield open_one(server.write(""))


@pytest.fixture
def open_notebook(tab, request):
    """Opens a notebook by its path in the course, with a new kernel, in a window of some `height`."""
    with lending(tab, request.session) as open_one:
        yield open_one


def program(*names):
    return needs(next(filter(None, map(shutil.which, names)), None), f"{names[0]} on the PATH")


@pytest.fixture
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.arguments.extend(["-headless", "--width=1366", "--height=1150"])
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@pytest.fixture
def webkit():
    driver_program, options = program("WebKitWebDriver"), webdriver.WebKitGTKOptions()
    # The size is set at the start: with no window manager, a later request for one is never answered.
    options.arguments.extend(["--automation", "--geometry=1366x1150"])
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1200x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            on_screen = os.environ | {"DISPLAY": ":" + screen.stdout.readline().strip()}
            service = webdriver.WebKitGTKService(driver_program, env=on_screen)
            with webdriver.WebKitGTK(options, service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.fixture(params=["firefox", "webkit"])
def driver(request):
    """Selenium's driver for each of the other engines in turn."""
    return request.getfixturevalue(request.param)
