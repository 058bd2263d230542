"""What an exercise's card holds and does. It imports no widgets, so any host can drive it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

from coursekit import prose
from coursekit.course import progress
from coursekit.course.folder import CourseError
from coursekit.course.progress import Record, Work
from coursekit.grading import figures, stills
from coursekit.grading.declaring import Exercise
from coursekit.grading.judging import submit
from coursekit.grading.kinds.by_hand import ByHand
from coursekit.grading.kinds.formula import Formula
from coursekit.grading.notation.spelling import Unreadable
from coursekit.grading.saving import ask_page_to_save
from coursekit.grading.verdict import Verdict
from coursekit.language import N_, _

FIRST_NUMBERS = N_(
    "*This solution uses the numbers that the exercise began with. Follow the same steps with yours.*"
)


def words() -> dict[str, Any]:
    """Return the translated text that the card's JavaScript shows."""
    return {
        "check": _("Check"),
        "check_lab": _("Check the lab"),
        "fresh": _("New numbers"),
        "first_hint": _("Hint"),
        "next_hint": _("Another hint"),
        "hint": _("Hint {number}"),
        "show_solution": _("Show solution"),
        "hide_solution": _("Hide solution"),
        "show_model": _("Show model answer"),
        "hide_model": _("Hide model answer"),
        "checklist": _("Does your answer make these points?"),
        "mark": _("Mark complete"),
        "unmark": _("Unmark"),
        "your_answer": _("Your answer"),
        "read_as": _("Read as"),
        "your_proof": _("Your proof"),
        "no_steps": _("No steps yet."),
        "spare_steps": _("Steps to choose from"),
        "no_reply": _("No reply yet. Python is busy, and will answer when it is free."),
    }


class CardState:
    """A card's state: it takes `perform` and gives `shown`. It starts as the learner left it.

    With a verdict, the card reports on an answer given in a cell. With none, it takes the answer itself.
    `lab` returns the lab that Check judges, if there is one.
    """

    def __init__(
        self, exercise: Exercise, verdict: Verdict | None = None, lab: Callable[[], Any] | None = None
    ) -> None:
        self._original, self.exercise, self.verdict, self._lab = exercise, exercise, verdict, lab
        self._is_written = exercise.form.style == "words"
        self._takes_answer = verdict is None and (exercise.form.is_on_card or self._is_written)
        self._has_fresh = self._takes_answer and exercise.varies
        self._replies, self._problem = 0, ""
        self._unsaved: dict[str, Any] = {}
        self._record, self._work = self._recall()
        with self._reporting():
            self._restore(self._work)

    def _recall(self) -> tuple[Record, Work]:
        return _remembered(self.exercise.id), progress.recall_work(self.exercise.id)

    def _restore(self, kept: Work) -> None:
        self._work = replace(
            kept,
            answer=_as_parts(kept.answer) if self._takes_answer else [],
            checked=_as_parts(kept.checked) if self._takes_answer else [],
            hints=max(kept.hints, self._record.hints),
        )
        if self._has_fresh:
            self.exercise = self._original.variant(abs(kept.seed))
            if kept.numbers not in ("", self.exercise.numbers_hash):  # The first release stored none.
                self._change(checked=[], solution_open=False)
                if self._work.answer:
                    self._problem = _("This problem's numbers have changed since you answered it.")
        if self._work.checked:  # A verdict is not stored, so that it comes back in the language now in use.
            self.verdict = self.exercise.judge(_as_answer(self._work.checked))
        elif (
            self._lab
            and self._record.state == "checked"
            and self.verdict is not None
            and self.verdict.status == "not attempted"
        ):
            passed = _("You passed this earlier. The lab has started afresh since then.")
            self.verdict = Verdict("right", passed, exercise_id=self.exercise.id)

    def perform(self, action: str, answer: Any = None, ticks: list[int] | None = None) -> None:
        """Act on a button: "check", "fresh", "hint", "solution" or "mark". "keep" only saves the answer."""
        self._problem = ""
        if self._takes_answer and answer is not None:
            self._change(answer=_as_parts(answer))
        if ticks is not None and self._work.solution_open:
            self._change(ticks=ticks)
        with self._reporting():
            self._act(action, answer)
        if self._unsaved and not progress.is_off():
            with self._reporting():
                self._save()
        self._replies += 1

    def _save(self) -> None:
        if self._has_fresh and self._unsaved.keys() & {"answer", "checked", "seed"}:
            # An answer is stored with its own numbers, whatever another open card has drawn meanwhile.
            work = self._work = replace(self._work, numbers=self.exercise.numbers_hash)
            self._unsaved |= {key: getattr(work, key) for key in ("answer", "checked", "seed", "numbers")}
        progress.keep_work(self.exercise.id, **self._unsaved)
        self._unsaved = {}

    def _act(self, action: str, answer: Any) -> None:
        match action:
            case "check":
                self.verdict = submit(self.exercise, self._lab() if self._lab else answer)
                self._record = _remembered(self.exercise.id)
                self._change(checked=self._work.answer)
            case "fresh" if self._has_fresh:
                self._draw_numbers()
            case "hint":
                self._change(hints=min(self._work.hints + 1, len(self.exercise.script.hints)))
                self._record_help(hints=self._work.hints)
            case "solution":
                self._change(solution_open=not self._work.solution_open)
                # To mark a written answer, the learner has to read the model one.
                self._record_help(solution=self._work.solution_open and not self._is_written)
            case "mark":
                ask_page_to_save()
                complete = not self._record.done
                self._record = progress.update(self.exercise.id, lambda old: old.after_marking(complete))

    def _change(self, **changes: Any) -> None:
        self._unsaved |= {key: value for key, value in changes.items() if value != getattr(self._work, key)}
        self._work = replace(self._work, **changes)

    def _record_help(self, hints: int = 0, solution: bool = False) -> None:
        if not progress.is_off():
            self._record = progress.update(self.exercise.id, lambda old: old.after_help(hints, solution))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (progress.ProgressError, CourseError) as error:
            self._problem = str(error)

    def _draw_numbers(self) -> None:
        seed = self.exercise.seed_for_other_numbers()
        self.exercise = self._original.variant(seed)
        self.verdict = None
        self._change(seed=seed, answer=[], checked=[], solution_open=False)

    def shown(self) -> dict[str, Any]:
        """Return the state sent to the browser. Its sentences are HTML, but for the title and the problem.

        A hint, a checklist or a solution is in it only once it has been asked for.
        """
        script, is_open = self.exercise.script, self._work.solution_open
        return {
            "title": script.title,
            "about": stills.about(self.exercise),
            "form": self._form(),
            "work": asdict(self._work),
            "readings": self._readings(),
            "takes_answer": self._takes_answer,
            "checks_lab": self._lab is not None,
            "has_fresh": self._has_fresh,
            "verdict": None if self.verdict is None else stills.spoken(self.verdict, self._record, script),
            "hints": [prose.as_html(hint) for hint in script.hints[: self._work.hints]],
            "more_hints": self._work.hints < len(script.hints),
            "checklist": [prose.as_html(point) for point in script.checklist] if is_open else [],
            "worked": prose.paragraphs_html(self.exercise.worked) if is_open else "",
            "state": self._record.state,
            "badge": stills.badge(self._record),
            "problem": self._problem,
            "replies": self._replies,
        }

    def _form(self) -> dict[str, Any]:
        form, figure = self.exercise.form, self.exercise.figure
        return {
            "style": form.style,
            "seed": self._work.seed,  # The view clears its boxes when this changes.
            "question": prose.paragraphs_html(form.question),
            "figure": "" if figure is None else figures.as_html(figure),
            "items": {letter: prose.as_html(text) for letter, text in form.items.items()},
            "boxes": [prose.as_html(label) for label in form.boxes],
            "help": prose.plain_html(form.help),
        }

    def solution_in_markdown(self) -> str:
        """Return the open solution if it is a notebook's Markdown, which the host draws. `shown` has any other."""
        if not self._work.solution_open or self.exercise.worked:
            return ""
        text = self.exercise.worked_solution()
        if not (self._has_fresh and self._work.seed):
            return text
        return f"{_(FIRST_NUMBERS)}\n\n{text}"

    def _readings(self) -> list[str]:
        """Return how each box is being read, in MathML. It is empty for text that cannot be read yet."""
        readings = []
        if isinstance(kind := self.exercise.kind, ByHand | Formula):
            for text in self._work.answer:
                try:
                    readings.append(kind.typeset(text))
                except Unreadable:
                    readings.append("")
        return readings

    def still(self) -> str:
        """Return the HTML that a saved notebook keeps."""
        is_current = self._work.checked == self._work.answer
        verdict = self.verdict if is_current else None
        return stills.as_html(self.exercise, verdict, self._record, self._work.answer)


def _remembered(exercise_id: str) -> Record:
    try:
        return progress.own_progress().get(exercise_id, Record())
    except progress.ProgressError:  # Said when there is something to save.
        return Record()


def _as_parts(answer: Any) -> list[str]:
    parts = answer if isinstance(answer, list | tuple) else [answer]
    return [str(part) for part in parts] if any(str(part) for part in parts) else []


def _as_answer(parts: list[str]) -> str | list[str]:
    """Return the answer to judge: the text of a single box, or a list for several."""
    return parts[0] if len(parts) == 1 else parts
