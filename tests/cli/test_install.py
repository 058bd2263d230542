"""The course as it is handed out: a wheel or a git URL, in a clean environment outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from playwright.sync_api import expect

from coursekit.course.folder import ORIGINAL, notebooks_of
from coursekit.jupyter.stored import LIVE_VIEW
from tests.needs import needs
from tools.browser import PATIENCE, LabView, NotebookPage, chromium, find_browser, jupyterlab
from tools.servers import serving

pytestmark = pytest.mark.install

SOURCES = ["lib", "coursekit", "content", "notebooks", "exercises", "solutions", "docs"]
SOURCE_FILES = ["pyproject.toml", "README.md", "LICENSE", ".gitignore"]
PROJECT = tomllib.loads((ORIGINAL / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PINS = ORIGINAL / "requirements.txt"
IS_OLDEST_PYTHON = PROJECT["requires-python"] == ">={}.{}".format(*sys.version_info)


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def uv(*arguments):
    program = shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv")
    program = needs(program, "uv, from requirements-test-e2e.txt")
    call(program, "--system-certs", "--no-python-downloads", *arguments)


def install(programs, *arguments):
    uv("pip", "install", "--python", programs.parent, *arguments)


def names(course):
    return [path.relative_to(course) for path in notebooks_of(course)]


def versions():
    """The oldest that pyproject.toml allows. Those have wheels only for the oldest Python, so others get the pins."""
    if IS_OLDEST_PYTHON:
        return [requirement.replace(">=", "==") for requirement in PROJECT["dependencies"]]
    return [line for line in PINS.read_text().splitlines() if "==" in line]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("install")


@pytest.fixture(scope="module")
def programs(home):
    """The programs' folder of a clean environment, holding the wheel and what it asks for, and no more."""
    uv("build", "--python", sys.executable, "--wheel", "--out-dir", home / "dist", ORIGINAL)
    uv("venv", "--python", sys.executable, home / "环境 one")
    programs = home / "环境 one" / ("Scripts" if os.name == "nt" else "bin")
    (home / "pins.txt").write_text("\n".join(versions()))
    install(programs, "--only-binary", ":all:", "-c", home / "pins.txt", *home.glob("dist/*.whl"))
    return programs


@pytest.fixture(scope="module")
def course(home, programs):
    assert "least-squares start" in call(programs / "least-squares", "copy", "my 课程", cwd=home)
    return home / "my 课程"


def test_the_wheel_carries_the_whole_course(course):
    assert names(course) == names(ORIGINAL)
    assert (course / "docs/commands.md").is_file()


def test_the_chapters_that_use_pandas_statsmodels_and_scikit_learn_run_in_the_copy(programs, course):
    """One kernel runs all three, and forgets its variables between them."""
    notebook = nbformat.v4.new_notebook()
    for number in ("09", "10", "11"):
        cells = nbformat.read(max(course.glob(f"notebooks/{number}_*.ipynb")), 4).cells
        code = ["%reset -f", *(cell.source for cell in cells if cell.cell_type == "code")]
        notebook.cells += map(nbformat.v4.new_code_cell, code)
    run = ["-X", "utf8", "-m", "nbconvert", "--to=notebook", "--execute", "--stdin", "--stdout"]
    given = nbformat.writes(notebook)
    ran = call(programs / "python", *run, input=given, cwd=course / "notebooks", encoding="utf-8")
    outputs = [output for cell in nbformat.reads(ran, 4).cells for output in cell.get("outputs", [])]
    assert any({LIVE_VIEW, "image/png"} <= set(output.get("data", {})) for output in outputs)


@pytest.mark.skipif(not IS_OLDEST_PYTHON, reason="The lower bounds have wheels only for the oldest Python.")
def test_tables_and_fits_are_right_at_the_lower_bounds(home, programs):
    testers = [pin for pin in PINS.read_text().splitlines() if pin.startswith(("pytest==", "hypothesis=="))]
    install(programs, "--target", home / "testers", *testers)  # The environment itself stays clean.
    without_nbval = ["--confcutdir=tests", "-o", "addopts=--import-mode=importlib", "-p", "no:cacheprovider"]
    command = [programs / "python", "-m", "pytest", "-q", "--tb=short", "--disable-warnings", *without_nbval]
    variables = os.environ | {"PYTHONPATH": str(home / "testers")}
    call(*command, "tests/tables", "tests/maths", cwd=ORIGINAL, env=variables)


def test_the_copy_opens_in_jupyterlab_behind_a_token(home, programs, course):
    fetch = build_opener(ProxyHandler({})).open
    with serving([programs / "python", "-m", "lib.cli", "start", course], home, cwd=home) as address:
        parts = urlsplit(address)
        assert (parts.hostname, parts.path) == ("127.0.0.1", "/lab/tree/notebooks/00_start.ipynb")
        notebook = parts._replace(path="/api/contents/notebooks/00_start.ipynb")
        assert json.load(fetch(notebook.geturl()))["type"] == "notebook"
        with pytest.raises(HTTPError, match="403"):
            fetch(notebook._replace(query="").geturl())


@pytest.mark.browser
def test_a_lab_answers_in_plain_jupyterlab_and_on_a_slide(home, programs, course):
    needs(find_browser(), "Chromium")

    def moves(lab):
        lab.drag(lab.slider("slope w"), 2000, 0)
        expect(lab.reading("w")).to_have_text("1.50")

    cells = ["from lib import labs", "labs.fit_by_hand()"]
    chapter = course / "notebooks/99_short.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells))), chapter)
    with chromium() as browser:
        with jupyterlab([programs / "python", "-m", "jupyterlab", "--allow-root"]) as server:
            notebook = NotebookPage(browser, server, server.write(*cells, setup=1))
            notebook.run_cell(1)  # The course's extension runs the setup cell first.
            moves(notebook.lab())
            notebook.close()
        with serving([programs / "least-squares", "present", "99"], home, cwd=course) as address:
            page = browser.new_page()
            page.goto(address, timeout=PATIENCE)
            page.locator(".ls-lab").wait_for(state="attached", timeout=PATIENCE)
            page.keyboard.press("End")
            moves(LabView(page.locator(".ls-lab")))
    chapter.unlink()


def test_the_installed_course_exports(home, programs, course):
    for name in ("notebooks/00_start.ipynb", "notebooks/01_loss.ipynb", "solutions/01_loss.ipynb"):
        (home / "short" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(course / name, home / "short" / name)
    call(programs / "least-squares", "export", home / "handout", cwd=home / "short")
    assert (home / "handout/notebooks/01_loss.html").is_file()


def test_an_instructor_adds_a_chapter_and_an_exercise_to_a_copy(home, programs):
    call(programs / "least-squares", "copy", "mine", cwd=home)
    for command in ("new 20_weights", "new 3", "refresh solutions/20_weights.ipynb"):
        call(programs / "least-squares", *command.split(), cwd=home / "mine")
    code = "import lib; print(lib.labs.weights_20_line(), lib.check('projection_3_slope', lambda x, y: x @ y / (x @ x)), lib.board())"
    shown = call(programs / "python", "-X", "utf8", "-c", code, cwd=home / "mine/notebooks", encoding="utf-8")
    assert "projection_3_slope: right" in shown and "20. Weights: 0 of 1" in shown


@pytest.mark.skipif(not shutil.which("git"), reason="Installing from a git URL needs git.")
def test_a_git_url_installs_the_same_course(home, programs):
    repository = home / "repository"
    for name in SOURCES:
        shutil.copytree(ORIGINAL / name, repository / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in SOURCE_FILES:
        shutil.copy(ORIGINAL / name, repository)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], [*author, "commit", "-m", "The course"]):
        call("git", *step, cwd=repository)
    install(programs, "--no-deps", "--reinstall", f"git+{repository.as_uri()}")
    call(programs / "least-squares", "copy", "from git", cwd=home)
    assert names(home / "from git") == names(ORIGINAL)
