"""Finding the formula among what is written around it: a label, working, a condition or a definition."""

import re
from collections.abc import Collection

from lib.checking.notation.spelling import Token, Unreadable, plain, scan

_JOINS = re.compile(r"(?:,|\b(?:where|with|if|for|when|and|so|hence|thus|therefore)\b|其中|所以|当)\s*")
_NAME = r"\s*\\?[^\W\d]+(\(\\?\w+\))?\s*"


def tokens(text: str, symbols: Collection[str]) -> list[Token]:
    clauses = _clauses(text := plain(text))
    if not symbols or len(clauses) < 2 or "=" not in text:
        return _one_side(text, symbols)
    # In `2P − I, where P = …` the definition takes the place of its name. `h < 1` is only a condition.
    defined, formulas = {}, []
    for clause in clauses:
        left, equals, right = clause.partition("=")
        others = (other.rpartition("=")[2] for other in clauses if other is not clause)
        if (
            equals
            and _is_label(left, symbols)
            and any(_holds(other, left.strip(), symbols) for other in others)
        ):
            defined[left.strip()] = [Token("(", "("), *_one_side(right, symbols), Token(")", ")")]
        elif not (equals and _is_formula(left, symbols)):
            formulas.append(clause)
    found = _one_side(formulas[-1] if formulas else text, [*symbols, *defined])
    return [each for token in found for each in defined.get(token.text, [token])]


def _clauses(text: str) -> list[str]:
    clauses = [""]
    for part, join in zip(_JOINS.split(text), ["", *_JOINS.findall(text)], strict=True):
        if clauses[-1].count("(") > clauses[-1].count(")"):
            clauses[-1] += join + part
        else:
            clauses.append(part)
    return [clause for clause in clauses if clause.strip()]


def _holds(text: str, name: str, symbols: Collection[str]) -> bool:
    """Text that can be read without the name only has its letters, as `ybar` has a `b`."""
    return name in text and not _is_formula(text, symbols)


def _one_side(text: str, symbols: Collection[str]) -> list[Token]:
    """Of `b = …` or `0 < η < …`, the side that holds the formula."""
    sides = [side for side in re.split(r"=(?![^()]*\))", text) if side.strip()] or [""]
    if len(sides) > 2 and sides[-1].strip() == "0" and _is_label(sides[-2], symbols):
        sides.pop()
    if len(sides) > 1 and _is_label(sides[-1], symbols):
        sides.pop()
    return list(scan(sides[-1], symbols))


def _is_formula(text: str, symbols: Collection[str]) -> bool:
    try:
        return bool(list(scan(text, symbols)))
    except Unreadable:
        return False


def _is_label(side: str, symbols: Collection[str]) -> bool:
    return bool(re.fullmatch(_NAME, side)) and not _is_formula(side, symbols)
