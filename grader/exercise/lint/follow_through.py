"""Check that follow-through works where the sheet offers it, by answering from misread data."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import fmpq

from grader.document.results import Outcome
from grader.errors import ExerciseError, GraderError
from grader.exercise.compile.routes import CompiledRoute
from grader.exercise.compile.samples import with_entries
from grader.exercise.compile.symbols import with_definitions
from grader.exercise.data.formulas import SpecFormula
from grader.exercise.lint.findings import Finding, part_finding
from grader.exercise.parts.base import PartKey
from grader.exercise.scoring.follow_through import gives_key
from grader.exercise.scoring.marks import mark_answers
from grader.exercise.variant.defects import Code
from grader.exercise.variant.keys import Key
from grader.marking.tolerance import is_whole
from grader.marking.values import reals
from grader.notation.edit import call, free_names, number, substitute
from grader.notation.tree import Entry, Items, Name, Node

_VARIANTS = 10


def follow_through_findings(keys: Sequence[Key], part_id: str, thorough: bool) -> Iterator[Finding]:
    """Unless `thorough`, only the author's own routes are tried."""
    key, part = keys[0], keys[0].part(part_id)
    compiled, spec = part.compiled, part.compiled.spec
    listed = compiled.value_routes[: len(spec.follows)]
    if not all(_leads_to_key(key, part_id, way) for way in listed):
        cause = f"A formula under 'follows' of '{part_id}' does not lead to its key."
        yield part_finding(compiled, Code.BAD_ROUTE, cause, "Try it on the right earlier answers.")
    if spec.sets_follow_through and spec.follow_through and not compiled.sources:
        cause = f"Part '{part_id}' sets 'follow_through', but follows from no earlier answer."
        fix = "Give the route under 'follows', or remove the setting."
        yield part_finding(compiled, Code.FOLLOW_THROUGH, cause, fix, fault=False)
    for source in compiled.sources if spec.follow_through and thorough else ():
        ways = [way for way in compiled.value_routes if source in way.parts]
        if source in compiled.stages:
            kept = _misreading_is_followed(key, key.part(source), part)
        else:
            each = (any(_leads_to_key(x, part_id, way) for way in ways) for x in keys[:_VARIANTS])
            kept = not ways or set(ways) <= set(listed) or all(each)
        if not kept:
            cause = (
                f"The sheet says that '{part_id}' follows from '{source}', but right work from a"
                " wrong answer to that was not recognised."
            )
            fix = "Give the route under 'follows', or set 'follow_through: 0' on this part."
            yield part_finding(compiled, Code.FOLLOW_THROUGH, cause, fix, fault=False)


def _leads_to_key(key: Key, part_id: str, way: CompiledRoute) -> bool:
    rights = {name: value for name in way.parts if (value := key.part(name).value) is not None}
    with suppress(ExerciseError):
        return gives_key(key.part(part_id), way, rights)
    return False


def _misreading_is_followed(key: Key, source: PartKey, part: PartKey) -> bool:
    """Whether a student who has one of the data wrong in both answers earns the share.

    True also if no such misreading can tell.
    """
    tried = False
    sizes = free_names(Items(tuple(x.length for x in source.shape.symbols if x.length)))
    for name in sorted(free_names(_formula(source)) & key.dataset.data.keys() - sizes):
        with suppress(GraderError):
            # Their other estimates use the misread number too.
            others = (x for x in map(key.part, part.compiled.sources) if x.kind.is_scalar)
            answers = {x.id: _after_misreading(key, x, name) for x in (*others, source, part)}
            results = {result.part: result for result in mark_answers(key, answers, part.id)}
            if results[part.id].outcome is Outcome.FOLLOWS:
                return True
            tried |= all(results[x].outcome is Outcome.INCORRECT for x in (source.id, part.id))
    # One slope of several is solved with the right estimates of the others, which misreading moves.
    model, ask = key.prepared.estimates.model(), source.compiled.ask
    return not tried or bool(ask and len(ask.unknowns(model)) < len(ask.free(model)))


def _formula(part: PartKey) -> Node:
    return with_definitions(part.reference, part.shape.symbols)


def _after_misreading(key: Key, part: PartKey, name: str) -> str:
    value = key.dataset.data[name]
    datum: Node = Entry(name, "i") if isinstance(value, tuple) else Name(name)
    if all(map(is_whole, reals(value))):
        wrong = (
            call("*", number(2), datum) if isinstance(value, tuple) else call("+", datum, number(1))
        )
    else:
        wrong = call("*", number(fmpq(9, 10)), datum)
    if part.compiled.quantity is None:
        return part.kind.plain(part.kind.as_answer(substitute(_formula(part), {name: wrong})))
    misread = SpecFormula(wrong, part.compiled.spec.place)(key.dataset.values)
    dataset = with_entries(key.dataset, {name: misread})
    return part.question_for(part.compiled.quantity(dataset)).key_text
