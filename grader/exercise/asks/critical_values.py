"""Keys that hold a critical value or a tail: a table's roundings of it, and the usual mistakes."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from grader.exercise.asks.base import RightAnswer, Rule, UsualMistake
from grader.exercise.asks.rules import anywhere
from grader.exercise.compile.estimates import Estimates
from grader.exercise.spec.model_calls import MODEL_FUNCTIONS, replace_model_calls
from grader.inference.symbolic.algebra import ONE, TWO, factors
from grader.notation.edit import call, nodes, number, replace_nodes
from grader.notation.tree import Call, Items, Name, Node, Reduction

_TABULATED = ("qnorm", "qt", "qchisq", "qf")
_SYMMETRIC_TAILS = ("pt", "pnorm", "Phi")
# Tables give two decimals or three, and some round the three again: 1.64, 1.645 and 1.65.
_DECIMALS = ((2,), (3,), (3, 2))


def _is_call(node: Node, *functions: str) -> bool:
    return isinstance(node, Call) and node.function in functions


def normal_critical_value(level: Node) -> Node:
    """For a two-sided interval."""
    return call("qnorm", call("/", call("+", ONE, level), TWO))


def _written_out(tree: Node, estimates: Estimates) -> Node:
    """With the definition of each ask's function, where that holds a critical value."""

    def defined(model_call: Call) -> Node:
        expand = MODEL_FUNCTIONS[model_call.function].expand
        formula = expand and expand(model_call, estimates)
        return formula if formula and _holds_critical(formula) else model_call

    return replace_model_calls(tree, defined)


def _holds_critical(tree: Node) -> bool:
    return any(_is_call(node, *_TABULATED) for node in nodes(tree))


def from_tables(key: Node, estimates: Estimates) -> Iterator[Node]:
    """The key with its critical values as tables print them, unless one is the answer itself."""
    key = _written_out(key, estimates)
    for decimals in _DECIMALS if _holds_critical(key) and not _is_call(key, *_TABULATED) else ():

        def printed(node: Node, decimals: tuple[int, ...] = decimals) -> Node | None:
            if not _is_call(node, *_TABULATED):
                return None
            rounded = node
            for places in decimals:
                rounded = call("round", rounded, number(places))
            # Below 1 a table gives more decimals, and two would be too few.
            return call("if", call(">", call("abs", node), ONE), rounded, node)

        yield replace_nodes(key, printed)


def _key_written_out(key: RightAnswer) -> Node:
    return _written_out(key.tree if key.ask else key.formula, key.estimates)


def _changing(change: Callable[[Call], Node | None]) -> Rule:
    return anywhere(lambda node: change(node) if isinstance(node, Call) else None, _key_written_out)


def _normal_for_t(node: Call) -> Node | None:
    if node.function in ("qt", "pt") and len(node.arguments) == 2:
        return Call(f"{node.function[0]}norm", node.arguments[:1], node.keywords)
    return None


def _one_more_freedom(node: Call) -> Node | None:
    if node.function in ("qt", "pt") and len(node.arguments) == 2:
        return replace(node, arguments=(node.arguments[0], call("+", node.arguments[1], ONE)))
    return None


def _one_tail(node: Call) -> Node | None:
    if node.function in ("qnorm", "qt") and node.arguments:
        p, *rest = node.arguments
        doubled = call("*", TWO, p)
        tail = call("if", call(">", doubled, ONE), call("-", doubled, ONE), doubled)
        return replace(node, arguments=(tail, *rest))
    if node.function == "*" and factors(node)[0] == 2:
        is_tail = any(_is_call(inner, *_SYMMETRIC_TAILS) for inner in nodes(node))
        return call("/", node, TWO) if is_tail else None
    return None


def _two_sided(key: RightAnswer) -> Node | None:
    """Only an interval, or a doubled tail, is surely two-sided."""
    tree = _key_written_out(key)
    is_doubled = _is_call(tree, "*") and not _holds_critical(tree)
    return _changing(_one_tail)(key) if isinstance(tree, Items) or is_doubled else None


def _sd_for_error(node: Call) -> Node | None:
    match node:
        case Call("/", (top, Call("sqrt", (Name() | Call("len"),)))):
            spreads = (n for n in nodes(top) if _is_call(n, "sqrt", "sd"))
            is_spread = any(_is_call(n, "sd") or Reduction in map(type, nodes(n)) for n in spreads)
            return top if is_spread else None
    return None


ONE_TAIL = UsualMistake(
    "one_tail_for_two",
    "one tail for two",
    "This counts only one tail, and both are needed.",
    _two_sided,
    guarded=True,
)
TAIL_MISTAKES = (
    UsualMistake(
        "z_for_t",
        "z for t",
        "This uses the normal distribution. With an estimated spread, Student's t is needed.",
        _changing(_normal_for_t),
    ),
    replace(ONE_TAIL, guarded=False),
    UsualMistake(
        "wrong_freedom",
        "a degree of freedom too many",
        "The degrees of freedom are one too many. Each mean that is estimated uses one up.",
        _changing(_one_more_freedom),
    ),
    UsualMistake(
        "sd_for_se",
        "standard deviation for standard error",
        "This uses the spread of one observation, where that of their mean is needed.",
        _changing(_sd_for_error),
    ),
)
