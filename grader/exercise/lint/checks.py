"""Trying an exercise on many variants, to find what would go wrong in a class."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from grader.errors import ExerciseError, GraderError, Place, SeveralErrors
from grader.exercise.data.formulas import placed
from grader.exercise.lint.close_mistakes import close_mistake_findings
from grader.exercise.lint.findings import Finding, LintReport, part_finding
from grader.exercise.lint.follow_through import follow_through_findings
from grader.exercise.lint.leaks import leaks
from grader.exercise.lint.misspelt import misspelt_labels
from grader.exercise.lint.trial import ENOUGH, Progress, Trial, how_often
from grader.exercise.lint.visibility import Visibility, mentions
from grader.exercise.loading import load_exercise
from grader.exercise.parts.base import CompiledPart, PartKey
from grader.exercise.parts.choice import text_of
from grader.exercise.prepared import Prepared, prepare
from grader.exercise.solution.worked import worked_solution
from grader.exercise.spec.exercise import Exercise
from grader.exercise.variant.defects import Code, defect_of, passing_mistakes
from grader.exercise.variant.drawing import surveyed, varies
from grader.exercise.variant.keys import Key
from grader.exercise.variant.sheets import sheet_of
from grader.marking.outcome import Verdict
from grader.notation.figures import round_figures
from grader.notation.tree import Items, Name

VARIANTS = 500
_FEWEST_ANSWER_SHEETS = 8
# The chance that two students have the same answers throughout.
_ALIKE_NOTE = 0.1
_ALIKE_FAULT = 0.25
_COMPARED = 80  # variants that are compared for leaks and for hidden data


def lint_file(
    name_or_path: str, variants: int = VARIANTS, progress: Progress | None = None
) -> LintReport:
    """A spec that cannot be read is a finding too, so that it does not stop the others."""
    try:
        exercise = load_exercise(name_or_path)
        with placed(Place(str(exercise.path))):
            return lint_exercise(prepare(exercise), variants, progress=progress)
    except GraderError as error:
        errors = error.errors if isinstance(error, SeveralErrors) else (error,)
        return LintReport(tuple(Finding(Code.SPEC, None, True, each) for each in errors), 0)


def lint_exercise(
    prepared: Prepared,
    variants: int = VARIANTS,
    thorough: bool = True,
    progress: Progress | None = None,
) -> LintReport:
    """`thorough` checks closed forms against a numerical search, which is the slow step."""
    trial = Trial(prepared, variants, thorough, progress)
    findings = [*trial.findings()]
    keys = trial.sound
    survey, fit, reasons = surveyed(prepared, frozenset()), [], trial.reasons.copy()
    for key in keys:
        if survey.is_fair(key):
            fit.append(key)
        else:
            mistake = next(passing_mistakes(key, but=survey.inescapable))
            reasons[f"the mistake '{mistake.title}' would pass in '{mistake.part}'"] += 1
    if keys:
        visibility = Visibility(prepared, keys[:_COMPARED])
        findings += close_mistake_findings(keys)
        for compiled in prepared.parts.values():
            parts = [key.part(compiled.spec.id) for key in keys]
            findings += (
                *_unasked(compiled, prepared.exercise),
                *_hidden_data(compiled, visibility),
                *_rejected(parts),
                *_cautions(parts[:_COMPARED]),
                *_bad_mistakes(parts),
                *follow_through_findings(keys, compiled.spec.id, thorough),
            )
        findings += leaks(keys[:_COMPARED], visibility)
        findings += misspelt_labels(keys)
        findings += (*_few_answers(fit or keys), *_unprintable(fit or keys))
    distinct = {str(finding.error): finding for finding in findings}.values()
    ordered = sorted(distinct, key=lambda f: (f.error.place and f.error.place.line) or 0)
    return LintReport(tuple(ordered), trial.tried, dict(reasons.most_common()))


def _unasked(compiled: CompiledPart, exercise: Exercise) -> Iterator[Finding]:
    part = compiled.spec.id
    if compiled.spec.prompt is None and compiled.ask is None:
        cause = f"Part '{part}' has no 'prompt', so the sheet has only its id."
        in_text = part in re.findall(r"[\w-]+", exercise.text.source)
        yield part_finding(compiled, Code.SPEC, cause, "Add one, or use an 'ask'.", not in_text)


def _hidden_data(compiled: CompiledPart, visibility: Visibility) -> Iterator[Finding]:
    tree, part = Items(compiled.trees), compiled.spec.id
    unstated = visibility.unstated(tree, compiled)
    if hidden := visibility.hidden(tree, compiled) + [n for n in unstated if visibility.is_data(n)]:
        names = ", ".join(f"'{name}'" for name in hidden)
        cause = f"Part '{part}' needs {names}, which the sheet does not show."
        fix = f"Show values in the text, as in {{{{ {hidden[-1]} }}}}, or ask about what is shown."
        yield part_finding(compiled, Code.HIDDEN_DATA, cause, fix)
    elif unstated:
        cause = f"Part '{part}' needs '{unstated[0]}', whose value the sheet does not show."
        fix = f"Unless the words imply it, put {{{{ {unstated[0]} }}}} in the text."
        yield part_finding(compiled, Code.HIDDEN_DATA, cause, fix, fault=False)
    yield from _hidden_symbols(compiled, visibility)


def _hidden_symbols(compiled: CompiledPart, visibility: Visibility) -> Iterator[Finding]:
    exercise = visibility.prepared.exercise
    model = exercise.model
    of_model = {*model.names, *model.known_names(model.methods[-1])} if model else set()
    words = " ".join(template.source for template in visibility.prepared.templates)
    behind_draws = {name for entry in exercise.data.entries if entry.drawn for name in entry.needs}
    for symbol in compiled.symbols:
        suspect = symbol.name in behind_draws - of_model and not mentions(words, symbol.name)
        if suspect and not symbol.meaning and visibility.hidden(Name(symbol.name)):
            cause = f"Part '{compiled.spec.id}' has the hidden value '{symbol.name}' as a symbol."
            fix = "Use the model's parameter instead, or show the value."
            yield part_finding(compiled, Code.HIDDEN_DATA, cause, fix)


def _rejected(parts: Sequence[PartKey]) -> Iterator[Finding]:
    compiled = parts[0].compiled
    for part in () if compiled.in_symbols or parts[0].kind.needs_person else parts:
        result = part.mark(part.text)
        if result.verdict is not Verdict.CORRECT:
            cause = (
                f"The checker rejects the key of '{part.id}', {part.text[:80]}. {result.message}"
            )
            fix = "Ask for something that can be typed, or loosen the tolerance."
            yield part_finding(compiled, Code.KEY_REJECTED, cause.strip(), fix)
            return


def _cautions(parts: Sequence[PartKey]) -> Iterator[Finding]:
    compiled = parts[0].compiled
    said = Counter(compiled.ask.caution(part.dataset) for part in parts if compiled.ask)
    for caution in filter(None, said):
        cause = f"{how_often(said[caution], len(parts))}, for '{compiled.spec.id}', {caution}"
        yield part_finding(compiled, Code.SPEC, cause, "", fault=False)


def _bad_mistakes(parts: Sequence[PartKey]) -> Iterator[Finding]:
    """An author's mistake that feedback could never name."""
    compiled = parts[0].compiled
    unseen = {mistake.id for mistake in compiled.spec.mistakes}
    for part in parts[:1] if compiled.in_symbols else parts:
        try:
            named = part.nameable()
            unseen -= {mistake.id for mistake in named} if unseen else set()
        except ExerciseError as error:
            yield part_finding(compiled, Code.BAD_MISTAKE, error.cause, error.fix)
            return
    for name in sorted(unseen):
        cause = f"The mistake '{name}' of part '{compiled.spec.id}' {compiled.unnameable}."
        yield part_finding(compiled, Code.BAD_MISTAKE, cause, "Mend its 'answer'.")


def _few_answers(keys: Sequence[Key]) -> Iterator[Finding]:
    prepared = keys[0].prepared
    place = next((e.place for e in prepared.exercise.data.entries), prepared.exercise.text_place)
    if all(part.compiled.in_symbols or part.kind.needs_person for part in keys[0].parts):
        return
    if not varies(prepared):
        cause = "Nothing is drawn, so every student has the same answers."
        error = ExerciseError(cause, "Draw data with '~' to give each their own.", place)
        yield Finding(Code.FEW_ANSWERS, None, False, error)
        return
    if len(keys) < ENOUGH:
        return
    sheets = Counter(
        tuple(_answer(x) for x in key.parts if not x.kind.needs_person) for key in keys
    )
    alike = sum(count * (count - 1) for count in sheets.values()) / len(keys) / (len(keys) - 1)
    if alike > _ALIKE_NOTE:
        cause = (
            f"There are few distinct answers: {len(keys)} variants have {len(sheets)} answer"
            f" sheets, and two students have the same one {alike:.0%} of the time."
        )
        error = ExerciseError(cause, "Draw from wider ranges, or draw more of the data.", place)
        too_few = len(sheets) < _FEWEST_ANSWER_SHEETS or alike > _ALIKE_FAULT
        # Options alone cannot make many sheets.
        has_numbers = any(compiled.quantity for compiled in prepared.parts.values())
        yield Finding(Code.FEW_ANSWERS, None, too_few and has_numbers, error)


def _answer(part: PartKey) -> object:
    """An answer as a neighbour would copy it."""
    if part.options:
        return part.value, tuple(map(text_of, part.options))
    return tuple(round_figures(x, 3) if math.isfinite(x) else x for x in part.numbers) or part.text


def _unprintable(keys: Sequence[Key]) -> Iterator[Finding]:
    try:
        for key in keys[:_COMPARED]:
            sheet_of(key)
        worked_solution(keys[0])
    except ExerciseError as error:
        defect = defect_of(error)
        yield Finding(defect.code, defect.part, True, defect.error)
