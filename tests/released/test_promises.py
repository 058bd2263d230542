"""What was written against an earlier release still works: its names, its labs and its notebooks."""

import json
import re
import subprocess
import sys
from contextlib import closing
from dataclasses import fields
from pkgutil import resolve_name

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from coursekit.cli.authoring.refresh import executed
from lib import labs

pytestmark = pytest.mark.released

RELEASES = ("e1453dc", "db6f6f6")
WITHDRAWN = ("lib.checking",)  # CHANGELOG.md has the step for each
LIST_LABS = """
import json
from lib import labs
made = {name: getattr(labs, name)() for name in labs.__all__}
print(json.dumps({name: [list(lab.controls), list(lab.readout)] for name, lab in made.items()}))
"""
LIST_NAMES = """
import lib
print(*(f"{module.__name__}.{name}" for module in (lib, lib.kit) for name in module.__all__))
"""
# Drawing is most of a notebook's time, and today's notebooks test it.
TEXT_ONLY = """
get_ipython().display_formatter.active_types = ["text/plain"]
get_ipython().display_formatter.mimebundle_formatter.enabled = False
"""
RESET = "import gc\ngc.freeze()\n%reset -f"  # Or each reset collects garbage among all that was imported.


@pytest.fixture(scope="module")
def releases(unpack, tmp_path_factory):
    return [unpack(commit, tmp_path_factory.mktemp(commit)) for commit in RELEASES]


def printed_by(folder, code):
    """Python looks in the working directory first, so in a release's own folder the code runs on its `lib`."""
    return subprocess.check_output([sys.executable, "-c", code], cwd=folder, text=True)


def code_of(path):
    return tuple(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")


def test_every_name_in_the_user_docs_is_still_there(releases):
    latest = releases[-1]
    pages = [latest / "README.md", *latest.glob("docs/*.md")]
    text = "\n".join(page.read_text("utf-8") for page in pages if page.name != "contributing.md")
    words = set(re.findall(r"\w+", text))
    names = {name for name in printed_by(latest, LIST_NAMES).split() if name.rpartition(".")[2] in words}
    names |= set(re.findall(r'(?<!")\blib(?:\.\w+)+', text))  # not the style, which the notebooks use
    assert {"lib.cli", "lib.kit.problems", "lib.kit.slider", "lib.fit"} <= names
    for name in names:
        if not name.startswith(WITHDRAWN):
            resolve_name(name)


def test_every_lab_keeps_its_controls_and_readouts(releases):
    listed = [json.loads(printed_by(release, LIST_LABS)) for release in releases]
    assert all("fit_by_hand" in each for each in listed)
    for name in set().union(*listed):
        with closing(getattr(labs, name)()) as lab:
            for controls, readouts in (each[name] for each in listed if name in each):
                assert set(controls) <= {field.name for field in fields(lab.state)}, name
                assert set(readouts) <= set(lab.readout), name


def test_a_clone_that_was_never_updated_is_still_known_for_one(releases):
    """Or a newer package would find each of its chapters twice."""
    code = "import lib; print(lib.check('mean', 3).status)"
    assert printed_by(releases[-1] / "notebooks", code) == "right\n"


@pytest.mark.parametrize("folder", ["notebooks", "exercises", "solutions"])
def test_the_released_notebooks_run_in_a_folder_with_no_content(releases, folder, tmp_path):
    """They call every released id. One kernel runs them all, and forgets its variables between them."""
    paths = [path for release in releases for path in sorted(release.glob(f"{folder}/*.ipynb"))]
    sources = [cell for code in dict.fromkeys(map(code_of, paths)) for cell in (RESET, *code)]
    path = tmp_path / "notebooks" / "00_start.ipynb"
    path.parent.mkdir()
    nbformat.write(new_notebook(cells=list(map(new_code_cell, [TEXT_ONLY, *sources]))), path)
    checks = [cell for cell in executed(path).cells if re.search(r"^lib\.check\(", cell.source, re.MULTILINE)]
    statuses = {re.match(r"\w+: ([\w ]+)\.", cell.outputs[-1].data["text/plain"])[1] for cell in checks}
    assert statuses == {"right" if folder == "solutions" else "not attempted"}
