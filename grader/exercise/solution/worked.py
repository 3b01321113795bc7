"""The worked solution and the hints, with one student's numbers."""

from functools import cache, lru_cache

from flint import fmpq

from grader.document.display import show
from grader.document.filling import filled_in
from grader.document.passage import DataTable, Maths, Passage, joined, literal, slot
from grader.document.results import PartSolution, Step, WorkedSolution
from grader.exercise.compile.guides import promised
from grader.exercise.compile.plans import FormulaPlan, Plan, ValuePlan
from grader.exercise.compile.references import is_real, reals
from grader.exercise.solution.recipe import recipe_steps
from grader.exercise.spec.exercise import Asked, Settings
from grader.exercise.spec.quantities import is_estimate, method_of, model_calls, setting
from grader.exercise.variant.keys import FormulaKey, Key, PartKey, ValueKey
from grader.inference.model.model import Method
from grader.inference.text.functions import FUNCTIONS
from grader.marking.shape import Kind
from grader.notation.edit import call, free_names, nodes, number
from grader.notation.figures import show_exact
from grader.notation.tree import Call, Name
from grader.notation.values import Real

# They say what to do, and never what comes of it.
_HINTS = {
    Asked.LIKELIHOOD: (
        "The likelihood is the probability, or density, of the data as a function of the unknown.",
        "Independent observations multiply.",
    ),
    Asked.POSTERIOR: ("By Bayes' rule, the posterior is proportional to likelihood times prior.",),
    Asked.LOG_LIKELIHOOD: (
        "Start from the likelihood: the probability, or density, of the data.",
        r"Use $\ln(uv) = \ln u + \ln v$ and $\ln(u^v) = v \ln u$.",
    ),
    Asked.LAGRANGIAN: (
        "Start from the log-likelihood.",
        "Write the constraint as something that equals 0, and add that times the multiplier.",
    ),
    Asked.DERIVATIVE: (
        "Differentiate term by term, holding the data and any other parameter fixed.",
        r"By the chain rule, the derivative of $\ln u$ is $u'/u$. Mind the sign of $u'$.",
    ),
    Asked.EQUATION: ("At a smooth peak the slope is 0. Differentiate term by term.",),
    Asked.ESTIMATOR: (
        "Find where the logarithm is largest. It peaks where the function itself does.",
        "Set the derivative to 0 and solve. If it is never 0, look at the edge of the range.",
    ),
    Asked.ESTIMATE: (
        "Find where the logarithm is largest. Is there a formula for that in terms of the data?",
        "Work out the counts or sums that you need, and round only at the end.",
    ),
    Asked.POSTERIOR_MEAN: (
        "Multiply the likelihood by the prior. Is the result a distribution that you know?",
    ),
    Asked.PREDICTIVE: (
        "Find the posterior, and average the chance of the next observation over it.",
    ),
    Asked.EM_STEP: (
        "E step: share each observation among the hidden states, by how likely each makes it.",
        "M step: estimate the parameters as if those shares had been observed.",
    ),
}
_FIGURES = 6
_LONGEST_FRACTION = len("100/300")
_METHODS = {Method.MLE: "MLE", Method.MAP: "MAP"}


def worked_solution(key: Key) -> WorkedSolution:
    steps = _steps(key)
    return WorkedSolution(steps, tuple([_part(key, part) for part in key.parts]))


def answers_only(key: Key) -> WorkedSolution:
    """For a marker's key, which has no use for the working."""
    return WorkedSolution((), tuple(PartSolution(part.id, _answer(part)) for part in key.parts))


@lru_cache(maxsize=1024)
def _recipes(plan: Plan) -> tuple[tuple[Method, Settings], ...]:
    """Each maximisation that a part rests on."""
    asked = [(plan.ask.method, plan.ask.given)] if plan.ask else []
    calls = (call for tree in plan.trees for call in model_calls(tree))
    return (*asked, *((method_of(c), setting(c, "given")) for c in calls if is_estimate(c)))


def _steps(key: Key) -> tuple[Step, ...]:
    estimates = key.prepared.estimates
    recipes = dict.fromkeys(recipe for part in key.parts for recipe in _recipes(part.plan))
    steps: list[Step] = []
    for method, given in recipes:
        model, derivation = estimates.model(given), estimates.derivation(method, given)
        found = key.workings.fit(model, derivation)
        made = recipe_steps(model, derivation, found)
        which = " with ".join([_METHODS[method], *[f"{name} known" for name, _ in given][:1]])
        steps += [Step(f"{which}: {s.title}", s.body) if len(recipes) > 1 else s for s in made]
    return tuple(steps)


def _part(key: Key, part: PartKey) -> PartSolution:
    spec, ask = part.plan.part, part.plan.ask
    hints = tuple(map(key.fill, spec.hints)) or _usual_hints(ask.what if ask else None)
    working = key.fill(spec.solution) if spec.solution else _working(part)
    return PartSolution(part.id, _answer(part), hints, working)


@cache
def _usual_hints(what: Asked | None) -> tuple[Passage, ...]:
    return tuple(map(Passage, _HINTS[what] if what else ()))


def _answer(part: PartKey) -> Passage:
    if isinstance(part, FormulaKey):
        return _formula(part.plan)
    if part.options and isinstance(part.value, tuple):
        lettered = zip(part.shape.labels, part.options, strict=True)
        right = (joined([Passage(f"({a})"), text], " ") for a, text in lettered if a in part.value)
        return joined(right, "; ")
    if not part.is_numeric or part.value is None:
        return literal(part.text)
    digits = promised(part.tolerance)
    figures = max(_FIGURES, digits[0] + 1 if digits else 0)
    decimals = [show_exact(x, figures).replace("inf", "∞") for x in reals(part.value)]
    exact = [
        _fraction(x) or decimal for x, decimal in zip(reals(part.value), decimals, strict=True)
    ]
    # A fraction comes with its decimal, which is what most students will have.
    if isinstance(part.value, dict):
        cells = (" ≈ ".join(dict.fromkeys(pair)) for pair in zip(exact, decimals, strict=True))
        return literal(DataTable(tuple(part.value), (tuple(cells),)))
    form = "[{}]" if part.shape.kind is Kind.VECTOR else "{}"
    return literal(" ≈ ".join(dict.fromkeys(form.format(", ".join(x)) for x in (exact, decimals))))


@lru_cache(maxsize=1024)
def _formula(plan: FormulaPlan) -> Passage:
    """One tree for the whole class, so that it is typeset once."""
    tree = plan.question.reference
    return literal(Maths(call("=", tree, number(0)) if plan.shape.kind is Kind.EQUATION else tree))


def _fraction(value: Real) -> str | None:
    if not isinstance(value, fmpq) or value.height_bits() > 20:
        return None
    return text if "/" in (text := show(value)) and len(text) <= _LONGEST_FRACTION else None


def _working(part: PartKey) -> Passage | None:
    """A short formula with the numbers put in. What is asked of the model has the recipe."""
    if not isinstance(part, ValueKey) or part.plan.ask or part.shape.kind is not Kind.NUMBER:
        return None
    tree, values = part.plan.quantity.tree, part.workings.values
    names = _names_in_arithmetic(part.plan)
    if not names or not all(name in values and is_real(values[name]) for name in names):
        return None
    filled = filled_in(tree, {name: show(values[name]).replace("∞", "inf") for name in names})
    result = show_exact(next(reals(part.value)))
    return Passage(f"$${filled.source} = {slot(len(filled.values))}$$", (*filled.values, result))


@lru_cache(maxsize=1024)
def _names_in_arithmetic(plan: ValuePlan) -> frozenset[str]:
    """The names in the key's formula, unless it is one name, counts, or calls on the model."""
    tree = plan.quantity.tree
    counts = any(isinstance(node, Call) and node.function in FUNCTIONS for node in nodes(tree))
    return (
        frozenset() if counts or model_calls(tree) or isinstance(tree, Name) else free_names(tree)
    )
