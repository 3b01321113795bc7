"""Sums, products and powers of trees, with like terms collected, no `1*x` and no `+ 0`."""

from collections.abc import Callable, Collection, Iterable, Sequence

from flint import fmpq

from grader.notation.edit import free_names, map_children, number, numeric, uses_index
from grader.notation.tree import Call, Constant, Node, Number, Reduction

ZERO = Number(fmpq(0))
ONE = Number(fmpq(1))
TWO = Number(fmpq(2))
HALF = Number(fmpq(1, 2))
# Larger powers of a number, such as 0.5^80, read better as they are.
_LARGEST_FOLDED_POWER = 4


def apply(function: str, *arguments: Node) -> Node:
    """A call of the function, with ln(1), ln(exp(u)) and exp(0) simplified."""
    match function, arguments:
        case "ln", (argument,) if argument == ONE:
            return ZERO
        case "ln", (Call("exp", (exponent,)),):
            return exponent
        case "exp", (argument,) if argument == ZERO:
            return ONE
    return Call(function, arguments)


def depends(tree: Node, names: Collection[str]) -> bool:
    return not free_names(tree).isdisjoint(names)


def terms(tree: Node) -> list[Node]:
    """The terms of a sum, each with its sign."""
    match tree:
        case Call("+", arguments):
            return [term for argument in arguments for term in terms(argument)]
        case Call("-", (left, right)):
            return terms(left) + [negate(term) for term in terms(right)]
        case Call("neg", (Call("+" | "-") as inner,)):
            return [negate(term) for term in terms(inner)]
    return [tree]


def factors(tree: Node) -> tuple[fmpq, list[tuple[Node, Node]]]:
    """A product as its numerical coefficient, and each other base with its exponent."""
    coefficient = fmpq(1)
    exponents: dict[Node, Node] = {}

    def collect(node: Node, times: int) -> None:
        nonlocal coefficient
        match node:
            case Number(value) if (value or times > 0) and abs(times) <= _LARGEST_FOLDED_POWER:
                coefficient *= value**times
            case Call("neg", (inner,)):
                coefficient *= (-1) ** (times % 2)
                collect(inner, times)
            case Call("*", arguments):
                for argument in arguments:
                    collect(argument, times)
            case Call("/", (top, bottom)):
                collect(top, times)
                collect(bottom, -times)
            case Call("sqrt", (inner,)) if times % 2 == 0:
                collect(inner, times // 2)
            case Call("^", (base, exponent)) if (n := numeric(exponent)) is not None and n.q == 1:
                collect(base, times * int(n.p))
            case Call("^", (base, exponent)):
                record(base, exponent if times == 1 else multiply(number(times), exponent))
            case _:
                record(node, number(times))

    def record(base: Node, exponent: Node) -> None:
        exponents[base] = add(exponents[base], exponent) if base in exponents else exponent

    collect(tree, 1)
    return coefficient, [pair for pair in exponents.items() if pair[1] != ZERO and pair[0] != ONE]


def product(coefficient: fmpq, powers: Iterable[tuple[Node, Node]]) -> Node:
    """The inverse of `factors`."""
    if coefficient == 0:
        return ZERO
    top: list[Node] = []
    bottom: list[Node] = []
    for base, exponent in powers:
        side, times = (bottom, negate(exponent)) if is_negated(exponent) else (top, exponent)
        side.append(base if times == ONE else Call("^", (base, times)))
    size = abs(coefficient)
    # Tenths and hundredths read best as decimals, and halves and thirds as fractions.
    is_decimal = size.q % 5 == 0 and 10**30 % size.q == 0 and (size.p != 1 or not top)
    above, below = (size, 1) if is_decimal else (fmpq(size.p), size.q)
    if above != 1 or not top:
        top.insert(0, Number(above))
    if below != 1:
        bottom.insert(0, Number(fmpq(below)))
    tree = Call("/", (plain_product(top), plain_product(bottom))) if bottom else plain_product(top)
    return tree if coefficient > 0 else Call("neg", (tree,))


def plain_sum(parts: Sequence[Node]) -> Node:
    """The sum of these terms, with nothing collected."""
    total = parts[0]
    for part in parts[1:]:
        total = Call("-", (total, negate(part))) if is_negated(part) else Call("+", (total, part))
    return total


def plain_product(parts: Sequence[Node]) -> Node:
    """The product of these factors, with nothing collected."""
    return ONE if not parts else parts[0] if len(parts) == 1 else Call("*", tuple(parts))


def plain_factors(tree: Node) -> list[Node]:
    """The inverse of `plain_product`."""
    if isinstance(tree, Call) and tree.function == "*":
        return [factor for argument in tree.arguments for factor in plain_factors(argument)]
    return [tree]


def is_sum(tree: Node) -> bool:
    return isinstance(tree, Call) and tree.function in ("+", "-")


def is_negated(tree: Node) -> bool:
    return isinstance(tree, Call) and tree.function == "neg"


def is_log(tree: Node) -> bool:
    return isinstance(tree, Call) and tree.function == "ln"


def negate(tree: Node) -> Node:
    match tree:
        case Call("neg", (inner,)):
            return inner
    return tree if tree == ZERO else Call("neg", (tree,))


def add(*trees: Node) -> Node:
    like: dict[frozenset[tuple[Node, Node]], tuple[fmpq, list[tuple[Node, Node]]]] = {}
    for term in (term for tree in trees for term in terms(tree)):
        coefficient, powers = factors(term)
        so_far, written = like.get(key := frozenset(powers), (fmpq(0), powers))
        like[key] = so_far + coefficient, written
    kept = [product(*term) for term in like.values() if term[0] != 0]
    if len(kept) == 2 and is_negated(kept[0]) and not is_negated(kept[1]):
        kept.reverse()
    result = kept[0] if kept else ZERO
    for term in kept[1:]:
        if is_negated(term):
            result = Call("-", (result, negate(term)))
        elif isinstance(result, Call) and result.function == "+":
            result = Call("+", (*result.arguments, term))
        else:
            result = Call("+", (result, term))
    return result


def subtract(left: Node, right: Node) -> Node:
    return add(left, negate(right))


def multiply(*trees: Node) -> Node:
    return product(*factors(Call("*", trees)))


def divide(top: Node, bottom: Node) -> Node:
    return product(*factors(Call("/", (top, bottom))))


def power(base: Node, exponent: Node) -> Node:
    return product(*factors(Call("^", (base, exponent))))


def distribute(factor: Node, tree: Node) -> Node:
    """The factor times each term of the tree."""
    return add(*(multiply(factor, term) for term in terms(tree)))


def split(tree: Node, wanted: Callable[[Node], bool]) -> tuple[Node, Node]:
    """A product as its wanted factors, and the rest with the coefficient."""
    coefficient, powers = factors(tree)
    chosen = [pair for pair in powers if wanted(pair[0]) or wanted(pair[1])]
    rest = [pair for pair in powers if pair not in chosen]
    return product(fmpq(1), chosen), product(coefficient, rest)


def summed(index: str, body: Node, size: Node) -> Node:
    """The sum of `size` values of the body, with all that does not vary taken outside."""
    sums = []
    for term in terms(body):
        varying, fixed = split(term, lambda node: uses_index(node, index))
        if varying == ONE:
            sums.append(multiply(size, fixed))
        elif len(terms(varying)) > 1:
            sums.append(multiply(summed(index, varying, size), fixed))
        elif split(fixed, is_log)[0] != ONE:
            sums.append(multiply(Reduction("sum", index, varying), fixed))
        else:
            sums.append(multiply(fixed, Reduction("sum", index, varying)))
    return add(*sums)


def rebuild(tree: Node) -> Node:
    """One node built afresh from its children."""
    match tree:
        case Call("+" | "-" | "neg"):
            return add(tree)
        case Call("^", (Constant("e"), exponent)):
            return apply("exp", exponent)
        case Call("*" | "/" | "^"):
            return product(*factors(tree))
        case Call(function, arguments, ()):
            return apply(function, *arguments)
    return tree


def rewrite(tree: Node, rule: Callable[[Node], Node]) -> Node:
    """Apply the rule to every node, leaves first, and tidy what results."""
    return rule(rebuild(map_children(tree, lambda child: rewrite(child, rule))))


def tidy(tree: Node) -> Node:
    return rewrite(tree, lambda node: node)
