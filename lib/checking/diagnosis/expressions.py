"""The edits that code and formulas share: by rule, and to variables and constants."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from copy import deepcopy
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache, lru_cache
from itertools import combinations, groupby, islice, product
from typing import Any, cast

from lib.checking.diagnosis.brackets import missing_brackets, moved_brackets
from lib.checking.diagnosis.edits import Edit, Places, Reach, Slot, also_everywhere, slots, together
from lib.checking.diagnosis.patterns import Fits, as_call, build, head, is_count, matches, pattern
from lib.checking.diagnosis.rules import SCALING, SELECTING, Rule

_REDUNDANT = [("A", "B + A"), ("A", "B * A")]  # beside A + B and A * B. Only the way back needs both.


@dataclass(frozen=True)
class Vocabulary:
    """What edits may use in one function or formula."""

    rules: list[Rule]
    variables: list[str]
    counts: list[ast.expr]  # expressions for the number of rows
    function: Callable[[str], ast.expr]  # what to call for a rule's `sum`, `sqrt` and so on
    widths: tuple[ast.expr, ...] = ()  # and for the number of columns

    def only(self, slips: Set[str]) -> "Vocabulary":
        return replace(self, rules=[rule for rule in self.rules if rule[0] in slips]) if slips else self

    def new_counts(self) -> list[ast.expr]:
        """Copies, since a second edit could put a count inside the very one that the first brought in."""
        return deepcopy(self.counts)


def expression_edits(
    tree: ast.AST, words: Vocabulary, fits: Fits, reach: Reach, mending: bool
) -> Iterator[Edit]:
    """With `mending`, each edit undoes its slip. Without, it makes the slip."""
    places = [(slot, slot.get()) for slot in slots(tree)]
    by_head = defaultdict(list)
    for slot, node in places:
        by_head[head(node)].append((slot, node))
    if reach == Reach.WRAP:
        yield from missing_brackets(places) if mending else ()
        yield from _other_variables(places, words, fits)
        yield from _other_sizes(places, words, fits)
    for slip, written, needed in words.rules:
        old, new = (written, needed) if mending else (needed, written)
        if _reach(old, new) == reach and (old, new) not in _REDUNDANT:
            likely = places if len(old) == 1 else by_head[head(pattern(old)[0])]
            if likely and (edits := list(_by_rule(slip, old, new, likely, words, fits))):
                yield from _with_repeats(edits, old, reach)
    if reach == Reach.ALTER:
        yield from moved_brackets(places)
        yield from _other_constants(tree, places)
        yield from _other_given_numbers(places)


def _with_repeats(edits: list[Edit], old: str, reach: Reach) -> Iterator[Edit]:
    """The edits of one rule, and then the sets of them that would be one slip made several times."""
    if reach == Reach.ALTER:
        yield from also_everywhere(edits)
        return
    yield from edits
    if reach == Reach.WRAP:  # around each use of one variable, or of every array, or each value returned
        named = [edit for edit in edits if isinstance(edit.part, ast.Name)]
        others = (edit for edit in edits if not isinstance(edit.part, ast.Name))
        alike = named + [edit for edit in others if isinstance(edit.changes[0][0].parent, ast.Tuple)]
        yield from islice(also_everywhere(alike), len(alike), None)
        if old in ("V", "F") and len(named) > 1:
            yield together(named)
    elif not _is_bare(old):
        bringing_in = defaultdict(list)
        for edit in edits:
            bringing_in[getattr(edit.about, "id", "")].append(edit)
        yield from (together(group) for group in bringing_in.values() if len(group) > 1)


def _is_bare(text: str) -> bool:
    return len(text) == 1 and text not in "NR"


@cache
def _reach(old: str, new: str) -> Reach:
    if pattern(new)[1] - pattern(old)[1] - {"N"}:
        return Reach.INSERT
    return Reach.WRAP if _is_bare(old) else Reach.ALTER


def _by_rule(slip: str, old: str, new: str, places: Places, words: Vocabulary, fits: Fits) -> Iterator[Edit]:
    (wanted, known), (template, used) = pattern(old), pattern(new)
    free = sorted(used - known)
    choices = [
        words.new_counts()
        if name == "N"
        else [each for each in map(_name, words.variables) if fits(name, each)]
        for name in free
    ]
    for slot, node in places:
        bound: dict[str, ast.expr] = {}
        if (_is_bare(old) and _is_pointless(slip, slot)) or not matches(wanted, node, bound, fits):
            continue
        dropped = next((bound[name] for name in known - used), None)
        name, part = _in_context(slip, slot)
        for chosen in product(*choices):
            made = build(template, bound | dict(zip(free, chosen, strict=True)), words.function)
            if dropped and _is_a_factor_of_one(made, slot):
                continue
            if (
                isinstance(wanted, ast.Call)
                and isinstance(template, ast.Call)
                and len(wanted.args) == len(template.args)
            ):
                made.args += as_call(node)[1][len(wanted.args) :]
                made.keywords = node.keywords
            yield Edit(name, part, [_change(slot, made)], chosen[0] if chosen and free != ["N"] else dropped)


def _in_context(slip: str, slot: Slot) -> tuple[str, ast.AST]:
    """The slip and where it is. Reshaping an array that is then indexed only picks other entries."""
    if slip in SELECTING and isinstance(slot.parent, ast.Subscript) and slot.field == "value":
        return "wrong_part", slot.parent
    if slip == "lost_minus" and slot.field in ("slice", "elts") and _is_negative_number(slot.get()):
        return "wrong_part", slot.parent
    return "off_by_one" if slip == "n_minus_one" and _is_a_position(slot) else slip, slot.get()


def _is_a_factor_of_one(made: ast.expr, slot: Slot) -> bool:
    """To drop the k of `a / (1 + k)` is to drop the whole divisor, which has a name of its own."""
    operator = getattr(slot.parent, "op", None)
    is_factor = isinstance(operator, ast.Mult) or (isinstance(operator, ast.Div) and slot.field == "right")
    return is_factor and isinstance(made, ast.Constant) and made.value == 1


def _is_pointless(slip: str, slot: Slot) -> bool:
    """Constants have edits of their own, an index is not scaled, and a product is scaled as a whole."""
    operator = None if isinstance(slot.parent, ast.AugAssign) else getattr(slot.parent, "op", None)
    is_stored_in = slot.field == "value" and isinstance(getattr(slot.parent, "ctx", None), ast.Store)
    if is_stored_in or (slip == "missing_term" and isinstance(operator, ast.Add)):
        return True
    is_unscaled = _is_a_position(slot) or isinstance(operator, ast.Mult | ast.Div | ast.USub)
    return (
        _is_negative_number(slot.get())
        or isinstance(slot.get(), ast.Constant)
        or (slip in SCALING and is_unscaled)
    )


def _is_negative_number(node: ast.AST) -> bool:
    return isinstance(getattr(node, "operand", None), ast.Constant)


def _change(slot: Slot, new: ast.expr) -> tuple[Slot, Any]:
    """Another operator goes into the same node, so that a whole chain of them can be changed at once."""
    old = slot.get()
    if (
        isinstance(old, ast.BinOp)
        and isinstance(new, ast.BinOp)
        and (old.left, old.right) == (new.left, new.right)
    ):
        return Slot(old, "op"), new.op
    return slot, new


def _other_variables(places: Places, words: Vocabulary, fits: Fits) -> Iterator[Edit]:
    named = [(slot, node) for slot, node in places if isinstance(node, ast.Name)]
    renamings = sorted(product(named, words.variables), key=lambda pair: -_likeness(pair[0][1].id, pair[1]))
    for _rank, alike in groupby(renamings, lambda pair: _likeness(pair[0][1].id, pair[1])):
        yield from also_everywhere(
            [
                Edit(_renaming(slot, name, fits), node, [(slot, _name(name))], node)
                for (slot, node), name in alike
                if name != node.id
            ]
        )
    for (slot, node), name in product(places, words.variables):
        if isinstance(node, ast.Constant) and not _is_exponent(slot):
            if isinstance(slot.parent, ast.BinOp | ast.Call | ast.Compare):
                yield Edit("wrong_number", slot.parent, [(slot, _name(name))])
            elif slot.field in ("slice", "elts") and fits("K", _name(name)):
                yield Edit("wrong_part", node, [(slot, _name(name))])
    for pair in combinations(sorted({node.id for _slot, node in named} & set(words.variables)), 2):
        found = [(slot, node) for slot, node in named if node.id in pair]
        lines = [list(line) for _number, line in groupby(found, lambda place: getattr(place[1], "lineno", 0))]
        for group in [found, *(line for line in lines if len(line) < len(found))]:
            if len({node.id for _slot, node in group}) == 2:
                changes = [(slot, _name(pair[node.id == pair[0]])) for slot, node in group]
                yield Edit(
                    "exchanged", ast.copy_location(ast.Tuple([*map(_name, pair)]), group[-1][1]), changes
                )


def _renaming(slot: Slot, name: str, fits: Fits) -> str:
    brings_repeats = slot.field == "iter" and fits("R", _name(name)) and not fits("R", slot.get())
    return "distinct_values" if brings_repeats else "wrong_variable"


def _other_sizes(places: Places, words: Vocabulary, fits: Fits) -> Iterator[Edit]:
    """A number of rows or of columns in place of another, or of one that is written out."""
    counted = [
        (slot, node)
        for slot, node in places
        if is_count(node) or (isinstance(node, ast.Name) and fits("K", node))
    ]
    written = [
        (slot, node) for slot, node in places if isinstance(node, ast.Constant) and not _is_exponent(slot)
    ]
    for name in (name for name in words.variables if fits("K", _name(name))):
        measured = [(slot, node) for slot, node in counted if not isinstance(node, ast.Name)]
        yield from also_everywhere(
            [Edit("wrong_count", node, [(slot, _name(name))]) for slot, node in measured]
        )
    for size in (*words.new_counts(), *deepcopy(words.widths)):
        yield from also_everywhere([Edit("wrong_count", node, [(slot, size)]) for slot, node in counted])
        for number in {cast(float, node.value) for _slot, node in written}:
            alike = [slot for slot, node in written if node.value == number]
            for new in [size, *([ast.BinOp(ast.Constant(2), ast.Mult(), size)] if number > 2 else [])]:
                slip = "written_size" if number > 1 else "wrong_number"
                yield from also_everywhere([Edit(slip, slot.parent, [(slot, new)]) for slot in alike])


@lru_cache(maxsize=1024)
def _likeness(name: str, other: str) -> float:
    """`dx` is more easily typed for `dy` than for `total`."""
    return SequenceMatcher(None, name, other).ratio()


def _other_constants(tree: ast.AST, places: Places) -> Iterator[Edit]:
    indexing = {
        index: node
        for node in ast.walk(tree)
        if isinstance(node, ast.Subscript)
        for written in getattr(node.slice, "elts", [node.slice])
        for index in (written, getattr(written, "operand", None))
    }
    shifted = defaultdict(list)  # Whoever counts from 1 has every index off by the same amount.
    for slot, node in places:
        if not isinstance(node, ast.Constant) or isinstance(node.value, bool):
            continue
        part = indexing.get(node) or (slot.parent if isinstance(slot.parent, ast.expr) else node)
        number: Any = node.value
        for slip, other in _in_place_of(number, slot, node in indexing):
            yield (edit := Edit(slip, part, [(slot, ast.Constant(other))]))
            if isinstance(part, ast.Subscript):
                for array in {"", getattr(part.value, "id", "")}:
                    shifted[array, other - number].append(edit)
    for edits in {tuple(map(id, edits)): edits for edits in shifted.values()}.values():
        if len(edits) > 1:
            yield together(edits[::-1])


def _other_given_numbers(places: Places) -> Iterator[Edit]:
    """A number above 2 is usually one that the question gives, and can be taken for another like a variable."""
    given = [
        (slot, node.value)
        for slot, node in places
        if isinstance(slot.parent, ast.BinOp)
        and isinstance(node, ast.Constant)
        and cast(float, node.value) > 2
    ]
    for (slot, number), other in product(given, {number for _slot, number in given}):
        if other != number:
            yield Edit("wrong_variable", slot.parent, [(slot, ast.Constant(other))])


def _in_place_of(number: Any, slot: Slot, is_index: bool) -> list[tuple[str, Any]]:
    near = [number + 1, number - 1]
    if is_index:  # The first entry and the last are not neighbours.
        ends = (1, 0) if isinstance(slot.parent, ast.UnaryOp) else (0, -1)
        return [("wrong_part" if (number, other) == ends else "off_by_one", other) for other in near]
    if _is_exponent(slot):
        return [("wrong_power", other) for other in near if other]
    if _is_a_position(slot) or slot.field == "elts":
        return [
            ("off_by_one", other) for other in near if other or slot.field != "elts"
        ]  # An empty array drops out.
    return [("wrong_number", other) for other in dict.fromkeys([*near, 0, 1, 2]) if other != number]


def _is_a_position(slot: Slot) -> bool:
    return slot.field in ("slice", "lower", "upper") or as_call(slot.parent)[0] == "range"


def _is_exponent(slot: Slot) -> bool:
    return isinstance(getattr(slot.parent, "op", None), ast.Pow) and slot.field == "right"


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())
