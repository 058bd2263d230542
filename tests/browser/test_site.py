"""The browser edition, built as an instructor builds it and served from a sub-path, with no outside request."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from base64 import b64decode, b64encode
from contextlib import closing, contextmanager
from urllib.parse import urljoin

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

from coursekit.course.folder import ORIGINAL, notebooks_of
from lib import labs
from lib.cli import main
from tools.book import LAB, OVERHEAR, NotStarted, alive, book_page, move_beside_twin, pages_with_labs
from tools.browser import NO_OUTSIDE, PATIENCE, QUIET_FLAGS, find_browser, serious_faults
from tools.pyodide import small_release
from tools.site import SitePage, hosting

NO_PROGRESS = {"format": "least-squares-progress", "version": 1, "exercises": {}}
ON_THE_TABLET = NO_PROGRESS | {
    "exercises": {"mean": {"attempts": 1, "mistakes": {"median": 1}}, "loss": {"state": "checked"}},
    "cards": {"mean": {"answer": ["2"], "seed": 7, "later": 1}},
    "later": {"edition": {"key": 2}},
}
# This Pyodide lacks matplotlib's file, so an import that is served fails to download it.
IMPORTS = """
import lib, pathlib, sysconfig
pathlib.Path(sysconfig.get_path("purelib"), "library.py").write_text('''
try: import matplotlib
except ImportError as error: print(error)
def plot(): import matplotlib
''')
for code in ("import library", "import library; library.plot()", "import matplotlib"):
    try: exec(code, {})
    except ImportError as error: print(error)
"""
SAVE_UNTIL_STOPPED = """async () => {
    const { changeEntry } = await import(new URL("live/record.js", location));
    let [count, isStopped] = [0, false];
    const saving = (async () => {
        do await changeEntry("tabs", `书${count++}`, () => ({ answer: "残差" })); while (!isStopped);
        return count;
    })();
    window.stopSaving = () => (isStopped = true) && saving;
}"""
# Learners' work hangs on this name, this store and these keys, which release 1.0.0 left in their browsers.
AS_RELEASED = """async (file) => {
    const settled = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const opening = indexedDB.open("JupyterLite Storage - /a-class/", 5);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    const files = (await settled(opening)).transaction("files", "readwrite").objectStore("files");
    if (file) files.put(file, file.path);
    return settled(files.get("progress.json"));
}"""


@pytest.fixture(scope="module")
def course(browser, tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    for path in (*notebooks_of(ORIGINAL), ORIGINAL / "docs/glossary.md"):
        (course / path.parent.name).mkdir(exist_ok=True)
        shutil.copy(path, course / path.parent.name)
    assert [main([command, "20_own", "--course", str(course)]) for command in ("new", "refresh")] == [0, 0]
    return course


@pytest.fixture(scope="module")
def site(course, tmp_path_factory):
    site = tmp_path_factory.mktemp("host") / "a-class"
    options = ["--course", course, "--no-solutions", "--pyodide", small_release()]
    subprocess.run([sys.executable, ORIGINAL / "run.py", "site", site, *options], check=True)
    return site


def store_as_released(page, text):
    content, then = b64encode(text.encode()).decode(), "2027-01-02T17:23:13.477Z"
    file = {"name": "progress.json", "path": "progress.json", "created": then, "last_modified": then}
    file |= {"type": "file", "format": "base64", "mimetype": "octet/stream", "content": content}
    return page.evaluate(AS_RELEASED, file | {"size": len(text.encode()), "writable": True})


@contextmanager
def visit(browser, profile, url, progress=None):
    """A whole browser, whose storage outlasts it in `profile`. It may hold `progress` from an earlier release."""
    options = {"executable_path": find_browser(), "args": [*QUIET_FLAGS, NO_OUTSIDE]}
    tall = {"width": 1366, "height": 1400}
    with browser.browser_type.launch_persistent_context(profile, viewport=tall, **options) as context:
        if progress:
            context.pages[0].goto(urljoin(url, "../book/index.html"))
            store_as_released(context.pages[0], json.dumps(progress))
        notebook = SitePage(context.pages[0], url)
        yield notebook
        assert notebook.errors == notebook.failures() == []


def run(notebook, text):
    cell = notebook.go_to(text)
    notebook.command("notebook:run-cell")
    return cell


def printed(notebook, code):
    return notebook.page.evaluate(
        """async (code) => {
            const request = jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({ code });
            let text = "";
            request.onIOPub = ({ content }) => (text += content.text ?? content.evalue ?? "");
            await request.done;
            return text;
        }""",
        code,
    )


def save(notebook, path, text):
    file = {"type": "file", "format": "text", "content": text}
    notebook.page.evaluate("(what) => jupyterapp.serviceManager.contents.save(...what)", [path, file])


def expect_the_notebook_and_the_book_to_save_at_once_and_lose_nothing(notebook):
    book = notebook.page.context.new_page()
    book.goto(urljoin(notebook.page.url, "../book/index.html"))
    book.evaluate(SAVE_UNTIL_STOPPED)
    printed(notebook, "from coursekit.course.progress import keep")
    printed(notebook, "for n in range(12): keep('tabs', str(n), chosen=0)")
    by_the_book = book.evaluate("stopSaving()")
    saved = json.loads(printed(notebook, "print(open('../progress.json', encoding='utf-8').read())"))["tabs"]
    assert len(saved) == 12 + by_the_book and saved["书0"] == {"answer": "残差"}


def test_it_holds_the_desktops_notebooks_and_no_solution(course, site):
    for path in (course / "notebooks").glob("*.ipynb"):
        ours, theirs = (
            json.loads(each.read_bytes()) for each in (path, site / "files/notebooks" / path.name)
        )
        assert [cell["source"] for cell in ours["cells"]] == [cell["source"] for cell in theirs["cells"]]
    [wheel] = site.glob("wheels/*/least_squares*")
    names = [*map(str, site.glob("files/*")), *zipfile.ZipFile(wheel).namelist()]
    assert not [name for name in names if "solutions" in name or "/tests/" in name]


def test_a_learners_first_days(browser, course, site, tmp_path, capsys):
    """One story, because each start of Pyodide takes longer than all that is then asked of it."""
    handed_in = tmp_path / "in" / "Ada.json"
    with hosting(site) as host:
        with visit(browser, tmp_path / "laptop", f"{host.url}lab/index.html") as notebook:
            page = notebook.page
            expect(page.get_by_text("kept in this browser")).to_be_visible()
            run(notebook, "labs.drag_points")
            lab = notebook.lab()
            slope = lab.reading("w").inner_text()
            lab.drag(lab.handles.first, 0, -120)
            expect(lab.reading("w")).not_to_have_text(slope)
            fetched = {path.name.partition("-")[0] for path in host.served}
            assert "numpy" in fetched and not fetched & {"matplotlib", "scipy", "pandas", "beautifulsoup4"}

            card = notebook.go_to('check("mean"')
            notebook.run_cell(int(card.get_attribute("data-windowed-list-index")), 'lib.exercise("mean")')
            for answer, verdict in (("9", "That is the total"), ("3", "Right.")):
                card.get_by_role("textbox", name="mean").fill(answer)
                card.get_by_role("button", name="Check", exact=True).click()
                expect(card.locator(".ls-verdict")).to_contain_text(verdict)
            page.wait_for_function("() => !jupyterapp.shell.currentWidget.model.dirty")  # The check saves it.

            # A module of the learner's own, an instructor's chapter, and a diagnosis that nobody listed.
            save(notebook, "notebooks/mine.py", "import bs4  # 汤")
            assert printed(notebook, "import mine; print(mine.bs4.__name__)") == "bs4\n"
            own = "lib.check('own_20_slope', lambda x, y: -x @ y / (x @ x))"
            assert printed(notebook, f"import lib; print({own}.mistake is not None)") == "True\n"
            chooser = page.locator(".jp-FileBrowser").get_by_role("button", name="Upload Files")
            with page.expect_file_chooser() as choosing:
                chooser.click()
            choosing.value.set_files(
                {"name": "房租.csv", "mimeType": "text/csv", "buffer": "面积\n1\n".encode()}
            )
            expect(page.get_by_role("tab", name="房租.csv")).to_be_visible()
            notebook.open("notebooks/00_start.ipynb")
            assert printed(notebook, "print(open('../房租.csv', encoding='utf-8').read())").startswith("面积")

        with visit(
            browser, tmp_path / "laptop", f"{host.url}lab/index.html?path=notebooks/00_start.ipynb"
        ) as notebook:
            expect(notebook.go_to("labs.drag_points").locator("img")).to_be_visible()
            expect(notebook.go_to('exercise("mean")')).to_contain_text("✓ Checked")
            assert "Loading widget" not in notebook.page.content()
            with notebook.page.expect_download() as download:
                notebook.page.get_by_role("button", name="Download my work").click()
            download.value.save_as(handed_in)
        assert {"progress.json", "notebooks/00_start.ipynb", "notebooks/mine.py", "房租.csv"} == set(
            json.loads(handed_in.read_bytes())["files"]
        )

        with visit(browser, tmp_path / "tablet", f"{host.url}lab/index.html", ON_THE_TABLET) as notebook:
            notebook.page.locator("#ls-work-bar input").set_input_files(handed_in)
            expect(notebook.page.get_by_text("Your work is restored")).to_be_visible(timeout=PATIENCE)
            notebook.page.get_by_role("button", name="Ok").click()
            notebook.wait_for_kernel()
            notebook.unveil("labs.three_views")
            run(notebook, "labs.three_views")  # It needs the setup cell.
            assert notebook.lab().handles.count()
            merged = json.loads(printed(notebook, "print(open('../progress.json').read())"))
            passed = {name for name, record in merged["exercises"].items() if record["state"] == "checked"}
            assert passed == {"mean", "loss"}
            assert merged["cards"]["mean"].pop("numbers")  # a hash
            assert merged["cards"]["mean"] == {"answer": ["3"], "checked": ["3"], "seed": 0, "later": 1}
            assert merged["later"] == {"edition": {"key": 2}}
            assert "汤" in printed(notebook, "print(open('mine.py', encoding='utf-8').read())")
            assert "median" in printed(notebook, "print(open('../progress.before-restore.json').read())")
            assert printed(notebook, "print(open('../房租.csv', encoding='utf-8').read())").startswith("面积")
            expect_the_notebook_and_the_book_to_save_at_once_and_lose_nothing(notebook)

    capsys.readouterr()
    assert main(["report", str(handed_in.parent), "--course", str(course)]) == 0
    assert "The best slope" in capsys.readouterr().out


def edit_link(site, source):
    cells = json.loads((site / "files/notebooks/01_loss.ipynb").read_bytes())["cells"]
    [wanted] = (cell["id"] for cell in cells if cell["source"] == [source])
    return f"lab/index.html?path=notebooks/01_loss.ipynb#cell-id={wanted}"


def expect_to_land_on_the_cell_and_fit_a_phone(notebook, source, book_url):
    page = notebook.page
    cell = page.locator(".jp-Cell:not(.ls-veiled):focus-within", has_text=source)
    expect(cell.locator(".jp-Editor")).to_be_in_viewport()
    expect(page.get_by_role("link", name="Back to the book")).to_have_attribute("href", book_url)
    outputs = [output for each in notebook.cells() for output in each.get("outputs", [])]
    assert {type(value) for output in outputs for value in output.get("data", {}).values()} == {str}
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("Math.abs(jupyterapp.shell.currentWidget.node.offsetWidth - 340) < 50")
    expect(page.get_by_role("button", name="Restore…")).to_be_in_viewport(ratio=1)


def expect_only_an_edit_to_be_saved(page):
    model = "jupyterapp.shell.currentWidget.model"
    page.wait_for_function(f"{model}.getMetadata('language_info').version")  # The kernel has named itself.
    assert not page.evaluate(f"{model}.dirty")
    page.evaluate(f"{model}.cells.get(0).sharedModel.setSource('Mine')")
    assert page.evaluate(f"{model}.dirty")


def expect_a_still_to_stay_if_python_cannot_load(notebook):
    page = notebook.page
    page.context.route("**/pyodide.mjs", lambda route: route.abort())
    # JupyterLite itself throws the failed download again, for each message to that kernel.
    page.evaluate("void (onunhandledrejection = ({ reason }) => !String(reason).includes('pyodide.mjs'))")
    notebook.open("notebooks/00_start.ipynb")
    cell = run(notebook, "labs.drag_points")
    expect(cell).to_contain_text("Python could not be loaded")
    expect(cell.locator(".jp-OutputArea img")).to_be_visible()


def test_with_no_service_worker_nothing_claims_to_be_kept_and_imports_are_served(browser, site, tmp_path):
    broken = shutil.copytree(site, tmp_path / "site", ignore=shutil.ignore_patterns("service-worker.js"))
    link = edit_link(site, "labs.risk()")
    with hosting(broken) as host, visit(browser, tmp_path / "profile", host.url + link) as notebook:
        book_url = f"{host.url}book/notebooks/01_loss.html"
        expect_to_land_on_the_cell_and_fit_a_phone(notebook, "labs.risk()", book_url)
        expect_only_an_edit_to_be_saved(notebook.page)
        expect(notebook.page.locator("#ls-work-bar")).to_contain_text("cannot keep your answers")
        for shown in ("lib.check('mean', 3)", "lib.board()"):
            assert "cannot keep your answers" in printed(notebook, f"import lib; print({shown})")
        loading, called, executed = printed(notebook, IMPORTS).splitlines()
        assert loading == "No module named 'matplotlib'"
        assert "could not be downloaded" in called and called == executed
        notebook.command("docmanager:open", path="docs/glossary.md")
        expect(notebook.page.locator(".jp-MarkdownViewer h1")).to_be_visible()
        expect_a_still_to_stay_if_python_cannot_load(notebook)


# The book. Its tests are here to share the one build.

PHONE = {"width": 340, "height": 700}
SIDEWAYS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.fixture(scope="module")
def book(site):
    with hosting(site) as host:
        yield f"{host.url}book/"


@pytest.fixture
def reader(browser):
    """A page in a fresh profile. No script on it may throw, or ask another host for anything."""
    with closing(book_page(browser)) as page:
        thrown, asked = [], []
        page.on("pageerror", lambda error: thrown.append(str(error)))
        page.on("request", lambda request: asked.append(request.url))
        yield page
        assert set(thrown) <= {"Failed to fetch"}  # Pyodide throws that when a test cuts its download.
        assert [url for url in asked if url.startswith("http") and "//127.0.0.1:" not in url] == []


def with_every_lab(site, name):
    """Return a page of the book with the other pages' labs at its end, so that one Python serves them all."""
    page, *others = (
        BeautifulSoup(path.read_bytes(), "html.parser")
        for path in (site / "book" / name, *pages_with_labs(site))
    )
    for place in (place for other in others for place in other.select(LAB)):
        if not page.find(attrs={"data-call": place["data-call"]}):
            page.main.append(place)
    return str(page)


def test_every_page_of_the_book_reads_on_a_phone_with_no_scripts(browser, course, book):
    with browser.new_context(viewport=PHONE, java_script_enabled=False) as context:
        page = context.new_page()
        for path in notebooks_of(course, solutions=False):
            assert page.goto(f"{book}{path.parent.name}/{path.stem}.html").ok, path
            assert page.get_by_role("heading", level=1).is_visible(), path
            assert page.evaluate(SIDEWAYS) == 0, path
            assert page.evaluate("[...document.images].every((image) => image.naturalWidth)"), path
            assert page.locator(f"{LAB}:not(:has(img))").count() == 0, path
            assert not re.search(r"Shift\W+Enter|[Rr]un (this|the) cell", page.inner_text("main")), path
        assert page.goto(f"{book}solutions/01_loss.html").status == 404


def test_the_book_outlasts_a_failed_download_and_its_labs_read_as_on_the_desktop(
    reader, course, site, book, monkeypatch
):
    monkeypatch.chdir(course)  # for the twin of the instructor's own lab
    name = "notebooks/00_start.html"
    reader.route(
        book + name, lambda route: route.fulfill(body=with_every_lab(site, name), content_type="text/html")
    )
    reader.context.route("**/pyodide.asm.wasm", lambda route: route.abort())
    reader.goto(book + name)
    first = reader.locator(LAB).first
    with pytest.raises(NotStarted, match="Check the connection"):
        alive(first)
    expect(first.locator("img")).to_be_visible()

    prediction = reader.locator('[data-name="start-middle-point"]')
    veil = prediction.locator("xpath=ancestor::section").locator(".veil")
    expect(veil).to_have_count(1)
    prediction.locator(".ls-option").first.click()
    expect(veil).to_have_count(0)
    prediction.locator(".ls-reveal").click()
    expect(prediction.locator('[data-verdict="right"]')).to_be_visible()

    reader.context.unroute_all()
    first.get_by_role("button", name="Try again").click()
    alive(first)
    assert serious_faults(reader, "body") == []
    moved = set()
    for place in reader.locator(LAB).all():
        print(name := place.get_attribute("data-name"))  # A failure's report then ends with the lab's name.
        try:
            move_beside_twin(place)
            moved.add(name)
        except NotStarted as reason:
            assert re.match("(scipy|pandas) could not be downloaded", str(reason))
    [limit] = re.findall(
        r".*never been run in a browser.*", (ORIGINAL / "README.md").read_text(encoding="utf-8")
    )
    assert set(labs.__all__) - moved == set(re.findall(r"`(\w+)`", limit))
    reader.set_viewport_size(PHONE)
    reader.wait_for_function(f"{SIDEWAYS} === 0")


def test_a_card_and_a_practice_problem_in_the_book_outlast_a_reload(reader, book):
    reader.goto(f"{book}notebooks/19_practice.html")
    practice, card = (
        reader.locator(f'.live[data-name="{name}"]') for name in ("practice", "projection_matrix")
    )
    practice.scroll_into_view_if_needed()
    practice.get_by_role("button", name="Practise chapter 1").click()
    expect(practice).to_contain_text("Problem 1 of")
    for box in practice.get_by_role("textbox").all():  # The problem is drawn at random.
        box.fill("123456")
    for option in practice.get_by_role("radio").all()[:1]:
        option.check()
    practice.get_by_role("button", name="Check", exact=True).click()
    expect(practice.locator(".ls-verdict")).not_to_be_empty()
    problem = practice.locator(".ls-question, .ls-verdict").all_text_contents()

    card.scroll_into_view_if_needed()
    for answer, verdict in (("X @ X.T", "only when XᵀX = I"), ("X inv(X^T X) X^T", "Right.")):
        card.get_by_role("textbox").fill(answer)
        card.get_by_role("button", name="Check", exact=True).click()
        expect(card.locator(".ls-verdict")).to_contain_text(verdict)
    assert serious_faults(reader, "body") == []

    reader.reload()
    card.scroll_into_view_if_needed()
    expect(card.get_by_role("textbox")).to_have_value("X inv(X^T X) X^T", timeout=PATIENCE)
    expect(card.locator(".ls-badge")).to_contain_text("Checked")
    practice.scroll_into_view_if_needed()
    expect(practice.locator(".ls-question, .ls-verdict")).to_have_text(problem)


def test_the_book_adds_to_a_released_sites_record_and_leaves_one_that_it_cannot_read(reader, book):
    def answer():
        return reader.evaluate(
            """async () => (await import(new URL("live/record.js", location)))
                .changeEntry("questions", "q", () => ({ chosen: 1 }))"""
        )

    def stored():
        return json.loads(b64decode(reader.evaluate(AS_RELEASED)["content"]))

    reader.goto(f"{book}index.html")
    progress = NO_PROGRESS | {"exercises": {"均值": {"state": "checked"}}}
    for unreadable in ("", '{"format": "least', json.dumps(progress | {"version": 2})):
        before = store_as_released(reader, unreadable)
        assert not answer() and reader.evaluate(AS_RELEASED) == before

    before = store_as_released(reader, json.dumps(progress, ensure_ascii=False))
    assert answer()
    after = reader.evaluate(AS_RELEASED)
    assert after.keys() == before.keys() and after["size"] == len(b64decode(after["content"]))
    assert stored() == progress | {"questions": {"q": {"chosen": 1}}}

    with reader.expect_download() as download:
        reader.get_by_role("button", name="Download my work").click()
    store_as_released(reader, json.dumps(progress | {"exercises": {"loss": {"attempts": 1}}}))
    reader.locator("#work input").set_input_files(download.value.path())
    expect(reader.get_by_role("status")).to_contain_text("Your work is restored")
    assert stored()["exercises"].keys() == {"均值", "loss"} and stored()["questions"] == {"q": {"chosen": 1}}


def test_a_lab_of_the_book_is_dragged_in_another_engine(driver, book):
    wait = WebDriverWait(driver, PATIENCE / 1000).until

    def readings():
        return [
            each.text
            for each in driver.find_elements("css selector", "[data-name=drag_points] .ls-reading-value")
        ]

    driver.get(f"{book}notebooks/00_start.html")
    handle = wait(lambda _: driver.find_element("css selector", "[data-name=drag_points] .ls-handle"))
    driver.execute_script(f"{OVERHEAR}; arguments[0].scrollIntoView({{block: 'center'}})", handle)
    before = readings()
    ActionChains(driver).drag_and_drop_by_offset(handle, 0, -120).perform()
    wait(lambda _: driver.execute_script("return gestures.at(-1)?.kind === 'release'"))
    with closing(labs.drag_points()) as twin:
        for gesture in driver.execute_script("return gestures"):
            twin.perform(gesture)
        assert before != readings() == [reading.shown for reading in twin.scene.readings.values()]
