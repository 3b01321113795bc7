"""The worked solution and the hints, with one student's numbers."""

from grader.document.display import show
from grader.document.passage import Passage, slot
from grader.document.results import PartSolution, Section, WorkedSolution
from grader.exercise.compile.memory import remembered
from grader.exercise.parts.base import CompiledPart, PartKey
from grader.exercise.solution.moments import moment_sections
from grader.exercise.solution.recipe import recipe_sections, with_numbers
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
from grader.inference.text.functions import FUNCTIONS
from grader.marking.values import is_real, reals
from grader.notation.edit import free_names, nodes
from grader.notation.figures import show_exact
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


def _sections(key: Key) -> tuple[Section, ...]:
    estimates = key.prepared.estimates
    recipes = dict.fromkeys(recipe for part in key.parts for recipe in _recipes(part.compiled))
    sections: list[Section] = []
    for method, given in recipes:
        model, derivation = estimates.model(given), estimates.derivation(method, given)
        if isinstance(derivation, MomentDerivation):
            made = moment_sections(derivation, key.dataset)
        else:
            made = recipe_sections(model, derivation, key.dataset)
        which = " with ".join(
            [
                method.upper() if len(method) < 4 else method.title(),
                *[f"{name} known" for name, _ in given][:1],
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


def _part(key: Key, part: PartKey) -> PartSolution:
    spec, ask = part.compiled.spec, part.compiled.ask
    hints = tuple(map(key.fill, spec.hints)) or tuple(map(Passage, ask.advice() if ask else ()))
    working = key.fill(spec.solution) if spec.solution else _working(part)
    return PartSolution(part.id, part.shown(), hints, working, part.shown_rubric())


def _working(part: PartKey) -> Passage | None:
    """An ask's own working, or else a short formula with the numbers put in."""
    if part.compiled.ask:
        return part.compiled.ask.working(part.dataset)
    tree, values = _arithmetic(part.compiled), part.dataset.values
    if tree is None or part.value is None or not part.kind.is_scalar:
        return None
    names = free_names(tree)
    if not names or not all(name in values and is_real(values[name]) for name in names):
        return None
    filled = with_numbers(tree, {name: show(values[name]).replace("∞", "inf") for name in names})
    return Passage(f"$${slot(0)} = {slot(1)}$$", (filled, show_exact(next(reals(part.value)))))


@remembered
def _arithmetic(compiled: CompiledPart) -> Node | None:
    """The key's formula, unless it is one name, counts, or calls on the model."""
    if compiled.quantity is None or isinstance(tree := compiled.quantity.tree, Name):
        return None
    counts = any(isinstance(node, Call) and node.function in FUNCTIONS for node in nodes(tree))
    return None if counts or model_calls(tree) else tree
