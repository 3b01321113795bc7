"""The key of a part with working: a derivation as a student would type it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.document.passage import Passage, joined
from grader.exercise.asks.base import Ask
from grader.exercise.compile.estimates import Estimates
from grader.exercise.working.recipe import TrueStages
from grader.inference.estimation.isolation import Line
from grader.inference.model.model import Method
from grader.notation.edit import call
from grader.notation.print.latex import latex
from grader.notation.print.text import plain
from grader.notation.tree import Node


class ModelAnswer(NamedTuple):
    text: str
    passage: Passage


def model_answers(
    recipe: TrueStages, ask: Ask, estimator: Node, estimates: Estimates
) -> Iterator[ModelAnswer]:
    """With the worked solution's algebra, and then without, which may be too long to type."""
    for algebra in (estimates.steps(ask.method, ask.given).lines, ()):
        lines = dict(_lines(recipe, ask.method, algebra))
        lines |= [_line("", "", call("=", recipe.of, estimator))]
        yield ModelAnswer("\n".join(lines), joined(Passage(f"$${x}$$") for x in lines.values()))


def _lines(
    recipe: TrueStages, method: Method, algebra: Sequence[Line]
) -> Iterator[tuple[str, str]]:
    """Each as it is typed, and in LaTeX."""
    name, tex = "ell" if any(x.name == "l" for x in recipe.symbols) else "l", r"\ell"
    if method is Method.MAP:
        yield _line("posterior ∝", r"\text{posterior} \propto", recipe.likelihood)
    else:
        yield _line("likelihood =", "L =", recipe.likelihood)
    yield _line(f"{name} =", f"{tex} =", recipe.log_likelihood)
    if recipe.multipliers:
        name, tex = "Lagrangian", r"\Lambda"
        yield _line(f"{name} =", f"{tex} =", recipe.lagrangian)
    for unknown in recipe.required:
        by = recipe.variable(unknown)
        label = rf"\frac{{\partial {tex}}}{{\partial {latex(by)}}} ="
        yield _line(f"d {name}/d {plain(by)} =", label, recipe.slopes[unknown])
    for step in algebra:
        if step.unknown in (*recipe.required, *recipe.multipliers):
            yield from (_line("", "", equation) for equation in step.equations)


def _line(label: str, tex: str, tree: Node) -> tuple[str, str]:
    return f"{label} {plain(tree)}".strip(), f"{tex} {latex(tree)}".strip()
