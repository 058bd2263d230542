import re
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

import nbformat
import numpy as np
import pytest
from matplotlib.image import imsave
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from coursekit.cli.copying import copy
from coursekit.cli.slides.figures import ROOM, SMALLEST_TEXT
from coursekit.course.folder import ORIGINAL, chapters, read_notebook
from coursekit.jupyter.stored import METADATA_KEY
from coursekit.questions.bank import all_questions
from tools.browser import LATE_SCRIPT, PATIENCE, LabView
from tools.servers import serving

# One of each shape, since a slide is scaled to its screen.
SCREENS = [{"width": 1024, "height": 768}, {"width": 1920, "height": 1080}]
SMALL_WIDE_SCREEN = {"width": 1280, "height": 720}
FAULTS = Path(__file__).with_name("slide_faults.js").read_text(encoding="utf-8").rstrip(";\n")
PREDICTION = next(name for name, question in all_questions().items() if question.kind == "predict")
TAGGED = {"tags": ["slide"]}
SHORT_CHAPTER = [
    new_markdown_cell("# A short chapter\n\nLong prose."),
    new_code_cell(
        "import lib\nfrom lib import ask, labs\nlib.check('mean', 3)\nopen('written.csv', 'w').close()"
    ),
    new_markdown_cell("## First\n\nThe loss is $J = r^2/2$.", metadata=TAGGED),
    new_code_cell(f"ask({PREDICTION!r})"),
    new_code_cell("labs.fit_by_hand()"),
    new_markdown_cell("The end.", metadata=TAGGED),
]
OWN_QUESTION = """[heavy]
kind = "check"
question = "Which point pulls hardest?"
options = [{text = "The heavy one", reply = "Yes.", right = true}, {text = "Neither", reply = "No."}]
"""
OWN_CHAPTER = [
    new_markdown_cell("# My own chapter"),
    new_code_cell("import lib\nfrom lib import ask as quiz"),
    new_markdown_cell("## A picture\n\nFrom our survey:\n\n![survey](wide.jpeg)", metadata=TAGGED),
    new_markdown_cell('<img src="tall.png" width="1080">\n\n- One\n- Two', metadata=TAGGED),
    new_code_cell("for name in ['heavy']:\n    display(quiz(name))"),
    new_code_cell("print(*range(8), sep='\\n')\ngetattr(lib.labs, 'fit_by_hand')()"),
    new_markdown_cell("## An exercise\n\nFind the sum of the residuals, and the loss $J$."),
    new_code_cell("lib.exercise('loss_by_hand')"),
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("slides")
    copy(home / "my 课程", solutions=False)
    broken = [new_code_cell("1 / 0"), SHORT_CHAPTER[-1]]
    slow = [new_code_cell("import time; time.sleep(0.2)") for _ in range(600)]
    (home / "my 课程/content/97_own").mkdir(parents=True)
    (home / "my 课程/content/97_own/questions.toml").write_text(OWN_QUESTION)
    for name, shape in {"wide.jpeg": (1080, 1920), "tall.png": (1920, 1080)}.items():
        imsave(home / "my 课程/notebooks" / name, np.indices(shape).sum(axis=0))
    own = {"96_slow": slow, "97_own": OWN_CHAPTER, "98_short": SHORT_CHAPTER, "99_broken": broken}
    for name, cells in own.items():
        nbformat.write(new_notebook(cells=cells), home / f"my 课程/notebooks/{name}.ipynb")
    return home


@pytest.fixture(scope="module")
def present(browser, home):
    """Opens a chapter's slides. The test fails on a script error, a missing file or an outside request."""

    @contextmanager
    def open_slides(chapter, wait=True):
        faults.clear()
        page.goto(address.replace("00_start", chapter), wait_until="commit")
        if wait:
            wait_until_live(page)
        try:
            yield page
            assert faults == []
        finally:
            page.goto(urljoin(address, "/api"))  # Leaving the page ends its kernel.
            page.unroute_all()
            page.set_viewport_size(SMALL_WIDE_SCREEN)

    def is_outside(url):
        return url.startswith("http") and not url.startswith(urljoin(address, "/"))

    command = [sys.executable, "-m", "lib.cli", "present", "0", "--course", home / "my 课程"]
    # One page serves them all, since it then keeps Voilà's scripts compiled.
    with serving(command, home) as address, browser.new_page(viewport=SMALL_WIDE_SCREEN) as page:
        faults = []
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: str(error) != LATE_SCRIPT and faults.append(str(error)))
        page.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
        page.on("request", lambda request: is_outside(request.url) and faults.append(request.url))
        yield open_slides


def wait_until_live(page):
    page.locator(".preparing[hidden]").wait_for(state="attached")


def kernels(page):
    return {kernel["id"] for kernel in page.request.get(urljoin(page.url, "/api/kernels")).json()}


def kernel_of(page):
    """The page is streamed, so the element can be there before all of its text."""
    read = """() => {
        try { return JSON.parse(document.getElementById("jupyter-config-data").textContent).kernelId; }
        catch { return null; }
    }"""
    return page.wait_for_function(read, polling=50).json_value()


def expect_ended(page, kernel):
    deadline = time.monotonic() + PATIENCE / 1000
    while kernel in kernels(page):
        assert time.monotonic() < deadline, "The kernel is still running."
        page.wait_for_timeout(100)


def expect_slide(page, number):
    expect(page.locator(".bar .number")).to_have_text(f"{number} / 6")


def faults_in(page, screens):
    # A question is at its largest once it is answered.
    page.locator(".ls-question").evaluate_all("all => all.map(q => q.dispatchEvent(new Event('ls-reveal')))")
    count = page.locator(".slide").count() + page.locator("[data-tests-prediction]").count()
    faults = []
    for screen in screens:
        page.set_viewport_size(screen)
        width, smallest = screen["width"], 24 * (screen["height"] == 1080)
        limits = {"smallestText": smallest, "figureRoom": ROOM, "figureText": SMALLEST_TEXT}
        faults += [f"{width} wide, {fault}" for fault in page.evaluate(FAULTS, limits | {"count": count})]
        expect(page.locator(".bar .number")).to_have_text(f"{count} / {count}")
        page.keyboard.press("o")
        if page.locator(".overview .content").evaluate("all => all.scrollHeight > all.clientHeight + 1"):
            faults.append(f"the overview scrolls, {width} wide")
        page.keyboard.press("Escape")
    return "\n".join(faults)


@pytest.mark.parametrize("chapter", chapters(ORIGINAL), ids=lambda path: path.stem)
def test_every_slide_fits_every_screen(present, chapter):
    outputs = [output for cell in read_notebook(chapter).cells for output in cell.get("outputs", [])]
    stills = [output for output in outputs if METADATA_KEY in output.get("metadata", {})]
    with present(chapter.stem) as page:
        assert page.locator(".slide.lab").count() == sum("image/png" in still.data for still in stills)
        assert not (faults := faults_in(page, SCREENS)), faults


def test_an_instructors_chapter_needs_no_stored_output_and_fits(present):
    with present("97_own") as page:
        kinds = page.locator(".slide").evaluate_all("all => all.map(slide => slide.classList[1])")
        assert kinds == ["title", "idea", "idea", "question", "figure", "lab", "exercise"]
        assert not (faults := faults_in(page, [SMALL_WIDE_SCREEN, *SCREENS])), faults
        page.get_by_role("button", name="Show solution").click()
        expect(page.locator(".ls-worked math").first).to_be_visible()


def test_teaching_with_a_clicker_and_a_kernel_that_goes(present, home):
    with present("98_short") as page:
        press, slide = page.keyboard.press, page.locator(".slide.current")
        assert "Long prose" not in page.locator("#deck").text_content()
        assert "labs.fit_by_hand" not in page.locator("#deck").text_content()
        press("ArrowRight")
        expect(slide.locator("math msup")).to_be_visible()

        # A prediction comes before its lab, and returns afterwards to be answered. Shift leaves it open.
        question = slide.locator(".ls-question")
        for number in (3, 5):
            press("PageDown")
            expect_slide(page, number)
            expect(question).to_have_attribute("data-revealed", "false")
            press("Shift+PageDown" if number == 5 else "PageDown")
        press("PageUp")
        expect(question).to_have_attribute("data-revealed", "false")
        press("PageDown")
        expect(question).to_have_attribute("data-revealed", "true")
        expect_slide(page, 5)
        press("PageUp")

        # A focused slider keeps the arrow keys, and gives up the clicker's.
        lab = LabView(slide.locator(".ls-lab"))
        slider = lab.root.get_by_role("slider").first
        slider.focus()
        with lab.redrawn():
            press("ArrowRight")
        expect_slide(page, 4)
        value = slider.get_attribute("aria-valuenow")
        page.evaluate(  # Both within one frame, as on a busy machine.
            """() => ["PageDown", "ArrowLeft"].forEach((key) =>
                document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })))"""
        )
        assert page.url.endswith("#4")
        expect(slider).to_have_attribute("aria-valuenow", value)

        loss = lab.root.locator(".ls-reading-value").first
        before = loss.text_content()
        lab.drag(lab.handles.first, 40, -40)
        expect(loss).not_to_have_text(before)

        # A lab whose kernel has gone says so. The reload ends the old kernel, and keeps the place.
        kernel, notice = kernel_of(page), slide.locator(".ls-notice")
        [token] = [cookie["value"] for cookie in page.context.cookies() if cookie["name"] == "_xsrf"]
        signed = {"X-XSRFToken": token}
        assert page.request.post(urljoin(page.url, f"/api/kernels/{kernel}/restart"), headers=signed).ok
        with page.expect_navigation(wait_until="commit"):
            notice.get_by_role("button", name="Reload").click()
        wait_until_live(page)
        expect_ended(page, kernel)
        expect_slide(page, 4)
        expect(lab.handles.first).to_be_visible()

        press("o")
        page.get_by_role("button", name="2 Idea").click()
        expect_slide(page, 2)
        for wake in (lambda: press("PageDown"), lambda: press("Escape"), lambda: page.mouse.click(300, 300)):
            press("b")
            expect(page.locator("body")).to_have_class(re.compile("blank"))
            wake()
            expect(page.locator("body")).not_to_have_class(re.compile("blank"))
            expect_slide(page, 2)
        for key in ("o", "PageDown", "PageDown", "PageUp", "."):
            press(key)
        expect(page.locator(".overview")).to_be_hidden()
        expect_slide(page, 3)

        press("Shift+PageDown")
        expect(notice).to_be_empty()
        assert page.request.delete(urljoin(page.url, f"/api/kernels/{kernel_of(page)}"), headers=signed).ok
        expect(notice).to_contain_text("Reload the page")
    assert not [*home.rglob("progress.json*"), *home.rglob("written.csv")]


def test_a_page_left_while_the_chapter_runs_leaves_no_kernel(present):
    with present("96_slow", wait=False) as page:
        kernel = kernel_of(page)
        page.goto(urljoin(page.url, "/api"))
        expect_ended(page, kernel)


def test_before_the_widgets_load_no_question_is_skipped_and_no_kernel_is_left(present):
    with present("98_short", wait=False) as page:
        page.route("**/api/kernels/*", lambda _route: None)  # Never answered, as on a very slow computer.
        page.wait_for_load_state("domcontentloaded")
        for _ in range(4):
            page.keyboard.press("PageDown")
        expect_slide(page, 3)
        kernel = kernel_of(page)
        page.goto(urljoin(page.url, "/api"))
        expect_ended(page, kernel)


def test_a_half_slide_is_waited_for_a_failure_is_shown_and_another_chapter_opens_in_full_screen(present):
    with present("99_broken") as page:
        half = '<section class="slide idea" id="half"><h2>Half</h2></section>'
        page.locator("#deck").evaluate("(deck, half) => deck.insertAdjacentHTML('afterbegin', half)", half)
        expect(page.locator(".current")).to_have_class("slide title current")
        page.locator("#half").evaluate("half => half.remove()")

        page.keyboard.press("PageDown")
        expect(page.locator(".slide.current")).to_contain_text("ZeroDivisionError")

        page.keyboard.press("f")
        page.wait_for_function("document.fullscreenElement")
        page.keyboard.press("o")
        page.get_by_role("link", name="98").click()
        chapter = page.frame_locator("iframe.chapter")
        wait_until_live(chapter)
        page.keyboard.press("PageDown")
        expect_slide(chapter, 2)
        assert page.evaluate("document.fullscreenElement !== null")
        assert page.evaluate("location.href").endswith("98_short.ipynb#2")
        page.keyboard.press("f")
        page.wait_for_function("!document.fullscreenElement")
