"""Transplant: put a value from the reference in place of one part of the answer.

If the whole is then right, the fault lies in that part, whatever it is.
"""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from lib.checking.diagnosis.budget import Budget
from lib.checking.diagnosis.case import Case, Finding, Results
from lib.checking.diagnosis.edits import Edit, Slot, names_in, slots
from lib.checking.diagnosis.programs import HOLE, Place, Program
from lib.checking.values import as_numbers, entries, outcome, same


def with_hole(slot: Slot) -> Edit:
    return Edit("wrong_step", slot.get(), [(slot, ast.Name(HOLE, ast.Load()))])


def faulty_parts(
    case: Case, yours: Program, reference: Program, budget: Budget
) -> Iterator[tuple[Place, bool]]:
    """Each part for which a value mends the answer, and whether that clears the rest of the code."""
    donors = []
    for donor in budget.share(0.5).within(slots(reference.tree)):
        value = reference.value_at(donor, case.problems[0])
        if value is not None and not same(outcome(value, value), case.wanted[0][0]):
            donors.append((donor, value))

    def mending(slot: Slot) -> list[Any]:
        with with_hole(slot).made():
            run = yours.compiled()
            return [
                value
                for donor, value in donors
                if same(run(case.problems[0], value), case.wanted[0][0])
                and all(
                    same(run(problem, reference.value_at(donor, problem)), wanted)
                    for problem, wanted in zip(case.problems, case.wanted[0], strict=True)
                )
            ]

    # Earlier lines and smaller parts first: what is computed from a faulty part is faulty too.
    places = list(slots(yours.tree))[::-1]
    for slot in budget.within(places):
        if values := mending(slot):
            own = yours.values_at([slot], case.problems[0])[slot.get()]
            has_rival = any(
                mending(other) for other in places if other.parent is slot.parent and other != slot
            )
            part = slot.parent if has_rival else _origin(slot.get(), yours.tree)
            yield yours.place(part), _clears_the_rest(own, values)


def stops_short(case: Case, reference: Program) -> bool:
    """Whether the answer's result is something that the reference computes on its way."""
    return bool(_parts_giving(case.given, reference, case))


def goes_too_far(case: Case, yours: Program) -> list[Finding]:
    """The answer computes the right result on its way, and gives something else."""
    if any(result is None for result in case.given):
        return []
    return [
        Finding("goes_too_far", yours.place(part)) for part in _parts_giving(case.wanted[0], yours, case)[:1]
    ]


def _parts_giving(results: Results, program: Program, case: Case) -> list[ast.AST]:
    alike = [slot for slot in slots(program.tree) if getattr(slot.get(), "id", "") not in case.problems[0]]
    for problem, result in zip(case.problems, results, strict=True):
        seen = program.values_at(alike, problem)
        alike = [
            slot
            for slot in alike
            if len(values := seen[slot.get()]) == 1 and same(outcome(values[0], None), result)
        ]
    return [slot.get() for slot in alike]


def _clears_the_rest(own: list[Any], mending: list[Any]) -> bool:
    """A value put in on each pass overrides the loop around it, and one number in place of many passes any average."""
    numbers = as_numbers(own)
    is_varied = numbers is not None and len(np.unique(numbers)) > 1
    return len(own) < 2 and not (is_varied and all(entries(value) == 1 for value in mending))


def _origin(part: Any, tree: ast.AST) -> ast.AST:
    """A variable that is read only here got its value from the last line above that changed it."""
    changed = []
    for node in ast.walk(tree) if isinstance(part, ast.Name) else []:
        match node:
            case (
                (ast.Name(ctx=ast.Store()) as name)
                | ast.Subscript(ast.Name() as name, ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name() as name)))
            ) if name.id == part.id and name.lineno < part.lineno:
                changed.append(name)
    last = max(changed, key=lambda name: name.lineno, default=part)
    uses = [
        node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id == getattr(last, "id", "")
    ]
    if len({node.lineno for node in uses if node.lineno > last.lineno}) != 1:
        return part
    # What a loop builds up may have been spoilt by any of its lines.
    loops = (
        node for node in ast.walk(tree) if isinstance(node, ast.For | ast.While) and last in ast.walk(node)
    )
    return next((loop for loop in loops if _is_fed_by(loop, last)), last)


def _is_fed_by(loop: ast.For | ast.While, name: ast.Name) -> bool:
    """Whether the line that holds `name` reads what another line of the loop has stored."""
    own = [line for line in loop.body if name in ast.walk(line)]
    stored = {each for line in loop.body if line not in own for each in names_in(line, ast.Store)}
    return any(stored.intersection(names_in(line, ast.Load)) for line in own)
