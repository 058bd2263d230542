"""Write a function, or find the bug in one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from lib.checking.bytecode import is_edited, unread, uses
from lib.checking.diagnosis.case import Case, Finding, Results
from lib.checking.diagnosis.programs import CodeProgram, Place, Program
from lib.checking.diagnosis.reply import reply
from lib.checking.diagnosis.search import diagnose, located
from lib.checking.guarding import contained
from lib.checking.kinds import Form
from lib.checking.running import Call, call, quote_line, refuse_non_function, steps
from lib.checking.script import Script
from lib.checking.slips import SLIPS
from lib.checking.symptoms import describe, is_about_sizes, unusable
from lib.checking.values import Arguments, Outcome, outcome, same
from lib.checking.verdict import Verdict
from lib.language import N_, _

Implementation = Callable[..., Any]
Forms = Implementation | Sequence[Implementation]  # several, when there is more than one way to be so
MakeProblem = Callable[[np.random.Generator, int], Arguments]  # from a generator and a number of rows

SIZES = (4, 7, 12, 31)


@dataclass(frozen=True)
class Function:
    """Judged by running it beside the right implementation. docs/exercises.md says how a wrong one is diagnosed."""

    problem: MakeProblem
    right: Forms
    mistakes: dict[str, Forms] = field(default_factory=dict)
    # Problems with a twist. An answer that fails only on these has made the mistake of that name.
    traps: dict[str, MakeProblem] = field(default_factory=dict)
    # Each takes a result and then the arguments, and is true of a right answer.
    properties: dict[str, Callable[..., Any]] = field(default_factory=dict)
    # How the code that the learner is given behaves, in an exercise that starts from a bug.
    bug: Implementation | None = None
    forbidden: Sequence[str] = ()  # the names of functions that the question rules out

    @property
    def label(self) -> str:
        return N_("Find the bug") if self.bug else N_("Write a function")

    @cached_property
    def problems(self) -> list[Arguments]:
        return _problems(self.problem)

    def needs_sentences(self, script: Script) -> list[str]:
        return [
            *(f"mistakes.{name}" for name in (*self.mistakes, *(self.traps.keys() - SLIPS.keys()))),
            *(f"properties.{name}" for name in self.properties),
            *(["symptom"] if self.bug else []),
        ]

    def form(self, script: Script) -> Form:
        return Form("cell")

    def judge(self, answer: Any, script: Script, starter: Callable[[], str] = str) -> Verdict:
        """`starter` gives the code with the bug, to tell a repair that has failed from one not yet begun."""
        if (refusal := refuse_non_function(answer)) is not None:
            return refusal
        calls = _calls(answer, self.problems)
        if (failure := calls[0].failure()) is not None and failure.status == "not attempted":
            return failure
        if calls[-1].was_stopped:
            return self._symptom(calls[-1:], script)
        if use := uses(answer, self.forbidden):
            return reply([Finding("forbidden", Place(use[0], quote_line(*use[1:])))], script)
        if self.bug and _agree(calls, _calls(self.bug, self.problems)):
            if not is_edited(answer, starter()):
                return Verdict("not attempted", script.symptom)
            return reply([self._located(Finding("bug_remains", remark=script.symptom), calls)], script)
        changes = _changed_arguments(calls, script)
        if any(_agree(calls, models) for models in self._right_calls):
            return reply(changes, script) if changes else self._on_traps(answer, script)
        findings = []
        with contained():
            findings = self._diagnose(calls)
        failing = next((attempt for attempt in calls if attempt.error), calls[0])
        if (
            failure is not None
            and failure.mistake
            and [finding.slip for finding in findings] == ["wrong_step"]
        ):
            findings = [replace(findings[0], slip=failure.mistake)]  # An error says more than a place does.
        if findings or changes:
            return reply(changes + findings, script, failing.evidence(with_error=True))
        return self._symptom(calls, script)

    @cached_property
    def _right_calls(self) -> list[list[Call]]:
        return [_calls(form, self.problems) for form in _each(self.right)]

    @cached_property
    def _listed_calls(self) -> list[tuple[str, list[Call]]]:
        listed = self.mistakes | ({"bug_remains": self.bug} if self.bug else {})
        return [
            (name, _calls(form, self.problems)) for name, forms in listed.items() for form in _each(forms)
        ]

    @cached_property
    def _trap_calls(self) -> list[tuple[str, list[Call]]]:
        return [
            (name, [call(form, arguments) for form in _each(self.right)])
            for name, problem in self.traps.items()
            for arguments in _problems(problem)
        ]

    def _on_traps(self, answer: Implementation, script: Script) -> Verdict:
        for name, models in self._trap_calls:
            attempt = call(answer, models[0].arguments)
            if not any(_agree([attempt], [model]) for model in models):
                finding = Finding(name, is_listed=name in script.mistakes)
                if not attempt.error:
                    wanted = [self._results(models[:1])]
                    finding = self._located(
                        finding, [attempt], problems=[attempt.arguments], wanted=wanted, listed=[]
                    )
                return reply([finding], script, [describe(attempt, with_error=True)])
        return script.praise()

    def _outcome(self, function: Implementation, arguments: Arguments) -> Outcome:
        return self._results([call(function, arguments)])[0]

    def _results(self, calls: list[Call]) -> Results:
        return [outcome(attempt.value, self._right_calls[0][0].value) for attempt in calls]

    def _program(self, function: Implementation) -> CodeProgram | None:
        return CodeProgram.of(function, self.problems[0], self._right_calls[0][0].value)

    def _listed_programs(self) -> Iterator[tuple[str, Program]]:
        return (
            (name, program)
            for name, calls in self._listed_calls
            if (program := self._program(calls[0].function))
        )

    def _case(self, calls: list[Call]) -> Case:
        if yours := self._program(calls[0].function):  # An edit must not mend one slip by making another.
            yours.may_change_arguments = any(attempt.changed_argument() for attempt in calls)
        return Case(
            self.problems,
            given=self._results(calls),
            wanted=[self._results(models) for models in self._right_calls],
            listed=[(name, self._results(models)) for name, models in self._listed_calls],
            yours=yours,
            reference=self._program(_each(self.right)[0]),
            listed_programs=self._listed_programs,
            unread=unread(calls[0].function, list(self.problems[0])),
            steps=partial(steps, calls[0].function),
        )

    def _located(self, finding: Finding, calls: list[Call], **otherwise: Any) -> Finding:
        with contained():
            return located(replace(self._case(calls), **otherwise), finding)
        return finding

    def _diagnose(self, calls: list[Call]) -> list[Finding]:
        for name, models in self._listed_calls:
            if _agree(calls, models):
                return [self._located(Finding(name, is_listed=True), calls)]
        return diagnose(
            self._case(calls),
            partial(self._outcome, calls[0].function),
            partial(self._outcome, _each(self.right)[0]),
        )

    def _symptom(self, calls: list[Call], script: Script) -> Verdict:
        """What can be seen to be wrong, when the search has found no cause."""
        pairs = list(zip(calls, self._right_calls[0], strict=False))
        failing = [attempt for attempt, model in pairs if not _agree([attempt], [model])]
        for attempt, model in pairs:
            if (verdict := unusable(attempt, model)) is not None:
                if len(failing) < len(calls) and is_about_sizes(verdict, attempt, model):
                    message = f"{verdict.message} {_(SLIPS['fixed_size'])}"
                    return replace(verdict, message=message, mistake="fixed_size")
                return verdict
        for attempt, model in pairs:
            parts = outcome(attempt.value, model.value) or []
            for name, holds in self.properties.items():
                with contained():
                    if not holds(
                        parts if isinstance(model.value, tuple) else parts[0], *attempt.arguments.values()
                    ):
                        return Verdict("wrong", script.properties[name], detail=describe(attempt))
        sentence = (
            _(
                "Your function is right on some tests, but not on the one below. What does it assume about its input?"
            )
            if len(failing) < len(calls)
            else _(
                "The result is not right on the case below. Work that case by hand, and print each step to compare."
            )
        )
        return Verdict("wrong", sentence, detail=describe(failing[0]))


def _problems(problem: MakeProblem) -> list[Arguments]:
    return [problem(np.random.default_rng(rows), rows) for rows in SIZES]


def _each(forms: Forms) -> Sequence[Implementation]:
    return [forms] if callable(forms) else forms


def _calls(function: Implementation, problems: list[Arguments]) -> list[Call]:
    calls: list[Call] = []
    for arguments in problems:
        calls.append(call(function, arguments))
        if calls[-1].was_stopped:
            break
    return calls


def _agree(calls: list[Call], models: list[Call]) -> bool:
    return all(
        attempt.error_text == model.error_text
        if attempt.error or model.error
        else same(outcome(attempt.value, model.value), outcome(model.value, model.value))
        for attempt, model in zip(calls, models, strict=False)
    )


def _changed_arguments(calls: list[Call], script: Script) -> list[Finding]:
    for attempt in calls:
        if name := attempt.changed_argument():
            is_listed = f"changes_{name}" in script.mistakes
            slip = f"changes_{name}" if is_listed else "changes_argument"
            return [Finding(slip, Place(name, attempt.line_that_changes(name)), is_listed)]
    return []
