"""The key of a part with working: a derivation that earns full marks."""

from typing import NamedTuple

from grader.exercise.asks.base import Ask
from grader.exercise.compile.estimates import Estimates
from grader.exercise.working.recipe import Recipe
from grader.inference.model.model import Method
from grader.notation.print.latex import latex
from grader.notation.print.text import plain
from grader.notation.tree import Node


class ModelLine(NamedTuple):
    text: str
    latex: str


def model_answer(
    recipe: Recipe, ask: Ask, estimator: Node, estimates: Estimates
) -> tuple[ModelLine, ...]:
    taken = {symbol.name for symbol in recipe.symbols}
    is_map = ask.method is Method.MAP
    product = "posterior ∝" if is_map else "likelihood ="
    name, tex = ("ell" if "l" in taken else "l"), r"\ell"
    lines = [
        _line(product, r"\text{posterior} \propto" if is_map else "L =", recipe.likelihood),
        _line(f"{name} =", f"{tex} =", recipe.log_likelihood),
    ]
    if recipe.multipliers:
        name, tex = "Lagrangian", r"\Lambda"
        lines.append(_line(f"{name} =", f"{tex} =", recipe.lagrangian))
    for unknown in (x for x in recipe.estimators if x in {*recipe.required, *recipe.usable}):
        by = recipe.variable(unknown)
        label = rf"\frac{{\partial {tex}}}{{\partial {latex(by)}}} ="
        lines.append(_line(f"d {name}/d {plain(by)} =", label, recipe.slopes[unknown]))
    lines.append(_line(f"{plain(recipe.of)} =", f"{latex(recipe.of)} =", estimator))
    return tuple(lines)


def _line(label: str, tex: str, tree: Node) -> ModelLine:
    return ModelLine(f"{label} {plain(tree)}", f"{tex} {latex(tree)}")
