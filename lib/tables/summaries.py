"""Find the rows that are not observations: totals, subtotals, averages and notes at the foot.

A total fitted as an observation outweighs all the rest. It is known by its numbers, which add up in any
language; a label such as "Total" only lowers the evidence that is needed. Rows are positions, from 0.
"""

import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd

from lib.language import _
from lib.tables.complaints import RowError, as_arguments

_WORDS = r"(grand |sub-? ?)?totals?|sum|average|mean|[合总總小共][计計]|总和|平均[值数]?|均值"
LABEL = re.compile(rf"(?<![a-z])({_WORDS})(?![a-z])", re.IGNORECASE)
BARE_LABEL = re.compile(rf"({_WORDS})\s*([:：]|[(（].*)?", re.IGNORECASE)
STATISTIC = re.compile(
    r"median|count|n|m(in|ax)(imum)?|s\.?(t\.? ?)?d.*|中位数|计数|最[大小]值|标准差", re.IGNORECASE
)
NOTE = re.compile(r"[#*`※(（©]|.*\D[:：]")
TAIL = 6  # the most summary rows in one run
LONGEST_GROUP = 5000  # rows beside a subtotal
FEW_VALUES = 10  # A table of so few different numbers adds up here and there by chance.


@dataclass
class Group:
    """The observations that a row might sum up."""

    sums: np.ndarray
    counts: np.ndarray
    rows: np.ndarray  # the last few hundred of them


class Rows:
    """`texts` has the columns of words, and the stray words of each column of numbers, by row of the file."""

    def __init__(
        self, index: pd.Index, numbers: list[np.ndarray], texts: list[pd.Series], last_line: int
    ) -> None:
        self.index, self.numbers, self.size, self.last_line = index, numbers, len(index), last_line
        self.texts = [np.asarray(column.reindex(index)) for column in texts]

    def values(self, rows: np.ndarray | slice) -> np.ndarray:
        return np.array([column[rows] for column in self.numbers], float).T

    def words(self, row: int) -> list[str]:
        return [column[row] for column in self.texts if isinstance(column[row], str)]

    def to_leave_out(self) -> tuple[list[int], list[int]]:
        """The summary rows, and the notes."""
        if not self.numbers:
            return [], []
        notes = self._notes()
        self.size -= len(notes)
        with np.errstate(all="ignore"):
            found = self._subtotals() or self._subtotals_above()
            while more := self._grand_totals(found):
                found += more
        if self.size - 1 not in found:
            self._check_last_label()
        return sorted(found), notes

    def _notes(self) -> list[int]:
        """Rows at the foot with words and too few numbers, from the first that is set apart as a note."""
        foot: list[int] = []
        for row in range(self.size - 1, max(self.size - 200, 0), -1):
            words, filled = self.words(row), np.isfinite(self.values(np.array([row]))[0])
            if not words or (
                filled.any() and (filled.all() or not NOTE.match(words[0]) or LABEL.search(words[0]))
            ):
                break
            foot.insert(0, row)
        for row in foot:
            is_detached = (
                self.index[row] - self.index[row - 1] > 1 and self.index[-1] - self.index[0] < self.size + 9
            )
            texts = [column for column in self.texts if isinstance(column[row], str)]
            others = [cell for cell in texts[0][max(foot[0] - 200, 0) : foot[0]] if isinstance(cell, str)]
            is_unlike = len(texts[0][row]) > 2 * max(map(len, others), default=0) + 3 * bool(others)
            is_marked = NOTE.match(texts[0][row]) and not any(map(NOTE.match, others))
            if is_detached or is_marked or (is_unlike and (others or len(texts) == 1 < len(self.numbers))):
                return [other for other in foot if other >= row]
        return []

    def _subtotals(self) -> list[int]:
        """Rows that sum up those since the last such row. With no label, they must run through the table."""
        found: list[int] = []
        start = groups = 0
        while start < self.size:
            candidates = ((row, self._group(np.arange(start, row))) for row in self._candidates(start))
            row, group = next(
                ((row, group) for row, group in candidates if self._sums_up(row, group)), (0, None)
            )
            if group is None:
                break
            start = next(end for end in count(row + 1) if not self._follows(end, group))
            groups += len(group.rows) > 1
            found += range(row, start)
        is_throughout = groups > 1 and start >= self.size - TAIL and bool(self.texts)
        is_throughout = is_throughout and len(np.unique(self.values(slice(0, self.size)))) > FEW_VALUES
        return [row for row in found if is_throughout or self._is_labelled(row)]

    def _subtotals_above(self) -> list[int]:
        """A pivot table puts each subtotal over its group, and may end with a grand total."""
        for last in (self.size - 1, self.size - 2) if self.texts and 4 < self.size <= LONGEST_GROUP else ():
            upturned = copy(self)
            upturned.size = last + 1
            upturned.numbers = [column[last::-1] for column in self.numbers]
            upturned.texts = [column[last::-1] for column in self.texts]
            if len(found := upturned._subtotals()) > 1:
                return [last - row for row in found]
        return []

    def _candidates(self, start: int) -> Iterator[int]:
        """A quick first look, at the next few rows and then further."""
        for near, far in ((1, 50), (50, LONGEST_GROUP)):
            values = self.values(slice(start, min(start + far, self.size)))
            above = np.cumsum(np.nan_to_num(values), axis=0) - values
            hits = (np.abs(values - above) < 0.01 * np.abs(values)).any(axis=1)
            if near == 1:
                hits |= [self._is_labelled(start + row) for row in range(len(values))]
            yield from (start + near + np.flatnonzero(hits[near:])[:50]).tolist()

    def _grand_totals(self, found: list[int]) -> list[int]:
        """The last rows, or the first, if they sum up all the other observations."""
        rows = np.delete(np.arange(self.size), found)
        everything = self._group(rows)
        for ends in [*(rows[-size:] for size in range(1, TAIL + 1)), rows[:1]]:
            if len(rows) - len(ends) < 2:
                continue
            values = self.values(ends)
            others = (rows[1:] if ends[0] == rows[0] else rows[: -len(ends)])[-200:]
            sums, counts = (
                everything.sums - np.nansum(values, axis=0),
                everything.counts - np.isfinite(values).sum(axis=0),
            )
            group = Group(sums, counts, others)
            strong = [row for row in ends if self._sums_up(row, group, is_grand=True)]
            # A row called "Median" or "Max" must prove itself by its numbers, as the others beside a total do.
            is_named = (
                ends[0] > rows[0]
                and any(map(STATISTIC.fullmatch, self.words(ends[0])))
                and len(self.numbers) > 1
            )
            if (strong or is_named) and all(
                row in strong or self._follows(row, group, rows[: -len(ends)]) for row in ends
            ):
                return ends.tolist()
        return []

    def _group(self, rows: np.ndarray) -> Group:
        is_unbroken = rows[-1] - rows[0] == len(rows) - 1
        columns = (column[rows[0] : rows[-1] + 1] if is_unbroken else column[rows] for column in self.numbers)
        totals = [
            (np.nansum(column), np.isfinite(column).sum())
            if np.isnan(total := column.sum(dtype=float))
            else (total, len(rows))
            for column in columns
        ]
        sums, counts = np.array(totals).T
        return Group(sums, counts, rows[-200:])

    def _sums_up(self, row: int, group: Group, is_grand: bool = False) -> bool:
        """Whether the row holds the group's sums or means, too closely for chance."""
        values, is_labelled = self.values(np.array([row]))[0], self._is_labelled(row)
        filled, means = np.isfinite(values) & (values != 0), group.sums / group.counts
        if not is_labelled and not (np.fmin(abs(values - group.sums), abs(values - means)) <= 0.5).any():
            return False
        rounding = _rounding(values)
        is_sum = filled & (abs(values - group.sums) <= np.fmax(rounding, 0.01 * abs(values) * is_labelled))
        is_mean = filled & (abs(values - means) <= rounding) & ~is_sum
        sample = self.values(group.rows)
        spread = np.nan_to_num(np.fmax.reduce(sample) - np.fmin.reduce(sample)) / 4 + abs(values - means)
        # Roughly, the agreement would happen by chance once in 10 ** digits tables.
        digits = np.log10(np.fmax(spread / rounding / 2, 1))[is_sum | is_mean].sum()
        share = (is_sum | is_mean).sum() / max(filled.sum(), 1)
        terms = np.count_nonzero(np.nan_to_num(sample[:, is_sum]), axis=0).max(initial=0)
        is_new, is_all_sums = self._has_new_label(row, group), is_sum.any() and is_sum[filled].all()
        if is_labelled and is_new:
            return bool(
                is_all_sums or (share >= 0.5 and (is_grand or digits >= 2)) or (is_grand and terms > 1)
            )
        if not is_grand:
            return bool(is_new and (is_all_sums or (share > 0.5 and terms > 1 and digits >= 2)))
        if is_all_sums and terms >= 5:  # A short or sparse column can add up by chance, as 0, 1, 2, 3 does.
            if digits < 3 and not is_new:
                raise self._question(row)
            return True
        is_set_apart = is_new or (np.isnan(values).any() and not np.isnan(sample).any())
        is_clear = (share > 0.5 and terms >= 3 and digits >= 3) or (
            share == 1 and filled.sum() > 1 and digits >= 5
        )
        return bool(is_set_apart and is_clear)

    def _follows(self, row: int, group: Group, rows: np.ndarray | None = None) -> bool:
        """Whether a row beside a total is another statistic of its group. Given all its `rows`, more are tried."""
        if row >= self.size or (self.texts and not self._has_new_label(row, group)):
            return False
        values = self.values(np.array([row]))[0]
        if not np.isfinite(values).any():
            return rows is not None
        statistics = [group.sums, group.sums / group.counts]
        if rows is not None:
            if any(map(BARE_LABEL.fullmatch, self.words(row))):
                return True
            described = [
                pd.Series(column[rows]).agg(["median", "min", "max", "std", "count"])
                for column in self.numbers
            ]
            statistics += [*np.array(described).T]
        agreed = max((abs(values - statistic) <= _rounding(values)).sum() for statistic in statistics)
        return bool(
            agreed == np.isfinite(values).sum() and (rows is not None or agreed > 1 or self._is_labelled(row))
        )

    def _is_labelled(self, row: int) -> bool:
        return any(LABEL.search(word) for word in self.words(row))

    def _has_new_label(self, row: int, group: Group) -> bool:
        """Whether some text of the row, or the lack of one, sets it apart from every row of the group."""
        return any(str(column[row]) not in map(str, column[group.rows]) for column in self.texts)

    def _check_last_label(self) -> None:
        """A last row called "Total" that does not add up may be a total of other rows, or a firm."""
        row = self.size - 1
        for column in self.texts:
            if BARE_LABEL.fullmatch(str(column[row])) and (column == column[row]).sum() == 1:
                raise self._question(row)

    def _question(self, row: int) -> RowError:
        line = int(self.index[row])
        message = _(
            "Row {row} may be a total, and not an observation. Set {leave} to leave it out, or skipfooter=0 to keep it."
        )
        leave = {"skipfooter": self.last_line - line + 1} if row else {"skiprows": [line - 1]}
        return RowError(line, message.format(row=line, leave=as_arguments(leave)), leave, {"skipfooter": 0})


def _rounding(values: np.ndarray) -> np.ndarray:
    """Half of the last digit that each number shows."""
    places = [
        len(np.format_float_positional(value, 12, fractional=False).partition(".")[2].rstrip("0"))
        for value in values
    ]
    return 0.5001 * 10.0 ** -np.array(places) + 1e-10 * abs(values)
