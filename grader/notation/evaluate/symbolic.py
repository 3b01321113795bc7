"""The SymPy back end, and the way back from SymPy to a tree that reads like a textbook."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import sympy
from flint import fmpq
from sympy.core.function import AppliedUndef

from grader.notation.defined.formulas import expanded
from grader.notation.defined.matrices import written_out
from grader.notation.defined.table import DEFINITIONS
from grader.notation.edit import call, free_indices, free_names, nodes, number
from grader.notation.evaluate.walk import Backend, Compiled, Scope, compile_tree
from grader.notation.figures import to_exact
from grader.notation.functions import FUNCTIONS, MATRIX_FUNCTIONS, REDUCTIONS, TRIGONOMETRIC
from grader.notation.problems import Failure, NoValueError
from grader.notation.tree import Call, Constant, Entry, Items, Name, Node, Number, Reduction

Expr: TypeAlias = Any  # SymPy has no type stubs.

_CONSTANTS = {"pi": sympy.pi, "e": sympy.E, "inf": sympy.oo}
_FUNCTIONS = {
    "ln": sympy.log,
    "exp": sympy.exp,
    "abs": sympy.Abs,
    "binomial": sympy.binomial,
    "factorial": sympy.factorial,
    "gamma": sympy.gamma,
    "lgamma": sympy.loggamma,
    "erf": sympy.erf,
    "erfc": sympy.erfc,
    **{name: getattr(sympy, name) for name in TRIGONOMETRIC},
    "sign": sympy.sign,
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "min": sympy.Min,
    "max": sympy.Max,
    "=": sympy.Eq,
    "!=": sympy.Ne,
    "<": sympy.Lt,
    "<=": sympy.Le,
    ">": sympy.Gt,
    ">=": sympy.Ge,
    "and": sympy.And,
    "or": sympy.Or,
    "not": sympy.Not,
}
# SymPy writes these in its results, and they are read as their definitions.
_RESULTS = ("cot", "sec", "csc", "acot", "coth", "sech", "csch", "acoth")
_NAMES = {function: name for name, function in _FUNCTIONS.items()}
_NAMES |= {getattr(sympy, name): name for name in _RESULTS}
_UNKNOWN_TO_SYMPY = ("gammaincinv", "gammainccinv", "betaincinv", "quantile")
_OPERATIONS: dict[str, Callable[..., Expr]] = {
    **_FUNCTIONS,
    "+": sympy.Add,
    "-": lambda x, y: x - y,
    "*": sympy.Mul,
    "/": lambda x, y: x / y,
    "^": sympy.Pow,
    "neg": lambda x: -x,
    "log2": lambda x: sympy.log(x, 2),
    "log10": lambda x: sympy.log(x, 10),
    "sqrt": sympy.sqrt,
    "digamma": lambda x: sympy.polygamma(0, x),
    "trigamma": lambda x: sympy.polygamma(1, x),
    "Phi": lambda x: (1 + sympy.erf(x / sympy.sqrt(2))) / 2,
    "lnPhi": lambda x: sympy.log(_OPERATIONS["Phi"](x)),
    "probit": lambda p: sympy.sqrt(2) * sympy.erfinv(2 * p - 1),
    "gammainc": lambda a, x: sympy.lowergamma(a, x) / sympy.gamma(a),
    "gammaincc": lambda a, x: sympy.uppergamma(a, x) / sympy.gamma(a),
    "betainc": lambda a, b, x: sympy.betainc_regularized(a, b, 0, x),
    **{name: sympy.Function(name, real=True) for name in _UNKNOWN_TO_SYMPY},
    "if": lambda test, yes, no: sympy.Piecewise((yes, test), (no, True)),
}
# SymPy has nothing for these, so they stay opaque functions of a body and an index.
_OPAQUE = {f"{name}_over": name for name in REDUCTIONS}


def index_symbol(name: str) -> Expr:
    return sympy.Symbol(name, integer=True, positive=True)


def to_sympy(tree: Node, values: Mapping[str, Expr] | None = None, length: Expr = None) -> Expr:
    """Names without a value become real symbols. A sum without limits runs from 1 to `length`."""
    if any(isinstance(node, Call) and node.function in MATRIX_FUNCTIONS for node in nodes(tree)):
        tree = written_out(tree)
    scope = {name: sympy.Symbol(name, real=True) for name in free_names(tree)}
    vectors = {node.name for node in nodes(tree) if isinstance(node, Entry)}
    scope |= {name: sympy.IndexedBase(name, real=True) for name in vectors}
    scope |= {index: index_symbol(index) for index in free_indices(tree)}
    scope |= values or {}
    if length is None:
        length = scope.get("N", index_symbol("N"))
    return compile_tree(tree, Symbolic(length))(scope)


class Symbolic(Backend[Expr]):
    def __init__(self, length: Expr) -> None:
        self.length = length
        self.operations = _OPERATIONS | {"len": lambda _: length}

    def defined(self, tree: Call) -> Callable[..., Expr]:
        names = DEFINITIONS[tree.function].names
        general = Call(tree.function, tuple(map(Name, names)), tree.keywords)
        if (formula := expanded(general)) == general:
            if tree.keywords:
                raise NoValueError(f"'{tree.function}' has no formula here.", Failure.WRONG_TYPE)
            function: Callable[..., Expr] = sympy.Function(tree.function, real=True)
            return function
        compiled = compile_tree(formula, self)
        return lambda *values: compiled(dict(zip(names, values, strict=True)))

    def number(self, number: Number) -> Expr:
        return sympy.Rational(int(number.value.p), int(number.value.q))

    def constant(self, name: str) -> Expr:
        return _CONSTANTS[name]

    def entry(self, vector: Expr, position: Expr) -> Expr:
        return vector[position - 1] if isinstance(vector, sympy.Tuple) else vector[position]

    def reduce(
        self,
        tree: Reduction,
        body: Compiled[Expr],
        scope: Scope,
        vectors: Sequence[str],
        ends: list[Expr],
    ) -> Expr:
        index = index_symbol(tree.index)
        term = body({**scope, tree.index: index})
        first, last = ends or (1, self.length)
        if tree.function == "prod":
            return sympy.Product(term, (index, first, last))
        if tree.function in ("sum", "mean"):
            count = last - first + 1 if tree.function == "mean" else 1
            return sympy.Sum(term, (index, first, last)) / count
        return sympy.Function(f"{tree.function}_over", real=True)(term, index)

    def items(self, items: list[Expr]) -> Expr:
        return sympy.Tuple(*items)


def from_sympy(expr: Expr) -> Node:
    """Raises NoValueError for what the notation cannot write, such as a complex number."""
    expr = sympy.Integer(expr) if isinstance(expr, int) else expr
    if expr.is_Add:
        return _normal_tail(expr) or _sum(expr)
    if expr.is_Mul or (expr.is_Rational and not expr.is_Integer) or _is_divisor(expr):
        return _product(expr)
    if expr.is_Pow:
        base = from_sympy(expr.base)
        return call("sqrt", base) if expr.exp == sympy.S.Half else _power(base, expr.exp)
    if isinstance(expr, sympy.Indexed):
        return _entry(str(expr.base), expr.indices[0])
    if isinstance(expr, sympy.Sum | sympy.Product):
        return _reduction(expr)
    return _leaf(expr) or _function(expr)


def _normal_tail(expr: Expr) -> Node | None:
    """1 ± erf(z/√2) as 2Φ(±z), which is how books write it, and which does not cancel."""
    constant, rest = expr.as_coeff_Add()
    weight, function = rest.as_coeff_Mul()
    if function.func is not sympy.erf or abs(weight) != abs(constant):
        return None
    z = sympy.expand_mul(function.args[0] * sympy.sqrt(2) * weight / constant)
    if z.has(sympy.sqrt(2)):
        return None
    return from_sympy(2 * constant * sympy.Function("Phi")(z))


def _power(base: Node, exponent: Expr) -> Node:
    return call("^", base, from_sympy(exponent))


def _leaf(expr: Expr) -> Node | None:
    if expr.is_Integer:
        return number(fmpq(int(expr)))
    if expr.is_Float:
        return number(to_exact(float(expr)))
    if expr.is_Symbol or isinstance(expr, sympy.IndexedBase | sympy.Idx):
        return Name(expr.name)
    for name, constant in _CONSTANTS.items():
        if expr in (constant, -constant):
            return Constant(name) if expr == constant else call("neg", Constant(name))
    return None


def _function(expr: Expr) -> Node:
    name = expr.func.__name__
    if expr.func in _NAMES:
        return Call(_NAMES[expr.func], tuple(map(from_sympy, expr.args)))
    if name in _OPAQUE:
        return Reduction(_OPAQUE[name], str(expr.args[1]), from_sympy(expr.args[0]))
    if isinstance(expr, AppliedUndef) and name in FUNCTIONS:
        return Call(name, tuple(map(from_sympy, expr.args)))
    if special := _special(name, expr.args):
        return special
    if expr.func is sympy.polygamma and expr.args[0] in (0, 1):
        return call("trigamma" if expr.args[0] else "digamma", from_sympy(expr.args[1]))
    if isinstance(expr, sympy.Tuple):
        return Items(tuple(map(from_sympy, expr)))
    if isinstance(expr, sympy.Piecewise) and expr.args[-1].cond == sympy.true:
        (value, test), *rest = expr.args
        return call("if", *map(from_sympy, (test, value, sympy.Piecewise(*rest))))
    raise NoValueError(f"{expr} cannot be written as a real formula.")


def _special(name: str, arguments: Sequence[Expr]) -> Node | None:
    """A special function that the notation has in another form."""
    match name, arguments:
        case "lowergamma" | "uppergamma", (a, _):
            tail = "gammainc" if name == "lowergamma" else "gammaincc"
            return call("*", from_sympy(sympy.gamma(a)), call(tail, *map(from_sympy, arguments)))
        case "betainc_regularized", (a, b, 0, x):
            return call("betainc", *map(from_sympy, (a, b, x)))
        case "erfinv", (y,):
            return call("/", call("probit", from_sympy((1 + y) / 2)), call("sqrt", number(2)))
    return None


def _entry(name: str, position: Expr) -> Node:
    if position.is_Integer:
        return Entry(name, int(position))
    if position.is_Symbol or isinstance(position, sympy.Idx):
        return Entry(name, position.name)
    return call("at", Name(name), from_sympy(position))


def _reduction(expr: Expr) -> Node:
    function = "sum" if isinstance(expr, sympy.Sum) else "prod"
    tree = from_sympy(expr.function)
    for index, first, last in expr.limits:
        whole = first == 1 and last.is_Symbol and index.name in free_indices(tree)
        limits = None if whole else (from_sympy(first), from_sympy(last))
        tree = Reduction(function, index.name, tree, limits)
    return tree


def _is_negative(term: Expr) -> bool:
    return bool(term.as_coeff_Mul()[0].is_negative)


def _sum(expr: Expr) -> Node:
    """SymPy's order, but led by a positive term: `1 - theta`, not `-theta + 1`."""
    terms = expr.as_ordered_terms()
    lead = next((term for term in terms if not _is_negative(term)), terms[0])
    terms.remove(lead)
    tree = from_sympy(lead)
    for term in terms:
        if _is_negative(term):
            tree = call("-", tree, from_sympy(-term))
        elif isinstance(tree, Call) and tree.function == "+":
            tree = call("+", *tree.arguments, from_sympy(term))
        else:
            tree = call("+", tree, from_sympy(term))
    return tree


def _is_divisor(factor: Expr) -> bool:
    return bool(factor.is_Pow and factor.exp.is_Rational and factor.exp.is_negative)


def _product(expr: Expr) -> Node:
    coefficient, rest = expr.as_coeff_Mul()
    above, below = abs(coefficient).as_numer_denom()
    factors = [factor for factor in rest.as_ordered_factors() if factor != 1]
    top = [above] * (above != 1) + [factor for factor in factors if not _is_divisor(factor)]
    bottom = [below] * (below != 1) + [f.base**-f.exp for f in factors if _is_divisor(f)]
    tree = call("/", _joined(top), _joined(bottom)) if bottom else _joined(top)
    return call("neg", tree) if coefficient.is_negative else tree


def _joined(factors: list[Expr]) -> Node:
    parts = sorted(map(from_sympy, factors), key=_rank)
    return call("*", *parts) if len(parts) > 1 else parts[0] if parts else number(1)


def _rank(factor: Node) -> int:
    """Numbers first, then plain factors, then functions, and sums last."""
    if isinstance(factor, Number | Constant):
        return 0 if isinstance(factor, Number) else 1
    if isinstance(factor, Call) and factor.function in ("ln", "exp"):
        return 4
    if isinstance(factor, Call) and factor.function == "binomial":
        return 2
    return 5 if isinstance(factor, Reduction) else 3
