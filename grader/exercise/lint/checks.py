"""Trying an exercise on many variants, to find what would go wrong in a class."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from grader.errors import ExerciseError, GraderError, Place, SeveralErrors
from grader.exercise.compile.plans import FormulaPlan, Plan, ValuePlan
from grader.exercise.compile.prepared import Prepared, prepare
from grader.exercise.compile.routes import answer_name
from grader.exercise.data.formulas import placed
from grader.exercise.lint.findings import Finding, LintReport
from grader.exercise.lint.leaks import leaks
from grader.exercise.lint.misspelt import misspelt_labels
from grader.exercise.lint.trial import ENOUGH, FAULT_SHARES, Trial, how_often
from grader.exercise.lint.visibility import Visibility, mentions
from grader.exercise.scoring.rounding import is_same
from grader.exercise.solution.worked import worked_solution
from grader.exercise.spec.exercise import Exercise
from grader.exercise.spec.loading import load_exercise
from grader.exercise.variant.choices import text_of
from grader.exercise.variant.drawing import unavoidable, varies
from grader.exercise.variant.flaws import Code, Flaw, close_mistakes, flaw_of
from grader.exercise.variant.keys import ChoiceKey, Key, PartKey, ValueKey
from grader.exercise.variant.sheets import sheet_of
from grader.marking.kinds.numbers import DEFAULT_TOLERANCE
from grader.marking.outcome import Verdict
from grader.notation.tree import Items, Name

VARIANTS = 500
FEWEST_ANSWER_SHEETS = 8
# The chance that two students have the same answers throughout.
ALIKE_NOTE = 0.1
ALIKE_FAULT = 0.25
_COMPARED = 80  # variants that are compared for leaks and for hidden data


def lint_file(name_or_path: str, variants: int = VARIANTS) -> LintReport:
    """A spec that cannot be read is a finding too, so that it does not stop the others."""
    try:
        exercise = load_exercise(name_or_path)
        with placed(Place(str(exercise.path))):
            return lint_exercise(prepare(exercise), variants)
    except GraderError as error:
        errors = error.errors if isinstance(error, SeveralErrors) else (error,)
        return LintReport(tuple(Finding(Code.SPEC, None, True, each) for each in errors), 0, 0)


def lint_exercise(
    prepared: Prepared, variants: int = VARIANTS, thorough: bool = True
) -> LintReport:
    """`thorough` checks closed forms against a numerical search, which is the slow step."""
    trial = Trial(prepared, variants, thorough)
    findings = [*trial.findings()]
    keys = trial.sound
    close = list(map(close_mistakes, keys))
    fit = [key for key, found in zip(keys, close, strict=True) if found <= unavoidable(prepared)]
    if keys:
        visibility = Visibility(prepared, keys[:_COMPARED])
        findings += _close_mistakes(keys, close)
        for plan in prepared.plans.values():
            parts = [key.part(plan.part.id) for key in keys]
            findings += (
                *_unasked(plan, prepared.exercise),
                *_hidden_data(plan, visibility),
                *_rejected(parts),
            )
            findings += _loose_counts(parts)
            findings += (*_bad_mistakes(parts), *_bad_routes(keys[0], parts[0]))
        findings += (_finding(*leak) for leak in leaks(keys[:_COMPARED], visibility))
        findings += misspelt_labels(keys)
        findings += (*_few_answers(fit or keys), *_unprintable(fit or keys))
    distinct = {str(finding.error): finding for finding in findings}.values()
    ordered = sorted(distinct, key=lambda f: (f.error.place and f.error.place.line) or 0)
    return LintReport(tuple(ordered), trial.tried, trial.tried - len(fit))


def _finding(flaw: Flaw, fault: bool = True) -> Finding:
    return Finding(flaw.code, flaw.part, fault, flaw.error)


def _about(plan: Plan, code: Code, cause: str, fix: str, fault: bool = True) -> Finding:
    return Finding(code, plan.part.id, fault, ExerciseError(cause, fix, plan.part.place))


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
                f"{how_often(count, len(keys))} the mistake '{mistake.title}' is within"
                f" tolerance of the right answer to '{part_id}', and would earn full marks."
            )
            fix = "Use data that tell them apart, such as a smaller sample, or a tighter tolerance."
            yield _about(plan, Code.CLOSE_MISTAKE, cause, fix)


def _unasked(plan: Plan, exercise: Exercise) -> Iterator[Finding]:
    part = plan.part.id
    if plan.part.prompt is None and plan.ask is None:
        cause = f"Part '{part}' has no 'prompt', so the sheet has only its id."
        in_text = part in re.findall(r"[\w-]+", exercise.text.source)
        yield _about(plan, Code.SPEC, cause, "Add one, or use an 'ask'.", not in_text)


def _hidden_data(plan: Plan, visibility: Visibility) -> Iterator[Finding]:
    tree, part = Items(plan.trees), plan.part.id
    unstated = visibility.unstated(tree, plan)
    if hidden := visibility.hidden(tree, plan) + [n for n in unstated if visibility.is_data(n)]:
        names = ", ".join(f"'{name}'" for name in hidden)
        cause = f"Part '{part}' needs {names}, which the sheet does not show."
        fix = f"Show values in the text, as in {{{{ {hidden[-1]} }}}}, or ask about what is shown."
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


def _loose_counts(parts: Sequence[PartKey]) -> Iterator[Finding]:
    counts = [part.value for part in parts if isinstance(part.value, int)]
    plan, largest = parts[0].plan, max(counts, key=abs, default=0)
    by_default = plan.part.tolerance == DEFAULT_TOLERANCE
    if len(counts) == len(parts) and by_default and DEFAULT_TOLERANCE.admits(largest + 1, largest):
        cause = f"Part '{plan.part.id}' is a whole number, and takes {largest + 1} for {largest}."
        yield _about(plan, Code.LOOSE_COUNT, cause, "If it is a count, add 'tolerance: 0'.", False)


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
    if len(keys) < ENOUGH:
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
