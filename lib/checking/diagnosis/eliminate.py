"""Eliminate: clear each line that computes something which the reference computes too. One line may be left.

This edits nothing, so it also serves code that uses pandas or scikit-learn, or that has no source.
"""

from numbers import Integral
from typing import Any

from lib.checking.diagnosis.case import Case, has_numbers
from lib.checking.diagnosis.edits import slots
from lib.checking.diagnosis.programs import Place
from lib.checking.values import fingerprint, outcome


def right_values(case: Case) -> set[str]:
    """The fingerprint of each step of the reference, on the first problem."""
    if case.reference is None:
        return set()
    seen = case.reference.values_at(slots(case.reference.tree), case.problems[0])
    return {mark(value) for values in seen.values() for value in values} - {fingerprint(None)}


def mark(value: Any) -> str:
    return fingerprint(outcome(value, None))


def only_suspect(case: Case) -> Place:
    # A line that hands an argument back may have been meant to change it.
    known = right_values(case) - set(map(mark, case.problems[0].values()))
    suspects, line = set(), ""
    for line, value in case.steps(case.problems[0]):
        for part in value if isinstance(value, tuple) else [value]:
            if (
                not isinstance(part, Integral)
                and has_numbers(outcome(part, None))
                and mark(part) not in known
            ):
                known.add(mark(part))
                suspects.add(line)
    # If every value is a right one, the last line hands back the wrong one.
    return Place(line=next(iter(suspects), line)) if len(suspects) < 2 else Place()
