"""Other ways to write a key, such as by sums or as books do. Each invites its own slips."""

from collections.abc import Mapping, Sequence

from grader.exercise.compile.estimates import Estimates
from grader.exercise.compile.symbols import with_definitions
from grader.exercise.spec.model_calls import model_call
from grader.exercise.wrong_methods.regressions import regressions
from grader.inference.symbolic.algebra import ONE, TWO, multiply, plain_sum, summed, terms, tidy
from grader.marking.shape import Symbol
from grader.notation.edit import call, free_indices, indexed_vectors, map_children, replace_nodes
from grader.notation.tree import Call, Name, Node, Reduction

_SLOPES = (
    "(sum(x_i*y_i) - N*mean(x_i)*mean(y_i))/(sum(x_i^2) - N*mean(x_i)^2)",
    "sum((x_i - mean(x_i))*(y_i - mean(y_i)))/sum((x_i - mean(x_i))^2)",
)


def textbook_lines(of: Sequence[Node], estimates: Estimates) -> list[Node]:
    """A straight line's slope or intercept as books give it, if that is what is estimated."""
    model, forms = estimates.exercise.model, []
    for line in regressions(model) if model and len(of) == 1 else ():
        if line.intercept and len(line.slopes) == 1:
            ((slope, x),) = line.slopes.items()
            if of[0] == Name(slope):
                forms += [line.formula(text, x=x) for text in _SLOPES]
            elif of[0] == Name(line.intercept):
                fitted = model_call("mle", Name(slope))
                forms.append(line.formula("mean(y_i) - b*mean(x_i)", x=x, b=fitted))
    return forms


def as_students_write(tree: Node, symbols: Sequence[Symbol], expand: bool) -> list[Node]:
    """As it is, by sums, by moments, and multiplied out. Not all need be equal to it."""
    sizes = {symbol.name: symbol.length for symbol in symbols if symbol.length}
    by_sums = _by_sums(tree, sizes)
    forms = [tree, by_sums, replace_nodes(by_sums, lambda node: _by_moments(node, sizes))]
    forms += [_multiplied_out(by_sums, sizes)] if expand else []
    counts = [x for x in symbols if x.definition and not x.length]
    named: dict[Node, Node] = {tidy(x.definition): Name(x.name) for x in counts if x.definition}
    if named:
        forms += [replace_nodes(tree, named.get), with_definitions(tree, counts)]
    return list(dict.fromkeys(forms))


def _size(tree: Reduction, sizes: Mapping[str, Node]) -> Node:
    name = next(iter(indexed_vectors(tree.body, tree.index)), "")
    return sizes.get(name) or call("len", Name(name))


def _by_sums(tree: Node, sizes: Mapping[str, Node]) -> Node:
    match tree := map_children(tree, lambda child: _by_sums(child, sizes)):
        case Reduction("mean", index, body, None):
            return call("/", Reduction("sum", index, body), _size(tree, sizes))
        case Call("/", (top, Call("/", (total, count)))) if top == ONE:
            return call("/", count, total)
    return tree


def _by_moments(tree: Node, sizes: Mapping[str, Node]) -> Node | None:
    """A variance or a covariance as the mean of the products less the product of the means."""
    match tree:
        case Call("/", (Reduction("sum", index, body, None) as total, count)):
            match body:
                case Call("^", (Call("-", (x, mean)), power)) if power == TWO:
                    raw, product = call("^", x, TWO), call("^", mean, TWO)
                case Call("*", (Call("-", (x, mean)), Call("-", (y, other)))):
                    raw, product = call("*", x, y), call("*", mean, other)
                case _:
                    return None
            if count == _size(total, sizes) and not free_indices(product):
                return call("-", call("/", Reduction("sum", index, raw), count), product)
    return None


def _multiplied_out(tree: Node, sizes: Mapping[str, Node]) -> Node:
    match tree := map_children(tree, lambda child: _multiplied_out(child, sizes)):
        case Call("*", (first, second)) if 1 < len(terms(first)) * len(terms(second)) <= 4:
            return plain_sum([multiply(x, y) for x in terms(first) for y in terms(second)])
        case Reduction("sum", index, body, None) if len(terms(body)) > 1:
            return summed(index, body, _size(tree, sizes))
    return tree
