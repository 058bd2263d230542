"""The public vocabulary for writing a lab or an exercise. docs/authoring.md teaches it; docs/api.md lists it.

Each name loads on first use, so that declaring an exercise imports neither widgets nor matplotlib.
"""

import ast
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

# ruff: noqa: F401
if TYPE_CHECKING:
    from lib.checking.declaring import Sheet
    from lib.checking.kinds.by_hand import ByHand
    from lib.checking.kinds.challenge import Challenge
    from lib.checking.kinds.choice import Choice
    from lib.checking.kinds.formula import Formula
    from lib.checking.kinds.function import Function
    from lib.checking.kinds.in_lab import InLab
    from lib.checking.kinds.proof import Proof
    from lib.checking.kinds.written import Written
    from lib.drawing.axis import Axis
    from lib.drawing.controls import choice, slider, switch
    from lib.drawing.lab import Lab
    from lib.drawing.marks import Mark, Side, Style, arrows, boxes, line, points, polygon, segments, text
    from lib.drawing.numbers import number, power_of_ten, say
    from lib.drawing.scene import Handles, Panel, Reading, Scene
    from lib.drawing.space import Camera, right_angle
    from lib.drawing.theme import Role
    from lib.kit.pictures import line_handles, loss_contours, residual_sticks, straight_line, with_entry
    from lib.language import _
    from lib.maths.fitting import fit_quietly
    from lib.maths.solvers import SOLVERS
    from lib.tables.cells import look_alikes

_HOME_OF = {  # Read from the imports above, so that each name is listed once.
    alias.name: module
    for node in ast.walk(ast.parse(Path(__file__).read_bytes()))
    if isinstance(node, ast.ImportFrom) and (module := node.module or "").startswith("lib.")
    for alias in node.names
}
__all__ = sorted(_HOME_OF)

if not TYPE_CHECKING:  # Or a type checker would accept any name at all.

    def __getattr__(name: str) -> Any:
        if name not in _HOME_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(_HOME_OF[name]), name)  # A drag looks it up often.
        return value


def __dir__() -> list[str]:
    return __all__
