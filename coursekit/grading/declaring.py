"""An exercise joins a kind, which judges, to a script, which speaks."""

import secrets
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np

from coursekit.grading.figures import Figure
from coursekit.grading.kinds import Form, Kind
from coursekit.grading.kinds.choice import Choice
from coursekit.grading.kinds.function import Function
from coursekit.grading.kinds.varying import MAX_DRAWS, Varying
from coursekit.grading.notation.spelling import visible
from coursekit.grading.script import Script, SentenceError
from coursekit.grading.verdict import Verdict
from coursekit.grading.worked import as_markdown, starter, worked_solution
from coursekit.language import _

Level = Literal["warm-up", "core", "challenge", "practice"]  # A problem for practice stands on no sheet.

SEEDS_TRIED = 20  # to find numbers that differ from those on show


def random_seed() -> int:
    """Return a seed for `Exercise.variant`. It is never 0, which gives the declared numbers."""
    return 1 + secrets.randbelow(10**9)


@dataclass(frozen=True)
class Exercise:
    id: str
    chapter: str  # the stem of its notebook
    level: Level
    kind: Kind
    script: Script
    solutions: Path  # the notebook that holds its worked solution
    section: str = ""  # the English heading that teaches it
    is_practice: bool = False  # It counts for nothing on the board.
    declared: "Exercise | None" = field(default=None, repr=False)  # what a variant was made from, unfilled

    @property
    def varies(self) -> bool:
        return isinstance(self.kind, Varying) and self.kind.fresh is not None

    def variant(self, seed: int) -> "Exercise":
        """Return the exercise with the numbers that a seed draws, in every sentence. Seed 0 is as declared."""
        declared = self.declared or self
        kind = declared.kind
        if not isinstance(kind, Varying) or not (kind.given or kind.steps):
            return declared
        if not (seed and self.varies):
            return declared._with(kind)
        rng = np.random.default_rng(seed)
        for _draw in range(MAX_DRAWS):
            drawn = declared._with(kind.with_new_numbers(rng))
            options = list(drawn.script.options.items())
            if len(set(drawn.script.options.values())) == len(options):
                shuffled = dict(options[place] for place in rng.permutation(len(options)))
                return replace(drawn, script=replace(drawn.script, options=shuffled))
        raise SentenceError("options", _("Two options always read the same."))

    def seed_for_other_numbers(self) -> int:
        """Return a random seed that draws other numbers, and not only another order of the options."""
        for _try in range(SEEDS_TRIED):
            seed = random_seed()
            if self.variant(seed)._numbers != self._numbers:
                break
        return seed

    def _with(self, kind: Any) -> "Exercise":
        if isinstance(kind, Choice) and kind.answer not in self.script.options:
            raise SentenceError("options", _("`right` gives {name!r}, which is no option.", name=kind.answer))
        return replace(self, kind=kind, script=self.script.filled(kind.quoted()), declared=self)

    @property
    def numbers_hash(self) -> str:
        """A short name for its numbers and the order of its options, the same in every language.

        Kept beside a seed, it tells whether that seed still draws the problem that was answered.
        """
        return sha256(repr((self._numbers, list(self.script.options))).encode()).hexdigest()[:8]

    @property
    def _numbers(self) -> dict[str, list[str]]:
        given = self.kind.numbers if isinstance(self.kind, Varying) else {}
        return {name: [f"{each + 0:.8g}" for each in given[name].round(10).flat] for name in sorted(given)}

    @cached_property
    def figure(self) -> Figure | None:
        """The table or picture that goes with its question."""
        kind = self.kind
        return kind.call(kind.shows) if isinstance(kind, Varying) and kind.shows else None

    @property
    def section_link(self) -> tuple[str, str] | None:
        """The stem of the notebook that teaches it, and the English heading there."""
        return (self.chapter, self.section) if self.section else None

    @property
    def title(self) -> str:
        return self.script.title

    @property
    def mistakes(self) -> dict[str, str]:
        return self.script.mistakes

    @property
    def form(self) -> Form:
        return self.kind.form(self.script)

    def judge(self, answer: Any) -> Verdict:
        if isinstance(answer, str):
            answer = visible(answer)
        elif isinstance(answer, list | tuple):
            answer = [visible(part) if isinstance(part, str) else part for part in answer]
        with np.errstate(all="ignore"):  # The learner may have told NumPy to raise.
            if isinstance(self.kind, Function) and self.kind.bug:
                verdict = self.kind.judge(
                    answer, self.script, starter=lambda: starter(self.solutions, self.id)
                )
            else:
                verdict = self.kind.judge(answer, self.script)
        return replace(verdict, exercise_id=self.id)

    @property
    def worked(self) -> str:
        """Its script's solution. For the sheet's own numbers, that is withheld wherever the solutions notebook is."""
        is_the_sheets = not self.is_practice and self.kind is (self.declared or self).kind
        return "" if is_the_sheets and not self.solutions.is_file() else self.script.worked

    def worked_solution(self) -> str:
        """In Markdown."""
        if self.worked:
            return as_markdown(self.worked)
        return self.script.solution or worked_solution(self.solutions, self.id)


class Sheet:
    """What a chapter's `exercises.py` declares, in a variable called `sheet`.

    `folder` is where the learner's notebook goes. With `is_practice`, the sheet is left off the board.
    """

    def __init__(self, *, folder: Literal["exercises", "notebooks"] = "exercises", is_practice: bool = False):
        self.folder, self.is_practice = folder, is_practice
        self.declared: list[tuple[str, Level, Kind]] = []

    def add(self, exercise_id: str, level: Level, kind: Kind) -> None:
        """Declare the next exercise. Its sentences are the table of the same name in `exercises.toml`."""
        if not exercise_id.isidentifier():
            raise ValueError(
                _("The id {id!r} must be made of letters, digits and underscores.", id=exercise_id)
            )
        if level not in get_args(Level):
            raise ValueError(
                _("{key} must be one of: {values}.", key="level", values=", ".join(get_args(Level)))
            )
        self.declared.append((exercise_id, level, kind))


@dataclass(frozen=True)
class Chapter:
    """The exercises on one sheet, from every folder of that name."""

    stem: str
    title: str
    notebook: str  # where the learner answers, from the course folder
    is_practice: bool
    exercises: list[Exercise] = field(default_factory=list)

    def heading(self, exercise: Exercise) -> str:
        """As it stands in the notebook, where the board's links look for it."""
        return f"{int(self.stem[:2])}.{self.exercises.index(exercise) + 1} {exercise.title}"
