"""The worked solution and the hints, with one student's numbers."""

from itertools import takewhile

from grader.document.passage import Passage
from grader.document.results import PartSolution, Section, WorkedSolution
from grader.exercise.compile.caching import remembered
from grader.exercise.parts.base import CompiledPart, PartKey
from grader.exercise.solution.moments import moment_sections
from grader.exercise.solution.part_working import part_working
from grader.exercise.solution.recipe import SOLVE, recipe_sections, with_lags
from grader.exercise.spec.exercise import Settings
from grader.exercise.spec.model_calls import (
    MODEL_FUNCTIONS,
    is_estimate,
    method_of,
    model_calls,
    setting,
)
from grader.exercise.variant.keys import Key
from grader.inference.frequentist.moments import MomentDerivation
from grader.inference.model.model import Method
from grader.notation.edit import numeric
from grader.notation.print.text import unicode_text
from grader.notation.tree import Call, Name, Node


def worked_solution(key: Key) -> WorkedSolution:
    return WorkedSolution(_sections(key), tuple(_part(key, part) for part in key.parts))


def answers_only(key: Key) -> WorkedSolution:
    """For a marker's key, which has no use for the working."""
    parts = (PartSolution(x.id, x.shown(), rubric=x.shown_rubric()) for x in key.parts)
    return WorkedSolution((), tuple(parts))


@remembered
def _calls(compiled: CompiledPart) -> list[Call]:
    return [call for tree in compiled.trees for call in model_calls(tree)]


@remembered
def _recipes(compiled: CompiledPart) -> tuple[tuple[Method, Settings], ...]:
    """Each maximisation that a part rests on."""
    ask = compiled.ask
    asked = [(ask.method, ask.given)] if ask and ask.maximises else []
    calls = _calls(compiled)
    return (*asked, *((method_of(c), setting(c, "given")) for c in calls if is_estimate(c)))


@remembered
def _needs_maximum(compiled: CompiledPart, method: Method, given: Settings) -> bool:
    stops_early = compiled.ask and compiled.in_symbols and not compiled.ask.needs_maximum
    return (method, given) in _recipes(compiled) and not stops_early


def _sections(key: Key) -> tuple[Section, ...]:
    estimates = key.prepared.estimates
    recipes = dict.fromkeys(recipe for part in key.parts for recipe in _recipes(part.compiled))
    sections: list[Section] = []
    for method, given in recipes:
        model, derivation = estimates.model(given), estimates.derivation(method, given)
        if isinstance(derivation, MomentDerivation):
            made = moment_sections(derivation, key.dataset)
        else:
            made = recipe_sections(model, derivation, estimates.steps(method, given), key.dataset)
        if not any(_needs_maximum(part.compiled, method, given) for part in key.parts):
            made = tuple(takewhile(lambda section: section.title != SOLVE, made))
        which = " with ".join(
            [
                method.upper() if len(method) < 4 else method.title(),
                *[", ".join(_known(*setting) for setting in given)] * bool(given),
            ]
        )
        sections += (
            [Section(f"{which}: {s.title}", s.body) for s in made] if len(recipes) > 1 else made
        )
    for call in (call for part in key.parts for call in _calls(part.compiled)):
        write = MODEL_FUNCTIONS[call.function].section
        if (own := write and write(call, key.dataset)) and all(
            own.body != s.body for s in sections
        ):
            sections.append(own)
    return tuple(sections)


def _known(name: str, value: Node) -> str:
    symbol = unicode_text(Name(name))
    return f"{symbol} known" if numeric(value) is None else f"{symbol} = {unicode_text(value)}"


@remembered
def _derived_hints(compiled: CompiledPart) -> tuple[Passage, ...]:
    return tuple(map(Passage, compiled.ask.advice(compiled.estimates))) if compiled.ask else ()


def _part(key: Key, part: PartKey) -> PartSolution:
    hints = tuple(map(key.fill, part.compiled.spec.hints)) or _derived_hints(part.compiled)
    working = part_working(key, part)
    if model := key.prepared.exercise.model:
        working = working and with_lags(working, model)
        hints = tuple(with_lags(hint, model) for hint in hints)
    return PartSolution(part.id, part.shown(), hints, working, part.shown_rubric())
