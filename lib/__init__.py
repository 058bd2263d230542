"""The mathematics of the course, in NumPy. To read it, start with these three files:

loss.py      the squared loss and its gradient (chapter 1)
solvers.py   five ways to solve the normal equations (chapter 2)
descent.py   gradient descent and its relatives (chapter 4)

docs/api.md lists every public name. The labs and exercises run on a separate package, `coursekit`.
"""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from coursekit.library import Library, use_library
from lib.descent import conjugate_gradients, descend, descend_in_batches, learning_rate_limit
from lib.diagnostics import durbin_watson, variance_inflation
from lib.features import Standardiser, hinges, indicators, powers, products
from lib.fit import fit, fit_in_chunks
from lib.inference import Fit, f_test
from lib.lasso import fit_lasso
from lib.logistic import fit_logistic
from lib.loss import design_matrix, gradient, loss
from lib.model import RankWarning
from lib.robust import fit_absolute, fit_huber

# Loaded on first use, so that `import lib` costs little more than `import numpy`.
_LAZY = {
    "ask": "coursekit.questions:ask",
    "colours": "coursekit.labs.theme:LIGHT",
    "kit": "lib.kit",
    "labs": "lib.labs",
    "load_data": "lib.datasets:load_data",
    "read_table": "coursekit.tables.reading:read_table",
    "TableError": "coursekit.tables.errors:TableError",
    "TableWarning": "coursekit.tables.errors:TableWarning",
    "check": "coursekit.grading:check",
    "Verdict": "coursekit.grading.verdict:Verdict",
    "exercise": "coursekit.grading:exercise",
    "set_language": "coursekit.course.translations:set_language",
    "board": "coursekit.grading.overview:board",
    "practice": "coursekit.grading.practice.host:practice",
    "read_progress": "coursekit.course.progress:read_progress",
    "ProgressError": "coursekit.course.progress:ProgressError",
}

__all__ = [
    "Fit",
    "RankWarning",
    "Standardiser",
    "conjugate_gradients",
    "descend",
    "descend_in_batches",
    "design_matrix",
    "durbin_watson",
    "f_test",
    "fit",
    "fit_absolute",
    "fit_huber",
    "fit_in_chunks",
    "fit_lasso",
    "fit_logistic",
    "gradient",
    "hinges",
    "indicators",
    "learning_rate_limit",
    "loss",
    "powers",
    "products",
    "variance_inflation",
    *_LAZY,
]

_HERE = Path(__file__).resolve().parent
# The mathematics is all that has loaded so far.
_MATHEMATICS = tuple(name for name in list(sys.modules) if name.startswith("lib."))
use_library(Library(_HERE, _HERE / "data", _MATHEMATICS))

if sys.platform == "emscripten":
    import_module("coursekit.jupyter.in_browser").set_up()


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'lib' has no attribute {name!r}")
    module, _, attribute = _LAZY[name].partition(":")
    return getattr(import_module(module), attribute) if attribute else import_module(module)


def __dir__() -> list[str]:
    return __all__
