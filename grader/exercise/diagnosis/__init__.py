"""Say why a wrong answer is wrong, where that can be shown. It never changes a mark."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np

from grader.document.results import Outcome, PartResult
from grader.errors import GraderError
from grader.exercise.compile.caching import remembered
from grader.exercise.diagnosis import value_facts
from grader.exercise.diagnosis.base import Diagnosis
from grader.exercise.diagnosis.formulas import FormulaDiagnoser
from grader.exercise.diagnosis.numerals import Numerals, number_entries
from grader.exercise.diagnosis.values import ValueDiagnoser
from grader.exercise.parts.base import CompiledPart, PartKey
from grader.exercise.parts.formula import CompiledFormula
from grader.exercise.prepared import Prepared
from grader.exercise.variant.keys import Key
from grader.inference.symbolic.algebra import tidy
from grader.marking.equivalence.meter import OverworkedError
from grader.marking.values import leaves
from grader.notation.figures import to_exact
from grader.notation.tree import Label, Node

__all__ = ["Diagnosis", "diagnose", "likely_answers"]

_NO_VALUE = (GraderError, OverworkedError, ArithmeticError, LookupError, ValueError)
_SIGN_OR_BASE = ("lost_sign", "base_10")  # these apply to any key, but few invite them
_COMMON = ("chain_rule_sign", "square_of_sum", "constant_out_of_sum", "one_for_sample")


def diagnose(
    key: Key, part: PartKey, answer: Node, earlier: Mapping[str, PartResult]
) -> Diagnosis | None:
    # What cannot be worked out is no fault of the exercise, and the answer is wrong all the same.
    with suppress(*_NO_VALUE), np.errstate(all="ignore"):
        if isinstance(part.compiled, CompiledFormula) and not part.kind.by_entry:
            own = part.dataset.values if part.is_personal(answer) else None
            return _for_formula(part.compiled, key.prepared).diagnose(answer, own)
        if part.kind.is_unordered:
            return _of_members(part, answer)
        if part.kind.is_numeric and part.compiled.quantity:
            return next(filter(None, _of_numbers(key, part, answer, earlier)), None)
    return None


def likely_answers(key: Key, part: PartKey) -> list[Node]:
    """Wrong answers that a student might give and not see to be absurd, the commoner first."""
    compiled = part.compiled
    named = [x for x in part.mistakes if x.id not in _SIGN_OR_BASE]
    if isinstance(compiled, CompiledFormula):
        slips = [x for x in _for_formula(compiled, key.prepared).usual() if x.id in _COMMON]
        one_each = {x.id: x.tree for x in reversed(slips) if compiled.form.allows(x.tree)}
        common = [one_each[name] for name in _COMMON if name in one_each]
        tidied = map(tidy, [*common, *(x.reference for x in named)])
        return [tree for tree in tidied if not part.matches(part.question, tree)]
    values = [x.value for x in named if x.value is not None]
    for _, method in reversed(compiled.guarded):
        with suppress(GraderError):
            values.insert(0, method(part.dataset))
    trees = (part.question_for(x).reference for x in values if part.is_possible(x))
    return [tree for tree in dict.fromkeys(trees) if not part.matches(part.question, tree)]


@remembered
def _for_formula(compiled: CompiledFormula, prepared: Prepared) -> FormulaDiagnoser:
    return FormulaDiagnoser(compiled, prepared)


@remembered
def _for_value(compiled: CompiledPart, prepared: Prepared) -> ValueDiagnoser:
    assert compiled.quantity is not None
    return ValueDiagnoser(compiled, compiled.quantity.tree, prepared)


def _of_numbers(
    key: Key, part: PartKey, answer: Node, earlier: Mapping[str, PartResult]
) -> Iterator[Diagnosis | None]:
    """What can be said of wrong numbers, the most specific first."""
    mine, right = (_labels(tree) for tree in (answer, part.reference))
    if mine != right:
        yield Diagnosis("wrong_family", "The answer is in another family of distributions.")
    entries = number_entries(answer)
    if len(entries) != len(part.numbers):
        return
    typed = Numerals.of(entries)
    if not np.isfinite([*typed.values, *part.numbers]).all():
        return
    pairs = zip(typed.values.tolist(), part.numbers, strict=True)
    wrong = np.array([not part.tolerance.admits(to_exact(x), to_exact(y)) for x, y in pairs])
    if not wrong.any():
        return
    yield value_facts.rearranged(part, typed)
    fault = next(value_facts.impossible(part, typed), None)
    to_explain = wrong | (not part.is_by_entry)
    slip = _for_value(part.compiled, key.prepared).diagnose(part, typed, to_explain)
    slip = slip or _of_another_part(key, part, typed, earlier)
    yield Diagnosis(slip.id, f"{slip.message} {fault.message}") if slip and fault else slip or fault
    yield from value_facts.compared(part, typed, wrong)


def _labels(tree: Node) -> list[Node]:
    return [x for x in leaves(tree) if isinstance(x, Label)]


def _of_another_part(
    key: Key, own: PartKey, typed: Numerals, earlier: Mapping[str, PartResult]
) -> Diagnosis | None:
    parts = (key.part(name) for name in key.ids if name != own.id)
    if not (alike := [part for part in parts if len(part.numbers) == len(typed.values)]):
        return None
    table = np.array([part.numbers for part in alike])
    fits = typed.fit(table)
    if not (fits.any() and typed.values.any() and typed.beats_chance(table, np.array(own.numbers))):
        return None
    name = alike[int(fits.argmax())].id
    if name in earlier and earlier[name].outcome is Outcome.CORRECT:
        message = f"This is your answer to '{name}' again, and something else is asked for."
        return Diagnosis("other_part", message)
    # To say which would give that part away.
    message = "This is the value of another quantity in the exercise. Check what is asked for."
    return Diagnosis("other_part", message, f"It is the answer to '{name}'.")


def _of_members(part: PartKey, answer: Node) -> Diagnosis | None:
    mine, right = (set(leaves(tree)) for tree in (answer, part.reference))
    if mine and mine < right:
        return Diagnosis("members_missing", "All of these belong, but something is missing.")
    if mine > right:
        return Diagnosis("members_extra", "Nothing is missing, but not all of these belong.")
    return None
