"""An instructor's own content: the guide's steps work as written, and mistakes get plain messages."""

import json
import re
import shutil

import nbformat
import numpy as np
import pytest

import lib
from coursekit.cli.authoring.check import content_faults
from coursekit.cli.authoring.lint_notebooks import sheet_faults
from coursekit.cli.authoring.refresh import tidy
from coursekit.cli.authoring.sheets import generate
from coursekit.course.folder import ORIGINAL, notebooks_of
from coursekit.jupyter.stored import LIVE_VIEW, with_still
from lib import labs
from lib.cli import main

GUIDE = (ORIGINAL / "docs/authoring.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"```\w+\n# (content/\S+)\n(.*?)```", GUIDE, re.DOTALL))
LAB, QUESTIONS, EXERCISES, SENTENCES = FILES


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A copy with chapter 3 alone, since the content comes with the package."""
    for path in notebooks_of(ORIGINAL):
        if path.stem == "03_projection":
            (tmp_path / path.parent.name).mkdir()
            shutil.copy(path, tmp_path / path.parent.name)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def write(course, files):
    for name, text in files.items():
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        (course / name).write_text(text, encoding="utf-8")


def test_a_new_chapter_passes_and_appears_everywhere(course, capsys):
    assert main(["new", "20_weights"]) == 0
    assert main(["check", "20"]) == 1 and "Refresh it" in capsys.readouterr().out
    assert [main(["refresh", "20"]), main(["check", "weights"])] == [0, 0]

    assert labs.weights_20_line().readout["w"] == 0.3
    assert "through the origin" in repr(lib.ask("weights-20-zero-loss"))
    assert lib.check("weights_20_slope", lambda x, y: y.sum() / x.sum()).mistake == "ratio_of_sums"
    assert "20. Weights: 0 of 1" in repr(lib.board())
    assert "derivative of the loss" in lib.exercise("weights_20_slope").exercise.worked_solution()
    assert "np.sum" not in (course / "exercises/20_weights.ipynb").read_text(encoding="utf-8")

    record = {"weights_20_slope": {"attempts": 2, "mistakes": {"ratio_of_sums": 2}}}
    write(
        course,
        {"in/Ada.json": json.dumps({"format": "least-squares-progress", "version": 1, "exercises": record})},
    )
    assert [main(["export", "handout"]), main(["report", "in"])] == [0, 0]
    assert "The best slope" in capsys.readouterr().out
    assert "20. Weights" in (course / "handout/index.html").read_text(encoding="utf-8")


def test_refresh_keeps_stills_and_text_but_no_plain_widget():
    v4 = nbformat.v4
    data, metadata = with_still("ours", {"text/plain": "still"})
    plain = v4.new_output("display_data", {LIVE_VIEW: {"model_id": "theirs"}, "text/plain": "IntSlider()"})
    text = v4.new_output("stream", text="printed")
    cell = v4.new_code_cell(outputs=[v4.new_output("display_data", data, metadata=metadata), plain, text])
    still, printed = tidy(v4.new_notebook(cells=[cell])).cells[0].outputs
    assert (still.data, printed.text) == ({"text/plain": "still"}, "printed")


def test_an_exercise_joins_an_existing_chapter(course):
    before = re.search(r"3\. Projection: 0 of (\d+)", repr(lib.board()))[1]
    assert main(["new", "3"]) == 0
    assert main(["refresh", "solutions/03_projection.ipynb"]) == 0
    generate(course, "03_projection")
    assert not list(sheet_faults(course, "03_projection"))
    sheet = nbformat.read(course / "exercises/03_projection.ipynb", 4)
    assert any(cell.source.startswith(f"## 3.{int(before) + 1} The best slope") for cell in sheet.cells)
    assert f"3. Projection: 0 of {int(before) + 1}" in repr(lib.board())


@pytest.mark.parametrize(
    ("name", "said"),
    [("weights", "two digits"), ("03_other", "belongs to 03_projection"), ("20_a", "exists")],
)
def test_new_refuses_and_writes_nothing(course, capsys, name, said):
    write(course, {"content/20_a/questions.toml": "# mine"})
    before = sorted(course.rglob("*"))
    assert main(["new", name]) == 1 and said in capsys.readouterr().err
    assert sorted(course.rglob("*")) == before


def test_the_guides_code_works(course):
    write(course, FILES)
    assert list(map(str, content_faults("20_centre"))) == []
    lab = labs.balance()
    lab.set(guess=3.5)
    assert lab.readout == {"loss": 3.625, "mean": 3.5}
    assert lib.check("centre_by_hand", 2).mistake == "median"
    answer = re.search(r"```python\n(def least_loss.*?)```", GUIDE, re.DOTALL)[1]
    scope = {"np": np, "lib": lib}
    exec(answer.replace("lib.check", "verdict = lib.check"), scope)
    assert scope["verdict"].status == "right"


MISTAKES = {
    "an id of ours": (QUESTIONS, "centre-outlier", "start-shapes", r"questions.toml: .*also used in .*00_start"),
    "no hints": (SENTENCES, 'hints = ["Find', 'hint = ["Find', r"exercises.toml, line 16: .*least_loss.hint is unknown"),
    "no reply": (SENTENCES, "mistakes.median", "# ", r"line 3: The key centre_by_hand.mistakes.median is missing"),
    "no table": (SENTENCES, "[least_loss]", "[least]", r"exercises.toml: The table \[least_loss\] is missing"),
    "no kind": (QUESTIONS, 'kind = "predict"', "", r"line 1: The key centre-outlier.kind is missing"),
    "no right option": (QUESTIONS, "right = true,", "", r"Exactly one option"),
    "not TOML": (QUESTIONS, "options = [", "options = ", r"questions.toml: It is not valid TOML.*line 4[^.]*\.$"),
    "a backslash": (QUESTIONS, "best constant", r"$\sum$", r"not valid TOML.*line 3.*single quotes"),
    "not Python": (EXERCISES, "sheet = kit.Sheet()", "sheet = = 1", r"exercises.py, line 6: SyntaxError"),
    "raises at an end": (LAB, "np.mean(", "1 / state.guess * np.mean(", r"balance.py, line 19: With guess=0.*ZeroDivisionError"),
    "raises in a drag": (LAB, "np.mean(", "1 / min(state.y) * np.mean(", r"dragged .* With guess=7.0, .* y=\(0, 2.0"),
    "a mark's option": (LAB, 'key="residual"', "size=y", r"balance.py, line 25: .*size cannot be used"),
    "blank": (LAB, '"value y", 0, 10', '"value y", 20, 30', r"balance.py: .*'Four values' is blank"),
    "misnamed": (LAB, "def balance", "def scales", r"balance.py: It needs a function balance\(\)"),
    "no mistake": (EXERCISES, "np.median(y)", "y.sum() / 3", r"exercises.py: .*median gives the right answer"),
    "no good numbers": (EXERCISES, "rng.integers(1, 13, 3)", "(1, 2, 3)", r"exercises.py: In the exercise centre_by_hand"),
    "the answer raises": (EXERCISES, "np.var(y) / 2", "np.vr(y)", r"exercises.py, line 28: .*AttributeError"),
}  # fmt: skip


@pytest.mark.parametrize("mistake", MISTAKES)
def test_an_authors_mistake_is_named_with_its_file_and_takes_nothing_else_down(course, mistake):
    name, old, new, said = MISTAKES[mistake]
    assert old in FILES[name]
    write(course, FILES | {name: FILES[name].replace(old, new)})
    assert re.search(said, str(next(content_faults("20_centre"))))
    assert lib.check("loss", ...).status == "not attempted"
    assert "3. Projection" in repr(lib.board()) and lib.ask("loss-by-hand") and labs.fit_by_hand().readout


def test_a_learner_who_meets_a_broken_file_is_told_where(course):
    write(course, FILES | {EXERCISES: "import nothing_like_this"})
    with pytest.raises(ValueError, match=r"exercises.py, line 1: ModuleNotFoundError"):
        lib.exercise("least_loss")
