"""Carrying a student's own wrong step of the recipe on to a later step."""

from dataclasses import replace

from grader.errors import GraderError
from grader.exercise.asks import SLOPES, STAGES, unknowns
from grader.exercise.keys import FormulaKey, PartKey, ValueKey
from grader.exercise.quantities import model_call
from grader.exercise.spec import Ask, Asked
from grader.exercise.workings import Quantity
from grader.inference.algebra import ONE, ZERO
from grader.inference.calculus import differentiate
from grader.inference.formulas import constraints, slope_of
from grader.inference.model import Model
from grader.marking.marker import mark_tree
from grader.marking.outcome import Verdict
from grader.marking.question import Question
from grader.marking.shape import Kind, Shape, Symbol
from grader.notation.edit import call, free_names, nodes, substitute
from grader.notation.tree import Call, Entry, Name, Node, Number

# In nodes. A derivative can be as long as the square of what it is taken of.
SIZE_LIMIT = 200


def follows_from_step(part: PartKey, answer: Node, earlier: FormulaKey, theirs: Node) -> bool:
    start, end = earlier.plan.ask, part.plan.ask
    if start is None or end is None:
        return False
    estimates = part.workings.estimates
    try:
        if not is_substantial(earlier, theirs):
            return False
        step = _carried(
            _defined(_side(theirs), earlier.shape), start, end, estimates.model(end.given)
        )
        if isinstance(part, ValueKey):
            there = Quantity(model_call("where", step, at=end.at), part.plan.part.place, estimates)
            return part.matches(part.question_for(there(part.workings)), answer)
        # Their step may hold symbols that this part has no use for, such as σ.
        symbols = {s.name: s for s in (*earlier.shape.symbols, *part.question.shape.symbols)}
        symbols |= {name: Symbol(name) for name in free_names(step) - symbols.keys()}
        shape = replace(part.question.shape, symbols=tuple(symbols.values()))
        if isinstance(part, FormulaKey) and end.what is Asked.ESTIMATOR:
            return _solves(answer, step, end.of[0], part, shape)
        return part.matches(Question(shape, step), answer)
    except GraderError:
        # Their step has no logarithm, derivative or value, so nothing follows from it.
        return False


def _side(tree: Node) -> Node:
    return call("-", *tree.arguments) if isinstance(tree, Call) and tree.function == "=" else tree


def _defined(tree: Node, shape: Shape) -> Node:
    for symbol in reversed(shape.symbols):
        if symbol.definition is not None:
            tree = substitute(tree, {symbol.name: symbol.definition})
    return tree


def _carried(tree: Node, start: Ask, end: Ask, model: Model) -> Node:
    """Their step, taken rightly as far as the later one, or as far as its equation."""

    def passes(step: Asked) -> bool:
        return STAGES[start.what] < STAGES[step] <= STAGES[end.what]

    if start.negative:
        tree = call("neg", tree)
    if passes(Asked.LOG_LIKELIHOOD):
        tree = call("ln", tree)
    if passes(Asked.LAGRANGIAN):
        for multiplier, gap in constraints(model).items():
            tree = call("+", tree, call("*", Name(multiplier), gap))
    if passes(Asked.DERIVATIVE):
        tree = call("/", slope_of(model, tree, _unknown(end, model)), _stretch(end, model))
    elif end.what in SLOPES:
        tree = call("/", call("*", tree, _stretch(start, model)), _stretch(end, model))
    return call("neg", tree) if end.negative else tree


def _unknown(ask: Ask, model: Model) -> Name | Entry:
    names = unknowns(ask, model)
    return next(n for n in nodes(ask.of[0]) if isinstance(n, Name | Entry) and n.name in names)


def _stretch(ask: Ask, model: Model) -> Node:
    """What turns a derivative in σ² into one in σ."""
    return differentiate(ask.of[0], _unknown(ask, model))


def _solves(answer: Node, slope: Node, of: Node, part: FormulaKey, shape: Shape) -> bool:
    match of:
        case Name(name):
            root = answer
        case Call("^", (Name(name), exponent)):
            root = call("^", answer, call("/", ONE, exponent))
        case _:
            return False
    # As the reference, it needs to vanish only where it is defined.
    residue = call("+", ONE, substitute(slope, {name: root}))
    return is_substantial(part, answer) and part.matches(Question(shape, residue), ONE)


def is_substantial(part: FormulaKey, tree: Node) -> bool:
    """Whether a wrong formula is a real attempt, so that the next step from it takes real work."""
    tree = _side(tree)
    if isinstance(tree, Name | Entry) or sum(1 for _ in nodes(tree)) > SIZE_LIMIT:
        return False
    ask, shape = part.plan.ask, part.question.shape
    model = part.workings.estimates.exercise.model
    parameters = set(model.names if model else ())
    data = tuple(symbol.name for symbol in shape.symbols if symbol.name not in parameters)
    if model is None or ask is None or ask.what is Asked.ESTIMATOR:
        return _varies(tree, data, shape)
    about = unknowns(ask, model)
    uses = [node for node in nodes(tree) if isinstance(node, Name | Entry) and node.name in about]
    own_numbers = len(uses) > 1 and any(isinstance(node, Number) for node in nodes(tree))
    if not uses or not (own_numbers or _varies(tree, data, shape)):
        return False
    # A step that is linear in the parameter leaves nothing to differentiate.
    bent = tree if ask.what in SLOPES else slope_of(model, tree, uses[0])
    return _varies(bent, tuple(parameters & free_names(tree)), shape)


def _varies(tree: Node, names: tuple[str, ...], shape: Shape) -> bool:
    """Whether the value changes with these symbols, which D − D does not."""
    if free_names(tree).isdisjoint(names):
        return False
    loose = replace(shape, kind=Kind.EXPRESSION, wrt=names, up_to="constant", expanded_log=False)
    return mark_tree(Question(loose, tree), ZERO).verdict is not Verdict.CORRECT
