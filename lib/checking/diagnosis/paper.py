"""The diagnosis of numbers worked out by hand.

There is one problem and there are few digits, so among hundreds of slips one may fit by chance. A family of
slips is believed only if it would not have explained the neighbouring answers as well.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import numpy as np

from lib.checking.diagnosis import compose, fit, probe
from lib.checking.diagnosis.case import Finding, Spoilt, rows_in, within
from lib.checking.diagnosis.edits import Reach, slots
from lib.checking.diagnosis.programs import Program
from lib.checking.diagnosis.rules import IN_CODE, IN_MATHEMATICS, REARRANGING
from lib.checking.diagnosis.transplant import with_hole
from lib.checking.guarding import muted
from lib.checking.values import Arguments, Outcome
from lib.language import _

SECONDS = 0.2  # for each family
NEIGHBOURS = (-5, -4, -3, -2, -1, 1, 2, 3, 4, 5)

# People seldom make these on paper, so a fit is more likely to be chance.
_UNLIKELY = {
    *("wrong_operator", "wrong_number", "wrong_power", "off_by_one", "wrong_count", "complement"),
    *("extra_centring", "extra_sum", "extra_square", "extra_line", "extra_term", "extra_factor"),
    *("order_of_steps", "no_axis", "wrong_axis"),
    *({rule[0] for rule in IN_CODE} - {rule[0] for rule in IN_MATHEMATICS} - {"swapped"}),
}
_PLAIN = (["sign"], ["swapped"], ["factor_of_ten"])  # seen in the numbers themselves
_UNLIKELY_IF_ADDED = _UNLIKELY | {"extra_root", "factor_of_n", "lost_minus"}
_ALIKE_ON_TWO_ROWS = {"factor_of_two", "factor_of_n", "sum_for_mean", "mean_for_sum"}

Table = list[tuple[list[Finding], np.ndarray]]


def diagnose(
    given: np.ndarray,
    wanted: np.ndarray,
    problem: Arguments,
    right: probe.Ask,
    reference: Program | None,
    listed: dict[str, np.ndarray],
    listed_programs: Callable[[], Iterable[tuple[str, Program]]],
) -> list[Finding]:
    def explained(spoilt: Spoilt, chance: float) -> list[Finding]:
        with closing(spoilt):
            table = [(findings, _flat(run(problem))) for findings, run in within(SECONDS, spoilt)]
        return _believed([entry for entry in table if entry[1].shape == given.shape], given, wanted, chance)

    def one_slip(program: Program, reach: Reach, but: set[str], chance: float) -> list[Finding]:
        return explained(compose.with_one_slip(program, problem, reach, but=but), chance)

    def fitted(model: np.ndarray) -> list[Finding]:
        whole = fit.related([[given]], [[model]], [rows_in(problem)], agrees)
        each = fit.related(
            [[*map(np.asarray, given)]], [[*map(np.asarray, model)]], [rows_in(problem)], agrees
        )
        is_telling = np.sum(np.abs(given - model) > _slack(given)) == 1 or [f.slip for f in each] in _PLAIN
        return [
            finding
            for finding in (each if each and is_telling else whole)
            if finding.slip != "added_constant"
        ]

    def methods() -> Iterator[list[Finding]]:
        yield [Finding("misrounded")] if agrees(given, wanted) else []
        simple = fitted(wanted)
        yield simple if [finding.slip for finding in simple] in _PLAIN else []
        if reference:
            yield one_slip(reference, Reach.ALTER, but=_UNLIKELY | REARRANGING, chance=0.5)
            yield one_slip(reference, Reach.ALTER, but=_UNLIKELY, chance=0.5)
        yield _two_listed(given, wanted, listed)
        yield simple if len(simple) == 1 and simple[0].slip != "constant_factor" else []
        yield explained(probe.with_other_arguments(right, problem), chance=0.3)
        yield simple if len(simple) == 1 else []
        if reference:
            yield one_slip(reference, Reach.WRAP, but=_UNLIKELY_IF_ADDED, chance=0.3)
        yield explained(probe.without_a_row(right), chance=0.2)
        for name, result in listed.items():
            if [finding.slip for finding in fitted(result)] in _PLAIN[:2]:
                yield [*fitted(result), Finding(name, is_listed=True)]
        yield explained(compose.beside_listed(listed_programs(), problem, _UNLIKELY), chance=0.3)
        if reference and np.any(given % 1):  # Two slips can reach nearly any small whole number.
            yield explained(compose.with_two_slips(reference, problem, _UNLIKELY), chance=0.3)
        if reference:
            yield _carried_forward(reference, problem, given, wanted)

    with muted():
        findings = next(filter(None, methods()), [])
    if rows_in(problem) == 2 and any(finding.slip in _ALIKE_ON_TWO_ROWS for finding in findings):
        return [finding for finding in findings if finding.is_listed]
    return findings


def agrees(given: np.ndarray, exact: np.ndarray) -> bool:
    """To three figures, if the answer has that many. A shorter one is taken to be exact."""
    return given.shape == exact.shape and bool(np.all(np.abs(given - exact) <= _slack(given)))


def _slack(given: np.ndarray) -> np.ndarray:
    unit = 10.0 ** (np.floor(np.log10(np.abs(given) + 1e-300)) - 2)
    is_short = np.abs(given / unit / 10 - np.round(given / unit / 10)) < 1e-6
    return np.where(is_short.all() | (given % 1 == 0), 0, 0.51 * unit) + 1e-9


def _flat(outcome: Outcome) -> np.ndarray:
    return np.concatenate([part.ravel() for part in outcome]) if outcome else np.empty(0)


def _believed(table: Table, given: np.ndarray, wanted: np.ndarray, chance: float) -> list[Finding]:
    values = np.array([result for _findings, result in table]).reshape(len(table), len(given))
    fits = np.flatnonzero((np.abs(values - given) <= _slack(given)).all(axis=1))
    if not len(fits):
        return []
    is_wrong = np.abs(given - wanted) > _slack(given)
    rivals = values[(np.abs(values - given) <= _slack(given))[:, ~is_wrong].all(axis=1)]
    # Each wrong value is weighed alone, since one may follow from another.
    if min(_luck(rivals[:, i], given[i]) for i in np.flatnonzero(is_wrong)) > chance:
        return []
    *others, final = table[fits[0]][0]
    return [
        *others,
        replace(final, remark=f"{final.remark} {_('That would give exactly your answer.')}".strip()),
    ]


def _luck(rivals: np.ndarray, number: float) -> float:
    """The share of the numbers around this one, and as simple, that some slip would also give."""
    neighbours = number + np.array(NEIGHBOURS) / Fraction(number).limit_denominator(100).denominator
    return float((np.abs(rivals[:, np.newaxis] - neighbours) <= _slack(neighbours)).any(axis=0).mean())


def _two_listed(given: np.ndarray, wanted: np.ndarray, listed: dict[str, np.ndarray]) -> list[Finding]:
    """Two listed mistakes that spoil different values."""
    for first, second in combinations(listed, 2):
        one, other = listed[first] - wanted, listed[second] - wanted
        if np.allclose(one * other, 0) and agrees(given, wanted + one + other):
            return [Finding(first, is_listed=True), Finding(second, is_listed=True)]
    return []


def _carried_forward(
    reference: Program, problem: Arguments, given: np.ndarray, wanted: np.ndarray
) -> list[Finding]:
    """Whether the other values are what the right method makes of the first wrong one."""
    wrong = np.flatnonzero(np.abs(given - wanted) > _slack(given))
    for slot in list(slots(reference.tree)) if len(wrong) > 1 else []:
        with with_hole(slot).made():
            run = reference.compiled()
            if all(agrees(values, _flat(run(problem, values[wrong[0]]))) for values in (wanted, given)):
                return [Finding("carried_forward")]
    return []
