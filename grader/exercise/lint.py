"""Trying an exercise on many variants, to find what would go wrong in a class."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.errors import ExerciseError, GraderError, Place, SeveralErrors
from grader.exercise.choices import text_of
from grader.exercise.drawing import ATTEMPTS_LIMIT, draw_unchecked, unavoidable, varies
from grader.exercise.flaws import Code, Flaw, close_mistakes, flaw_of, flaws
from grader.exercise.formulas import placed
from grader.exercise.keys import ChoiceKey, Key, PartKey, ValueKey
from grader.exercise.leaks import leaks
from grader.exercise.loading import load_exercise
from grader.exercise.plans import FormulaPlan, Plan, ValuePlan
from grader.exercise.prepared import Prepared, prepare
from grader.exercise.rounding import is_same
from grader.exercise.routes import answer_name
from grader.exercise.sheets import sheet_of
from grader.exercise.solution import worked_solution
from grader.exercise.spec import STEPS_LIMIT, Exercise
from grader.exercise.visibility import Visibility, mentions
from grader.marking.outcome import Verdict
from grader.notation.steps import shared_steps
from grader.notation.tree import Items, Name

VARIANTS = 500
FEWEST_ANSWER_SHEETS = 8
# The chance that two students have the same answers throughout.
ALIKE_NOTE = 0.1
ALIKE_FAULT = 0.25
# Such variants are redrawn. From this share of the draws on, that hides a fault in the exercise.
FAULT_SHARES = {Code.UNDEFINED: 0.02, Code.NO_ESTIMATE: 0.4, Code.TIE: 0.4, Code.CLOSE_MISTAKE: 0.8}

_SEARCHED = 5  # variants whose closed forms are checked against a numerical search
_ENOUGH = 25  # variants to judge a share by
_COMPARED = 80  # variants that are compared for leaks and for hidden data
_FEWEST_FIT = 15  # of ATTEMPTS_LIMIT: with fewer, some student's draws may all fail


@dataclass(frozen=True, slots=True)
class Finding:
    code: Code
    part: str | None
    fault: bool  # otherwise it is a note
    error: GraderError


@dataclass(frozen=True, slots=True)
class LintReport:
    findings: tuple[Finding, ...]
    variants: int  # that were tried, having met `require`
    redrawn: int  # those of them that would not be handed out

    @property
    def faults(self) -> int:
        return sum(finding.fault for finding in self.findings)

    def to_json(self) -> dict[str, object]:
        findings = [
            {
                "level": "fault" if finding.fault else "note",
                "code": finding.code,
                "part": finding.part,
                "file": finding.error.place and finding.error.place.path,
                "line": finding.error.place and finding.error.place.line,
                "cause": finding.error.cause,
                "fix": finding.error.fix,
            }
            for finding in self.findings
        ]
        return {"variants": self.variants, "redrawn": self.redrawn, "findings": findings}


def lint_file(name_or_path: str, variants: int = VARIANTS) -> LintReport:
    """A spec that cannot be read is a finding too, so that it does not stop the others."""
    try:
        return lint_exercise(load_exercise(name_or_path), variants)
    except GraderError as error:
        errors = error.errors if isinstance(error, SeveralErrors) else (error,)
        return LintReport(tuple(Finding(Code.SPEC, None, True, each) for each in errors), 0, 0)


def lint_exercise(exercise: Exercise, variants: int = VARIANTS) -> LintReport:
    prepared = prepare(exercise)
    trial = _Trial(prepared, variants)
    findings = [*trial.findings()]
    keys = trial.sound
    close = list(map(close_mistakes, keys))
    fit = [key for key, found in zip(keys, close, strict=True) if found <= unavoidable(prepared)]
    if keys:
        visibility = Visibility(prepared, keys[:_COMPARED])
        findings += _close_mistakes(keys, close)
        for plan in prepared.plans.values():
            parts = [key.part(plan.part.id) for key in keys]
            findings += (*_hidden_data(plan, visibility), *_rejected(parts))
            findings += (*_bad_mistakes(parts), *_bad_routes(keys[0], parts[0]))
        findings += (_finding(*leak) for leak in leaks(keys[:_COMPARED], visibility))
        findings += (*_few_answers(fit or keys), *_unprintable(fit or keys))
    distinct = {str(finding.error): finding for finding in findings}.values()
    ordered = sorted(distinct, key=lambda f: (f.error.place and f.error.place.line) or 0)
    return LintReport(tuple(ordered), trial.tried, trial.tried - len(fit))


def _finding(flaw: Flaw, fault: bool = True) -> Finding:
    return Finding(flaw.code, flaw.part, fault, flaw.error)


def _about(plan: Plan, code: Code, cause: str, fix: str, fault: bool = True) -> Finding:
    return Finding(code, plan.part.id, fault, ExerciseError(cause, fix, plan.part.place))


class _Trial:
    """Draws variants as `issue` does, but keeps count of the flaws instead of passing them by."""

    def __init__(self, prepared: Prepared, variants: int) -> None:
        self.sound: list[Key] = []
        self.tried = self.drawn = 0
        self.flaws: dict[tuple[Code, Place | None], list[Flaw]] = defaultdict(list)
        wanted = variants if varies(prepared) else 1
        limit = max(ATTEMPTS_LIMIT, 10 * variants) if varies(prepared) else 1
        while self.tried < wanted and self.drawn < limit and not self._is_hopeless():
            with placed(Place(str(prepared.exercise.path))), shared_steps(STEPS_LIMIT):
                self._try(prepared)

    def _is_hopeless(self) -> bool:
        """Showing that there is no maximum is slow, so stop once the fault is beyond doubt."""
        counts = (len(f) for (code, _), f in self.flaws.items() if code is Code.NO_ESTIMATE)
        return max(counts, default=0) >= max(_ENOUGH, FAULT_SHARES[Code.NO_ESTIMATE] * self.tried)

    def _try(self, prepared: Prepared) -> None:
        self.drawn += 1
        try:
            key = draw_unchecked(prepared, ("lint", str(self.drawn)), self.tried < _SEARCHED)
        except ExerciseError as error:
            found = [flaw_of(error)]
        else:
            found = list(flaws(key))
            self.sound += [] if found else [key]
        self.tried += not found or found[0].code is not Code.REQUIREMENT
        for kind, flaw in {(flaw.code, flaw.error.place): flaw for flaw in found}.items():
            self.flaws[kind].append(flaw)

    def findings(self) -> Iterator[Finding]:
        rare = len(self.sound) * ATTEMPTS_LIMIT < _FEWEST_FIT * self.drawn
        most = max(map(len, self.flaws.values()), default=0)
        for (code, place), found in self.flaws.items():
            flaw = found[0]
            to_blame = rare and len(found) == most
            if code is Code.REQUIREMENT and not to_blame:
                continue
            total = self.drawn if code is Code.REQUIREMENT else self.tried
            fault = to_blame or len(found) >= FAULT_SHARES.get(code, 0) * total
            what = _SUBJECTS[code].format(f"the key of '{flaw.part}'" if flaw.part else "this")
            cause = f"{_share(len(found), total)} {what}. {flaw.error.cause}"
            fix = flaw.error.fix if fault else "Those variants are redrawn."
            if (
                fault
                and len(found) < total
                and "require" not in fix
                and code is not Code.REQUIREMENT
            ):
                fix = f"{fix} Rule those data out under 'require', or change the draws.".strip()
            yield Finding(code, flaw.part, fault, ExerciseError(cause, fix, place))


_SUBJECTS = {
    Code.REQUIREMENT: "{} condition fails",
    Code.UNDEFINED: "{} is undefined",
    Code.NO_ESTIMATE: "{} is undefined, for want of a single maximum",
    Code.TIE: "{} is a tie",
    Code.KEY_REJECTED: "{} earns no marks",
}


def _share(count: int, total: int) -> str:
    return f"In {count} of {total} variants" if total > 1 else "For these data"


def _close_mistakes(
    keys: Sequence[Key], close: Sequence[set[tuple[str, str]]]
) -> Iterator[Finding]:
    counts = Counter(pair for found in close for pair in sorted(found))
    for (part_id, mistake_id), count in counts.items():
        parts = [part for key in keys if isinstance(part := key.part(part_id), ValueKey)]
        plan = parts[0].plan
        mistake, quantity = next(entry for entry in plan.mistakes if entry[0].id == mistake_id)
        wrong = ((part.wrong_value(quantity), part.value) for part in parts)
        # With a flat prior the MLE is the MAP estimate, and so is no mistake at all.
        no_mistake = mistake not in plan.part.mistakes and all(
            w is None or is_same(w, v) for w, v in wrong
        )
        if count >= FAULT_SHARES[Code.CLOSE_MISTAKE] * len(keys) and not no_mistake:
            cause = (
                f"{_share(count, len(keys))} the mistake '{mistake.title}' is within tolerance of"
                f" the right answer to '{part_id}', and would earn full marks."
            )
            fix = "Use data that tell them apart, such as a smaller sample, or a tighter tolerance."
            yield _about(plan, Code.CLOSE_MISTAKE, cause, fix)


def _hidden_data(plan: Plan, visibility: Visibility) -> Iterator[Finding]:
    tree, part = Items(plan.trees), plan.part.id
    unstated = visibility.unstated(tree, plan)
    if hidden := visibility.hidden(tree, plan) + [n for n in unstated if visibility.is_data(n)]:
        names = ", ".join(f"'{name}'" for name in hidden)
        cause = f"Part '{part}' needs {names}, which the sheet does not show."
        fix = f"Put {{{{ {hidden[0]} }}}} in the text, or ask about what is shown."
        yield _about(plan, Code.HIDDEN_DATA, cause, fix)
    elif unstated:
        cause = f"Part '{part}' needs '{unstated[0]}', whose value the sheet does not show."
        fix = f"Unless the words imply it, put {{{{ {unstated[0]} }}}} in the text."
        yield _about(plan, Code.HIDDEN_DATA, cause, fix, fault=False)
    if isinstance(plan, FormulaPlan):
        yield from _hidden_symbols(plan, visibility)


def _hidden_symbols(plan: FormulaPlan, visibility: Visibility) -> Iterator[Finding]:
    exercise = visibility.prepared.exercise
    model = exercise.model
    of_model = {*model.names, *model.known_names(model.methods[-1])} if model else set()
    words = " ".join(template.source for template in visibility.prepared.templates)
    behind_draws = {name for entry in exercise.data.entries if entry.drawn for name in entry.needs}
    for symbol in plan.shape.symbols:
        suspect = symbol.name in behind_draws - of_model and not mentions(words, symbol.name)
        if suspect and not symbol.meaning and visibility.hidden(Name(symbol.name)):
            cause = f"Part '{plan.part.id}' has the hidden value '{symbol.name}' as a symbol."
            fix = "Use the model's parameter instead, or show the value."
            yield _about(plan, Code.HIDDEN_DATA, cause, fix)


def _rejected(parts: Sequence[PartKey]) -> Iterator[Finding]:
    plan = parts[0].plan
    for part in () if isinstance(plan, FormulaPlan) else parts:
        result = part.mark(part.text)
        if result.verdict is not Verdict.CORRECT:
            cause = (
                f"The checker rejects the key of '{part.id}', {part.text[:80]}. {result.message}"
            )
            fix = "Ask for something that can be typed, or loosen the tolerance."
            yield _about(plan, Code.KEY_REJECTED, cause.strip(), fix)
            return


def _bad_mistakes(parts: Sequence[PartKey]) -> Iterator[Finding]:
    """An author's mistake that feedback could never name."""
    plan = parts[0].plan
    unseen = {mistake.id for mistake in plan.part.mistakes}
    for part in parts[:1] if isinstance(plan, FormulaPlan) else parts:
        try:
            named = part.candidates() if isinstance(part, ValueKey) else part.mistakes
            unseen -= {mistake.id for mistake in named} if unseen else set()
        except ExerciseError as error:
            yield _about(plan, Code.BAD_MISTAKE, error.cause, error.fix)
            return
    for name in sorted(unseen):
        trouble = (
            "never has a value of the key's form"
            if isinstance(plan, ValuePlan)
            else "is the right answer"
        )
        cause = f"The mistake '{name}' of part '{plan.part.id}' {trouble}."
        yield _about(plan, Code.BAD_MISTAKE, cause, "Mend its 'answer'.")


def _bad_routes(key: Key, part: PartKey) -> Iterator[Finding]:
    if not isinstance(part, ValueKey):
        return
    for route, quantity in part.plan.routes[: len(part.plan.part.follows)]:
        rights = {answer_name(name): key.part(name).value for name in route.parts}
        known = {name: value for name, value in rights.items() if value is not None}
        if len(known) == len(rights) and not is_same(quantity(key.workings, known), part.value):
            cause = f"A formula under 'follows' of '{part.id}' does not lead to its key."
            yield _about(part.plan, Code.BAD_ROUTE, cause, "Try it on the right earlier answers.")


def _few_answers(keys: Sequence[Key]) -> Iterator[Finding]:
    prepared = keys[0].prepared
    place = next((e.place for e in prepared.exercise.data.entries), prepared.exercise.text_place)
    if all(isinstance(plan, FormulaPlan) for plan in prepared.plans.values()):
        return
    if not varies(prepared):
        cause = "Nothing is drawn, so every student has the same answers."
        error = ExerciseError(cause, "Draw data with '~' to give each their own.", place)
        yield Finding(Code.FEW_ANSWERS, None, False, error)
        return
    sheets = Counter(tuple(map(_answer, key.parts)) for key in keys)
    if len(keys) < _ENOUGH:
        return
    alike = sum(count * (count - 1) for count in sheets.values()) / len(keys) / (len(keys) - 1)
    if alike > ALIKE_NOTE:
        cause = (
            f"There are few distinct answers: {len(keys)} variants have {len(sheets)} answer"
            f" sheets, and two students have the same one {alike:.0%} of the time."
        )
        error = ExerciseError(cause, "Draw from wider ranges, or draw more of the data.", place)
        too_few = len(sheets) < FEWEST_ANSWER_SHEETS or alike > ALIKE_FAULT
        # Options alone cannot make many sheets.
        has_numbers = any(isinstance(plan, ValuePlan) for plan in prepared.plans.values())
        yield Finding(Code.FEW_ANSWERS, None, too_few and has_numbers, error)


def _answer(part: PartKey) -> object:
    """An answer as a neighbour would copy it."""
    if isinstance(part, ChoiceKey):
        return part.value, tuple(map(text_of, part.options))
    return tuple(f"{number:.3g}" for number in part.numbers) or part.text


def _unprintable(keys: Sequence[Key]) -> Iterator[Finding]:
    try:
        for key in keys[:_COMPARED]:
            sheet_of(key)
        worked_solution(keys[0])
    except ExerciseError as error:
        yield _finding(flaw_of(error))
