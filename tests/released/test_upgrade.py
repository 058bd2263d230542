"""A clone of the last release, installed and worked in, takes this work tree with its own `run.py update`."""

import base64
import csv
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from coursekit.course.folder import ORIGINAL
from tests.cli.working import contents, edit, only_run, sources

pytestmark = pytest.mark.released

RELEASE = "db6f6f6"
CHAPTER, SHEET = "notebooks/01_loss.ipynb", "exercises/01_loss.ipynb"
LEARN = """
import lib, numpy as np
lib.check("mean", 9)
lib.check("mean", 3)
lib.check("least_loss", lambda y: np.var(y) / 2)
"""


def call(*command, cwd):
    """Run as a user would, with progress kept in the course folder."""
    variables = {name: value for name, value in os.environ.items() if name != "LEAST_SQUARES_PROGRESS"}
    variables |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "PYTHONUTF8": "1"}
    done = subprocess.run(command, cwd=cwd, env=variables, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run(clone, *arguments):
    return call(sys.executable, "run.py", *arguments, cwd=clone)


def python(clone, *arguments, cwd=None):
    program = clone / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    return call(program, *arguments, cwd=cwd or clone / "notebooks")


def commit(folder):
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    call("git", "add", "--all", cwd=folder)
    call("git", *author, "commit", "-m", "A release", cwd=folder)


def publish_work_tree(upstream):
    call("git", "rm", "-r", ".", cwd=upstream)
    names = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ORIGINAL)
    for name in names.split("\0"):
        if (ORIGINAL / name).is_file():
            (upstream / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ORIGINAL / name, upstream / name)
    commit(upstream)


def lend_packages(clone):
    """Make the clone's environment, which sees this one's packages, so that pip installs only the course."""
    call(sys.executable, "-m", "venv", "--clear", clone / ".venv", cwd=clone)
    packages = python(clone, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").strip()
    Path(packages, "lent.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")


def write_chapter(clone):
    """Chapter 20, from the examples in the release's own guide."""
    run(clone, "new", "20_centre")
    shutil.rmtree(clone / "content/20_centre")
    blocks = re.findall(
        r"```(?:python|toml)\n(.*?)```", (clone / "docs/authoring.md").read_text("utf-8"), re.S
    )
    for block in blocks:
        if named := re.match(r"# (content/\S+)", block):
            (clone / named[1]).parent.mkdir(parents=True, exist_ok=True)
            (clone / named[1]).write_text(block, encoding="utf-8")

    chapter = nbformat.read(clone / "notebooks/20_centre.ipynb", 4)
    chapter.cells[2:] = map(new_code_cell, ['ask("centre-outlier")', "labs.balance()"])
    nbformat.write(chapter, clone / "notebooks/20_centre.ipynb")

    answers = {
        "The best constant": 'lib.check("centre_by_hand", 4)',
        "Its formula": 'lib.check("best_constant", "sum(y) / n")',
        "The smallest loss": blocks[-1].strip(),
    }
    solutions = nbformat.read(clone / "solutions/20_centre.ipynb", 4)
    del solutions.cells[3:]
    for place, (title, code) in enumerate(answers.items(), 1):
        solutions.cells += [
            new_markdown_cell(f"## 20.{place} {title}\n\nFind it."),
            new_code_cell(code, metadata={"tags": ["answer"]}),
            new_markdown_cell("Set the derivative to zero.", metadata={"tags": ["solution"]}),
        ]
    nbformat.write(solutions, clone / "solutions/20_centre.ipynb")
    run(clone, "refresh", "20")


def own_files(folder):
    """What the learner and the instructor made."""
    chapter = [path for path in folder.glob("content/20_centre/**/*.*") if path.suffix != ".pyc"]
    paths = [folder / SHEET, folder / "progress.json", *folder.glob("*/20_centre.ipynb"), *chapter]
    return {path: path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def home(unpack, tmp_path_factory):
    """Holds `clone` and its `copy` as they were left under the old release, and the new one `upstream`."""
    home = tmp_path_factory.mktemp("upgrade")
    upstream, clone = unpack(RELEASE, home / "upstream"), home / "clone"
    call("git", "init", cwd=upstream)
    commit(upstream)
    call("git", "clone", upstream, clone, cwd=home)
    lend_packages(clone)
    write_chapter(clone)
    run(clone, "copy", home / "copy")
    for folder in (clone, home / "copy"):
        only_run(folder / CHAPTER)
        edit(folder / SHEET, "my answer")
        python(clone, "-c", LEARN, cwd=folder / "notebooks")
    python(clone, "-m", "compileall", "-q", clone / "lib")
    publish_work_tree(upstream)
    return home


@pytest.fixture(scope="module")
def before(home):
    return {name: own_files(home / name) for name in ("clone", "copy")}


@pytest.fixture(scope="module")
def clone(home, before):
    run(home / "clone", "update")
    return home / "clone"


def test_the_clone_has_the_new_release_and_its_owners_work(home, before, clone):
    assert own_files(clone) == before["clone"]
    changed = call("git", "diff", "--name-only", "@{upstream}", cwd=clone).split()
    # A notebook that was only run keeps its outputs, if the release has not changed it.
    assert changed in ([SHEET], [SHEET, CHAPTER])
    assert list(filter(None, sources(clone / CHAPTER))) == sources(home / "upstream" / CHAPTER)
    left, released = ({path.name for path in folder.glob("lib/*")} for folder in (clone, home / "upstream"))
    assert left - {"__pycache__"} == released


def test_its_environment_has_the_new_server_settings_and_extension(clone):
    settings = clone / ".venv/etc/jupyter/jupyter_server_config.d/least-squares-course.json"
    [module] = json.loads(settings.read_bytes())["ServerApp"]["jpserver_extensions"]
    assert Path(python(clone, "-c", f"import {module} as m; print(m.__file__)").strip()).is_relative_to(clone)
    extension = contents(clone / "coursekit/jupyter/labextensions")
    assert extension and contents(clone / ".venv/share/jupyter/labextensions") == extension


def test_the_instructors_chapter_passes_its_check_and_can_be_refreshed(clone, tmp_path):
    course = tmp_path / "course"
    for pattern in ("notebooks/00_start.ipynb", "*/20_centre.ipynb"):
        for path in clone.glob(pattern):
            (course / path.parent.name).mkdir(parents=True, exist_ok=True)
            shutil.copy(path, course / path.parent.name)
    sheet = sources(course / "exercises/20_centre.ipynb")
    run(clone, "check", "20")
    run(clone, "refresh", "20", "--course", course)
    assert sources(course / "exercises/20_centre.ipynb") == sheet


def test_a_copied_folder_is_brought_up_to_date_from_a_notebook(home, before, clone):
    copy = home / "copy"
    python(clone, "-m", "IPython", "--HistoryManager.enabled=False", "-c", "%run -m lib.cli copy .", cwd=copy)
    assert sources(copy / SHEET)[-1] == "my answer"
    assert (copy / "progress.json").read_bytes() == before["copy"][copy / "progress.json"]
    assert list(filter(None, sources(copy / CHAPTER))) == sources(clone / CHAPTER)
    assert (copy / "docs/authoring.md").read_bytes() == (clone / "docs/authoring.md").read_bytes()
    assert {path.name for path in copy.rglob("*.new*")} <= {"01_loss.new.ipynb"}


def test_progress_and_downloaded_work_still_show_their_passes(clone, tmp_path):
    assert "20. The centre: 1 of 3" in python(clone, "-c", "import lib; print(lib.board())")

    progress = (clone / "progress.json").read_bytes()
    files = {
        "progress.json": {"type": "file", "format": "base64", "content": base64.b64encode(progress).decode()},
        SHEET: {"type": "notebook", "format": "json", "content": json.loads((clone / SHEET).read_bytes())},
    }
    (tmp_path / "Ada").mkdir()
    work = {"format": "least-squares-work", "version": 1, "files": files}
    (tmp_path / "Ada/least-squares-work.json").write_text(json.dumps(work))
    run(clone, "report", tmp_path)
    [row] = csv.DictReader((tmp_path / "report.csv").read_text("utf-8-sig").splitlines())
    assert (row["learner"], row["mean"], row["least_loss"]) == ("Ada", "checked", "checked")
