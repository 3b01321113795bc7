"""The key of a part with working: a derivation as a student would type it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.document.passage import Passage, joined
from grader.exercise.asks.base import Ask
from grader.exercise.compile.estimates import Estimates
from grader.exercise.working.stages import TrueStages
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
    stages: TrueStages, ask: Ask, estimator: Node, estimates: Estimates
) -> Iterator[ModelAnswer]:
    """With the worked solution's algebra, and then without, which may be too long to type."""
    for algebra in (estimates.steps(ask.method, ask.given).lines, ()):
        lines = dict(_lines(stages, ask.method, algebra))
        lines |= [_line("", "", call("=", stages.of, estimator))]
        yield ModelAnswer("\n".join(lines), joined(Passage(f"$${x}$$") for x in lines.values()))


def _lines(
    stages: TrueStages, method: Method, algebra: Sequence[Line]
) -> Iterator[tuple[str, str]]:
    """Each as it is typed, and in LaTeX."""
    name, tex = "ell" if any(x.name == "l" for x in stages.symbols) else "l", r"\ell"
    if method is Method.MAP:
        yield _line("posterior ∝", r"\text{posterior} \propto", stages.likelihood)
    else:
        yield _line("likelihood =", "L =", stages.likelihood)
    yield _line(f"{name} =", f"{tex} =", stages.log_likelihood)
    if stages.multipliers:
        name, tex = "Lagrangian", r"\Lambda"
        yield _line(f"{name} =", f"{tex} =", stages.lagrangian)
    for unknown in stages.required:
        by = stages.variable(unknown)
        label = rf"\frac{{\partial {tex}}}{{\partial {latex(by)}}} ="
        yield _line(f"d {name}/d {plain(by)} =", label, stages.slopes[unknown])
    for line in algebra:
        if line.unknown in (*stages.required, *stages.multipliers):
            yield from (_line("", "", equation) for equation in line.equations)


def _line(label: str, tex: str, tree: Node) -> tuple[str, str]:
    return f"{label} {plain(tree)}".strip(), f"{tex} {latex(tree)}".strip()
