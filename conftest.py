"""Settings for every test, the notebooks included."""

import os
import tempfile
from pathlib import Path

import nbval.kernel
import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

import lib  # noqa: F401 (It tells the engine about the course.)

ROOT = Path(__file__).parent
END_TO_END_MARKS = ("browser", "install", "released")
END_TO_END = " or ".join(END_TO_END_MARKS)
END_TO_END_FOLDERS = [ROOT / "tests/browser", ROOT / "tests/cli", ROOT / "tests/released"]
IMPORT_PLAYWRIGHT = [ROOT / "tests/browser", ROOT / "tests/cli/test_install.py"]
# The longest go first, so that no core is left alone with one at the end.
LONGEST = [
    "tests/cli/test_install.py",
    "tests/released/",
    "tests/cli/",
    "tests/browser/test_slides.py",
    "tests/browser/test_site.py",
]

_scratch = tempfile.TemporaryDirectory()
nbval.kernel.pformat = str  # It lays out every message, pictures included, for a log that is off.


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--e2e", action="store_true", help=f"run the tests marked {END_TO_END}, not the others")


def pytest_configure(config: pytest.Config) -> None:
    """Choose one of the two suites, unless a path or -m has chosen the tests."""
    if config.args_source is pytest.Config.ArgsSource.TESTPATHS and not config.option.markexpr:
        config.option.markexpr = END_TO_END if config.option.e2e else f"not ({END_TO_END})"
    # For the workers and kernels. With every core taken, NumPy's own threads only wait for one another.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")


def _leads_to_end_to_end_tests(path: Path) -> bool:
    return any(path.is_relative_to(folder) or folder.is_relative_to(path) for folder in END_TO_END_FOLDERS)


def pytest_itemcollected(item: pytest.Item) -> None:
    if any(map(item.get_closest_marker, END_TO_END_MARKS)) and not _leads_to_end_to_end_tests(item.path):
        raise pytest.UsageError(
            f"Neither suite would run {item.nodeid}. See END_TO_END_FOLDERS in conftest.py."
        )


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """A learner's install has no Playwright, and the end-to-end suite need not import the other one."""
    if config.option.markexpr == END_TO_END and not _leads_to_end_to_end_tests(collection_path):
        return True
    return True if collection_path in IMPORT_PLAYWRIGHT and not config.option.e2e else None


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    items.sort(key=lambda item: [not item.nodeid.startswith(path) for path in LONGEST])
    for item in items:
        if isinstance(item, IPyNbCell):
            item.output_timeout = 60  # a busy machine can exceed nbval's own 5 s (nbval#231)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    """Each test, and each notebook's kernel, starts with an empty progress file that is not the learner's."""
    notebook = item.getparent(IPyNbFile)
    os.environ["LEAST_SQUARES_PROGRESS"] = str(Path(_scratch.name) / f"{id(notebook or item)}.json")
    # nbval compares no picture.
    os.environ["PYTHONSTARTUP"] = str(ROOT / "tests/no_stills.py") if notebook else ""
