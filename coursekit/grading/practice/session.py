"""A session of practice: its problems in turn, each on a card, and a summary. It imports no widget."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from coursekit.course import progress
from coursekit.course.folder import CourseError
from coursekit.course.headings import address_of
from coursekit.grading.catalogue import all_chapters
from coursekit.grading.declaring import Exercise, random_seed
from coursekit.grading.practice import advice, schedule
from coursekit.grading.practice.card import PracticeCard
from coursekit.grading.practice.chapters import begun, named, problems_in
from coursekit.grading.practice.schedule import Agenda, Memory, Outcome
from coursekit.grading.saving import ask_page_to_save
from coursekit.language import _

SECTION = "sessions"


class Turn(NamedTuple):
    id: str
    seed: int
    outcome: str = ""  # an Outcome, once there is one


@dataclass(frozen=True)
class Saved:
    """A session, as the progress file holds it."""

    changed: str = ""
    turns: list[Any] = field(default_factory=list)
    place: int = 0  # of the turn on show. Past the last, the summary shows.
    work: dict[str, Any] = field(default_factory=dict)


class Session:
    """A session's state. It takes `perform`, gives `shown`, and starts where the learner left it."""

    def __init__(self, chapters: Any = None) -> None:
        self._named = None if chapters is None else named(chapters)
        self._name = " ".join(self._named or ["begun"])
        self._all = {problem.id: problem for problem in problems_in()}
        self._titles = {chapter.stem: chapter.title for chapter in all_chapters()}
        self._unsaved: dict[str, Memory] = {}  # reviews that the file could not take
        self._problem, self._replies = "", 0
        self._load(self._recall())
        if self._is_stale():
            self._begin(self._agenda().session())

    @property
    def exercise(self) -> Exercise | None:
        """The problem on show, with its numbers."""
        return self._card.exercise if self._card else None

    def perform(self, action: str, answer: Any = None, ticks: Any = None, turn: str | None = None) -> None:
        """Act on "start", "next" or a card's button. `turn`, from `shown`, says which problem was on show."""
        self._problem, self._replies = "", self._replies + 1
        if (saved := self._recall()).turns and saved != self._saved:  # Another notebook has gone on with it.
            self._load(saved)
        if turn not in (None, self._turn_name()):
            return
        if self._card is None:
            if action == "start":
                agenda = self._agenda(or_first_chapter=True)
                self._begin(agenda.session() or agenda.extra_session())
            return
        if action != "next":
            self._card.perform(action, answer, ticks)
            if not self._turns[self._place].outcome and (outcome := self._card.outcome()):
                self._settle(outcome)
        elif self._turns[self._place].outcome:
            self._place += 1
            self._open({})
        self._save()

    def _recall(self) -> Saved:
        return progress.recall(SECTION, self._name, Saved())

    def _load(self, saved: Saved) -> None:
        known = list(self._all)
        is_sound = 0 <= saved.place <= len(saved.turns) and all(_is_turn(t, known) for t in saved.turns)
        self._saved = saved
        self._turns = [Turn(*turn) for turn in saved.turns] if is_sound else []
        self._place = saved.place if is_sound else 0
        self._open(saved.work)

    def _is_stale(self) -> bool:
        """Return whether there is nothing to go on with. Only a half-done session outlasts its day."""
        if self._card and (self._turns[0].outcome or self._card.is_touched):
            return False
        with suppress(ValueError, OverflowError, OSError):
            changed = schedule.day_of(datetime.fromisoformat(self._saved.changed))
            return not self._turns or changed != schedule.day_of(schedule.now())
        return True

    def _agenda(self, or_first_chapter: bool = False) -> Agenda:
        stems = self._named or begun() | {self._all[name].chapter for name in self._unsaved}
        problems = [problem for problem in self._all.values() if problem.chapter in stems]
        if not problems and or_first_chapter:
            problems = problems_in([_first_chapter()])
        return Agenda(problems, schedule.own_memories() | self._unsaved, schedule.day_of(schedule.now()))

    def _begin(self, problems: list[Exercise]) -> None:
        self._turns, self._place = [Turn(problem.id, random_seed()) for problem in problems], 0
        self._open({})
        if problems:  # Saved at once, since the learner may be working on paper when the page is reloaded.
            self._save()

    def _open(self, work: dict[str, Any]) -> None:
        self._card: PracticeCard | None = None
        while self._card is None and self._place < len(self._turns):
            turn = self._turns[self._place]
            try:
                self._card = PracticeCard(self._all[turn.id], turn.seed, work)
            except CourseError as error:  # An author's fault in one problem must not block the rest.
                self._problem, work = str(error), {}
                del self._turns[self._place]

    def _settle(self, outcome: Outcome) -> None:
        assert self._card
        turn = self._turns[self._place]
        self._turns[self._place] = turn._replace(outcome=outcome)
        if outcome == "missed":
            self._card.open_solution()
            if not self._is_second_try():
                self._turns.append(Turn(turn.id, self._card.exercise.seed_for_other_numbers()))
        before = (schedule.own_memories() | self._unsaved).get(turn.id)
        self._unsaved[turn.id] = schedule.after_review(before, outcome, schedule.now())
        ask_page_to_save()  # and to redraw the board

    def _save(self) -> None:
        if progress.is_off():
            return
        work = self._card.work if self._card else {}
        saved = Saved(schedule.stamp(schedule.now()), [*map(list, self._turns)], self._place, work)
        try:
            for name in list(self._unsaved):
                schedule.keep_memory(name, self._unsaved[name])
                del self._unsaved[name]
            progress.refuse_long_answer(work)
            progress.keep(SECTION, self._name, **asdict(saved))
            self._saved = saved
        except progress.ProgressError as error:
            self._problem = str(error)

    @property
    def _length(self) -> int:
        """The number of problems. Second tries follow them."""
        return len({turn.id for turn in self._turns})

    def _is_second_try(self) -> bool:
        return self._place >= self._length

    def _turn_name(self) -> str:
        return f"{self._place} {self._turns[self._place].seed}" if self._card else ""

    def shown(self) -> dict[str, Any]:
        """Return the state sent to the browser: a card, or else a page of sentences and lists."""
        blank: dict[str, Any] = {"card": None, "lines": [], "lists": [], "link": None, "button": None}
        page = self._around_card() if self._card else self._summary() if self._turns else self._invitation()
        marks = [turn.outcome for turn in self._turns]
        place = {"turn": self._turn_name(), "marks": marks, "place": self._place}
        return blank | page | place | {"problem": self._problem, "replies": self._replies}

    def solution_in_markdown(self) -> str:
        return self._card.solution_in_markdown() if self._card else ""

    def _around_card(self) -> dict[str, Any]:
        assert self._card
        outcome, length, lines = self._turns[self._place].outcome, self._length, []
        heading = _("Problem {number} of {count}", number=self._place + 1, count=length)
        if self._is_second_try():
            number, count = self._place - length + 1, len(self._turns) - length
            heading = _("Second try: {number} of {count}", number=number, count=count)
        elif outcome == "missed":
            lines = [_("This problem will come back at the end, with other numbers.")]
        label = _("Next problem") if self._place + 1 < len(self._turns) else _("Finish")
        return {
            "heading": heading,
            "card": self._card.shown() | {"about": self._titles.get(self._card.exercise.chapter, "")},
            "lines": lines,
            "link": _link(self._card.exercise) if outcome == "missed" else None,
            "button": {"action": "next", "label": label} if outcome else None,
        }

    def _summary(self) -> dict[str, Any]:
        first = self._turns[: self._length]
        mended = {turn.id for turn in self._turns[self._length :] if turn.outcome != "missed"}
        strong, weak = [], []
        for turn in first:
            problem = self._all[turn.id]
            if turn.outcome == "right":
                strong.append({"title": problem.title, "note": "", "link": None})
            else:
                note = _("right at the second try") if turn.id in mended else _("missed twice")
                note = _("right after a hint") if turn.outcome == "helped" else note
                weak.append({"title": problem.title, "note": note, "link": _link(problem)})
        agenda = self._agenda()
        lists = [{"heading": _("Strong"), "items": strong}, {"heading": _("Needs work"), "items": weak}]
        return {
            "heading": _("{right} of {count} right with no help", right=len(strong), count=len(first)),
            "lists": [each for each in lists if each["items"]],
            "lines": list(filter(None, [advice.waiting(agenda), advice.when_to_return(agenda)])),
            "button": {"action": "start", "label": _("Practise more")},
        }

    def _invitation(self) -> dict[str, Any]:
        if (agenda := self._agenda()).problems:
            lines = [advice.waiting(agenda) or _("Nothing is due today."), advice.when_to_return(agenda)]
            label = _("Practise anyway")
        else:
            lines = [
                _(
                    "You have not begun a chapter yet. Once you answer a question or an exercise in one, its problems appear here."
                )
            ]
            label = _("Practise chapter {number}", number=int(_first_chapter()[:2]))
        return {"heading": _("Practice"), "lines": lines, "button": {"action": "start", "label": label}}


def _is_turn(stored: Any, known: list[str]) -> bool:
    match stored:
        case [name, int(seed), "" | "right" | "helped" | "missed"]:
            return name in known and seed > 0
    return False


def _first_chapter() -> str:
    return min(problem.chapter for problem in problems_in())


def _link(problem: Exercise) -> dict[str, str]:
    """Return a link to the section that teaches a problem, or to its chapter if it names none."""
    stem, heading = problem.section_link or (problem.chapter, "")
    return {
        "address": address_of(f"notebooks/{stem}.ipynb", heading),
        "label": _("Read about it in chapter {number}", number=int(stem[:2])),
    }
