"""Turning whatever a learner hands in into numbers, and comparing numbers."""

from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

TOLERANCE = 1e-5  # Loose enough for finite differences and iterative methods.
NEGLIGIBLE = 1e-8
MAX_ENTRIES = 1_000_000

Arguments = dict[str, Any]
# An array for each thing returned, or None if there are no numbers to judge.
Outcome = list[np.ndarray] | None


def is_blank(answer: Any) -> bool:
    """Return whether this is `...`, empty text, or a sequence with nothing else in it."""
    if isinstance(answer, list | tuple):
        return len(answer) > 0 and all(
            part is ... or (isinstance(part, str) and is_blank(part)) for part in answer
        )
    return answer is ... or (isinstance(answer, str) and answer.strip() in ("", "..."))


def entries(value: Any, depth: int = 4) -> int:
    """Return about how many numbers `value` holds, without copying it."""
    if isinstance(value, list | tuple) and value and depth:
        sample = value[:8]
        return len(value) * sum(entries(part, depth - 1) for part in sample) // len(sample)
    size = len(value) if isinstance(value, range | str) else getattr(value, "size", 1)
    return int(size) if isinstance(size, int | np.integer) else 1


def as_numbers(value: Any) -> np.ndarray | None:
    """Return `value` as floats with no axes of length one, or None if it is not made of real numbers."""
    try:
        if entries(value) > MAX_ENTRIES:
            return None
        array = np.asarray(value)
        if array.dtype == object and all(isinstance(entry, Real | Decimal) for entry in array.flat):
            array = array.astype(float)
    except (ValueError, TypeError, OverflowError):
        return None
    if array.dtype.kind == "c" and not array.imag.any():
        array = array.real
    return array.astype(float).squeeze() if array.dtype.kind in "biuf" else None


def length(value: Any) -> int | None:
    is_sequence = isinstance(value, list | tuple) or len(getattr(value, "shape", ())) > 0
    return len(value) if is_sequence else None


def outcome(value: Any, like: Any) -> Outcome:
    """Convert a result to numbers, for comparison with `like`.

    A tuple in `like` asks for that many things, in a sequence of any type.
    """
    in_parts = isinstance(like, tuple) and length(value) == len(like)
    arrays = [as_numbers(part) for part in (value if in_parts else [value])]
    found = [array for array in arrays if array is not None]
    return found if len(found) == len(arrays) else None


def close(given: np.ndarray, wanted: np.ndarray) -> bool:
    if given.shape != wanted.shape:
        return False
    scale = np.abs(wanted).max(initial=0)
    if not np.isfinite(scale):
        finite = np.isfinite(wanted)
        return np.array_equal(given[~finite], wanted[~finite], equal_nan=True) and close(
            given[finite], wanted[finite]
        )
    # A result that is tiny on purpose must still be told from zero. Below that, it is rounding noise.
    slack = min(NEGLIGIBLE, scale / 100) if scale > NEGLIGIBLE / 100 else NEGLIGIBLE
    return bool(np.abs(given - wanted).max(initial=0) <= TOLERANCE * scale + slack)


def same(given: Outcome, wanted: Outcome) -> bool:
    if given is None or wanted is None:
        return False
    return len(given) == len(wanted) and all(map(close, given, wanted))


def fingerprint(result: Outcome) -> str:
    """Return a lookup key that is nearly always equal for equal outcomes."""
    return repr(
        [
            (part.shape, [f"{entry + 0.0:.5g}" for entry in part.ravel()[:12].round(9).tolist()])
            for part in result or []
        ]
    )


def clip(text: str, limit: int = 400) -> str:
    return text if len(text) <= limit else text[:limit] + " …"
