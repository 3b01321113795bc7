"""The wrong rules of algebra: each slip that can be made at one node of a formula."""

import inspect
import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import combinations

from grader.exercise.diagnosis.base import RARE, Slip
from grader.exercise.diagnosis.floats import is_open
from grader.exercise.diagnosis.pieces import (
    FUNCTION_WORDS,
    REDUCTION_WORDS,
    called,
    is_leaf,
    spliced,
)
from grader.inference.symbolic.algebra import (
    HALF,
    ONE,
    TWO,
    ZERO,
    depends,
    is_negated,
    is_sum,
    negate,
    plain_factors,
    plain_product,
    plain_sum,
    terms,
)
from grader.inference.text.functions import FUNCTIONS
from grader.notation.edit import call, free_indices, nodes, numeric
from grader.notation.tree import Call, Entry, Name, Node, Number, Reduction

_PHRASES = ("the ", "one ", "«the ", "a ")
_TAKEN_FOR = {
    "sum": ("mean", "prod"),
    "mean": ("sum",),
    "prod": ("sum",),
    "max": ("min", "mean", "sum", "median"),
    "min": ("max", "mean"),
    "median": ("mean",),
}


@dataclass(frozen=True, slots=True)
class SlipContext:
    """What an exercise has in it, which decides the slips that can be made."""

    parameters: Set[str] = frozenset()
    sizes: Set[str] = frozenset()  # the names that count observations
    scalars: Sequence[Node] = ()  # the numbers that may be taken for each other
    vectors: Sequence[str] = ()
    others: Sequence[Node] = ()  # numbers that have nothing to do with this part
    is_probability: bool = False  # of the answer


def slips_at(tree: Node, context: SlipContext) -> Iterator[Slip]:
    yield from _other_number(tree, context)
    if not is_open(tree):
        yield from _of_counting(tree)
        return
    if isinstance(tree, Reduction):
        yield from _of_reduction(tree)
    elif isinstance(tree, Call) and is_sum(tree):
        yield from _of_sum(terms(tree), context)
    elif isinstance(tree, Call):
        yield from _of_product(tree, context)
        yield from _of_power(tree, context)
        yield from _of_function(tree)


def _other_number(tree: Node, context: SlipContext) -> Iterator[Slip]:
    if isinstance(tree, Entry) and tree.name in context.vectors and free_indices(tree):
        for name in context.vectors:
            if name != tree.name:
                how = f"«{name}» is used where other data belong"
                yield Slip("wrong_data", how, Entry(name, tree.index))
    if tree not in context.scalars:
        return
    for other in (*context.scalars, *context.others):
        if other != tree and not (isinstance(tree, Reduction) and other in nodes(tree)):
            how = f"{_in_full(other)} is used where another number belongs"
            yield Slip("wrong_number", how, other, 2 * (other in context.others))
    if isinstance(tree, Call) and tree.function == "len":
        for sign, word in (("-", "less"), ("+", "more")):
            how = f"one {word} than the number of values is used"
            yield Slip("off_by_one", how, call(sign, tree, ONE))
    if isinstance(tree, Name):
        is_rare = tree.name not in context.sizes
        for sign, word in (("-", "less"), ("+", "more")):
            how = f"one {word} than «{tree.name}» is used"
            yield Slip("off_by_one", how, call(sign, tree, ONE), is_rare)
        how = f"1 is used for «{tree.name}»" + ", as for one observation" * (not is_rare)
        yield Slip("wrong_number", how, ONE, RARE)
        if tree.name not in context.sizes:
            how = f"the complement of «{tree.name}» is used in its place"
            yield Slip("complement", how, call("-", ONE, tree), RARE)


def _of_sum(parts: list[Node], context: SlipContext) -> Iterator[Slip]:
    if len(parts) == 2 and parts[0] == ONE and is_negated(parts[1]):
        how = f"{called(parts[1])} is used where its complement belongs"
        yield Slip("complement", how, negate(parts[1]))
    for position, (part, term) in enumerate(zip(parts, _terms_called(parts), strict=True)):
        rest = plain_sum(spliced(parts, position))
        if (size := numeric(part)) is not None and abs(size) == 1 and not is_negated(rest):
            verb = "added to" if size > 0 else "taken from"
            yield Slip("off_by_one", f"1 is not {verb} {called(rest)}", rest)
        else:
            yield Slip("term_missing", f"{term} is left out", rest)
        twice = plain_sum(spliced(parts, position, part, part))
        yield Slip("counted_again", f"{term} is counted twice", twice, RARE)
        how = f"{term} has the wrong sign"
        yield Slip("lost_sign", how, plain_sum(spliced(parts, position, negate(part))))
    if len(parts) == 2 and is_negated(parts[1]):
        how = "a subtraction is done the wrong way round"
        yield Slip("lost_sign", how, call("-", negate(parts[1]), parts[0]))
    yield Slip("product_for_sum", "terms are multiplied, and not added", plain_product(parts), RARE)
    if len(parts) == 2 and is_negated(parts[1]):
        how = "one term is divided by the other, and not subtracted"
        yield Slip("product_for_sum", how, call("/", parts[0], negate(parts[1])), RARE)
    for position, part in enumerate(parts if context.parameters else ()):
        if depends(part, context.parameters) and not free_indices(part):
            for size_name in sorted(context.sizes):
                more = plain_sum(spliced(parts, position, call("*", Name(size_name), part)))
                how = f"a term is multiplied by «{size_name}», as if each observation gave it"
                yield Slip("counted_again", how, more, RARE)


def _of_product(tree: Call, context: SlipContext) -> Iterator[Slip]:
    if tree.function == "neg" and not is_leaf(inner := tree.arguments[0]):
        yield Slip("lost_sign", f"the minus sign before {called(inner)} is lost", inner)
    if tree.function == "*":
        parts = plain_factors(tree)
        for position, part in enumerate(parts):
            rest = plain_product(spliced(parts, position))
            yield _factor_missing(part, rest, context)
            how = f"you divide by {called(part, 'factor')} where you should multiply"
            yield Slip("upside_down", how, call("/", rest, part), RARE)
            if is_sum(part) and len(inner_terms := terms(part)) > 1:
                first = plain_sum([call("*", rest, inner_terms[0]), *inner_terms[1:]])
                how = "a factor multiplies only the first term in its brackets"
                yield Slip("brackets", how, first, RARE)
                last = plain_sum([*inner_terms[:-1], call("*", rest, inner_terms[-1])])
                yield Slip("brackets", "the brackets round a factor are lost", last, RARE)
        yield Slip("sum_for_product", "factors are added, and not multiplied", plain_sum(parts))
        yield from _exponents_swapped(parts)
    if tree.function == "/":
        top, bottom = tree.arguments
        how = f"the division by {called(bottom, 'quantity')} is left out"
        yield Slip("not_divided", how, top)
        yield Slip("upside_down", "a fraction is upside down", call("/", bottom, top))
        how = f"you multiply by {called(bottom, 'quantity')} where you should divide"
        yield Slip("upside_down", how, call("*", top, bottom), numeric(bottom) is not None)
        if top in context.scalars and bottom in context.scalars and context.is_probability:
            smoothed = call("/", call("+", top, ONE), call("+", bottom, TWO))
            yield Slip("add_one", "1 is added to each count, as in smoothing", smoothed)
        yield from _brackets_lost(top, bottom)
        if numeric(top) not in (1, -1):
            yield _factor_missing(top, call("/", ONE, bottom), context)
        if is_leaf(bottom) and not isinstance(bottom, Number):
            how = f"{called(bottom)} is squared in a denominator"
            yield Slip("wrong_power", how, call("/", top, call("^", bottom, TWO)), RARE)
            how = f"you divide by the square root of {called(bottom)}"
            yield Slip("wrong_power", how, call("/", top, call("sqrt", bottom)), RARE)


def _factor_missing(factor: Node, rest: Node, context: SlipContext) -> Slip:
    if isinstance(factor, Name) and factor.name in context.sizes:
        how = f"the factor «{factor.name}» is left out, so that a term is counted only once"
        return Slip("one_for_sample", how, rest)
    words = called(factor, "factor")
    words = words if words.startswith(_PHRASES) else f"the factor {words}"
    return Slip("factor_missing", f"{words} is left out", rest)


def _of_power(tree: Call, context: SlipContext) -> Iterator[Slip]:
    if tree.function != "^":
        return
    base, exponent = tree.arguments
    if exponent == TWO:
        yield Slip("not_squared", f"{called(base, 'quantity')} is not squared", base)
        if is_sum(base):
            squares = [call("^", x, TWO) for x in terms(base)]
            signed = [
                negate(x) if is_negated(y) else x for x, y in zip(squares, terms(base), strict=True)
            ]
            for each in (signed, squares):
                how = "brackets are squared term by term, with no cross term"
                yield Slip("square_of_sum", how, plain_sum(each))
            how = "absolute values are used for squares"
            yield Slip("not_squared", how, call("abs", base), RARE)
    elif isinstance(exponent, Name) and exponent.name in context.sizes:
        how = f"a factor is counted once, and not for each of the «{exponent.name}» observations"
        yield Slip("one_for_sample", how, base)
    else:
        yield Slip("wrong_power", f"the exponent on {called(base)} is left out", base)
    for sign, word in (("-", "small"), ("+", "large")):
        how = f"the exponent on {called(base)} is one too {word}"
        yield Slip("off_by_one", how, call("^", base, call(sign, exponent, ONE)))
    how = f"the exponent on {called(base)} has the wrong sign"
    yield Slip("lost_sign", how, call("^", base, negate(exponent)), RARE)
    how = f"{called(base)} is multiplied by its exponent, and not raised to it"
    yield Slip("wrong_power", how, call("*", exponent, base), numeric(exponent) is not None)
    if numeric(exponent) is None:
        how = "a base and its exponent change places"
        yield Slip("swapped", how, call("^", exponent, base), RARE)
        if is_sum(base) and (parts := terms(base))[0] == ONE and len(parts) == 2:
            raised = call("-", ONE, call("^", negate(parts[1]), exponent))
            yield Slip("brackets", "the exponent is put inside the brackets", raised)


def _of_reduction(tree: Reduction) -> Iterator[Slip]:
    body, noun = tree.body, REDUCTION_WORDS[tree.function]

    def over(new: Node) -> Node:
        return Reduction(tree.function, tree.index, new)

    for other in _TAKEN_FOR[tree.function]:
        how = f"the {REDUCTION_WORDS[other]} is taken, where the model calls for another summary"
        if {other, tree.function} <= {"sum", "mean", "prod"}:
            how = f"the {REDUCTION_WORDS[other]} is taken in place of the {noun}"
        wrong = Reduction(other, tree.index, body)
        yield Slip(f"{other}_for_{tree.function}", how, wrong, other in ("prod", "median"))
    if tree.function not in ("sum", "mean", "prod"):
        return
    how = f"one observation is used, with no {noun} over them all"
    yield Slip("one_for_sample", how, body, RARE)
    if tree.function == "prod":
        return
    match body:
        case Call("^", (inner, exponent)) if not free_indices(exponent):
            word = "squared" if exponent == TWO else "raised to the power"
            how = f"the {noun} is {word}, and not each term before it is added"
            yield Slip("square_of_sum", how, call("^", over(inner), exponent))
        case Call("ln" | "exp" | "abs" | "sqrt" as function, (inner,)):
            how = f"the {FUNCTION_WORDS[function]} is taken of the {noun}, and not of each term"
            yield Slip("function_of_sum", how, call(function, over(inner)))
        case Call("*" | "/" as function, parts) if len(parts) == 2:
            first, second = parts
            if free_indices(first) and free_indices(second):
                what = "product" if function == "*" else "ratio"
                how = f"the {what} of two {noun}s is used for the {noun} of the {what}s"
                yield Slip("product_of_sums", how, call(function, over(first), over(second)))
        case Call("+" | "-") if tree.function == "sum":
            varying = [x for x in terms(body) if free_indices(x)]
            if fixed := [x for x in terms(body) if not free_indices(x)]:
                how = "a constant is taken out of a sum, and counted only once"
                yield Slip(
                    "constant_out_of_sum", how, plain_sum([over(plain_sum(varying)), *fixed])
                )
        case Entry(name):
            how = f"the squares of «{name}» are added, and not the values"
            yield Slip("wrong_power", how, over(call("^", body, TWO)), RARE)


def _brackets_lost(top: Node, bottom: Node) -> Iterator[Slip]:
    if is_sum(bottom):
        first, *rest = terms(bottom)
        how = "you divide by only the first term of a denominator, and then add the rest"
        yield Slip("brackets", how, plain_sum([call("/", top, first), *rest]), RARE)
    if is_sum(top):
        *rest, last = terms(top)
        how = "only the last term of a numerator is divided"
        yield Slip("brackets", how, plain_sum([*rest, call("/", last, bottom)]), RARE)


def _exponents_swapped(parts: Sequence[Node]) -> Iterator[Slip]:
    powers = [
        (n, x.arguments) for n, x in enumerate(parts) if isinstance(x, Call) and x.function == "^"
    ]
    for (n, (base, exponent)), (m, (other, its)) in combinations(powers, 2):
        swapped = spliced(spliced(parts, n, call("^", base, its)), m, call("^", other, exponent))
        yield Slip("swapped", "two exponents change places", plain_product(swapped))


def _of_function(tree: Call) -> Iterator[Slip]:
    name, inner = tree.function, tree.arguments[0]
    if name in ("ln", "log2", "log10", "exp", "sqrt", "abs", "factorial"):
        how = f"the {FUNCTION_WORDS[name]} of {called(inner, 'quantity')} is not taken"
        yield Slip(f"no_{FUNCTION_WORDS[name].replace(' ', '_')}", how, inner)
    if name in ("floor", "ceil"):
        yield Slip("not_whole", "the result is not made a whole number", inner)
        other = call("ceil" if name == "floor" else "floor", inner)
        yield Slip("off_by_one", "a number is rounded the wrong way to a whole one", other)
    if name == "sqrt" and isinstance(inner, Call) and inner.function in ("/", "*"):
        first, *rest = inner.arguments
        outside = call(inner.function, call("sqrt", first), *rest)
        yield Slip("brackets", "the square root covers only the first part", outside)
        if len(rest) == 1:
            outside = call(inner.function, first, call("sqrt", rest[0]))
            yield Slip("brackets", "the square root covers only the last part", outside, RARE)
    if name == "sqrt" and not is_leaf(inner):
        yield Slip("wrong_power", "you halve for a square root", call("*", HALF, inner), RARE)
    if name not in ("ln", "log2", "log10"):
        return
    for other_name, base in (("log10", "10"), ("log2", "2"), ("ln", "e")):
        if other_name != name:
            how = f"a logarithm is taken to base {base}"
            yield Slip("wrong_base", how, call(other_name, inner), other_name == "log2")
    if is_sum(inner):
        parts = terms(inner)
        logs = [negate(call(name, negate(x))) if is_negated(x) else call(name, x) for x in parts]
        how = "the logarithm of a sum or difference is split into logarithms, which it cannot be"
        yield Slip("log_of_sum", how, plain_sum(logs))
        if isinstance(parts[0], Number):
            how = "a logarithm is taken of only part of what is in its brackets"
            yield Slip("log_of_sum", how, plain_sum([parts[0], *logs[1:]]))


def _of_counting(tree: Node) -> Iterator[Slip]:
    """Slips in the options of a function of counts or text."""
    if not isinstance(tree, Call) or tree.function not in FUNCTIONS:
        return
    options, own = inspect.signature(FUNCTIONS[tree.function]).parameters, dict(tree.keywords)
    if not own.keys() <= {"k", "vocabulary"}:
        return
    changes = {
        "unsmoothed": ("k", ZERO, "the counts are not smoothed"),
        "add_one": ("k", ONE, "1 is added to each count, which is not what is asked"),
        "unigram": ("n", ONE, "each word is taken alone, without the word before it"),
    }
    for name, (option, value, how) in changes.items():
        if option in list(options)[len(tree.arguments) :] and own.get(option) != value:
            keywords = tuple({**own, option: value}.items())
            yield Slip(name, how, Call(tree.function, tree.arguments, keywords))


def slips_of_whole(tree: Node, context: SlipContext) -> Iterator[Slip]:
    """Slips that can be made at the very end, whatever the formula is."""
    if context.is_probability:
        how = "you find the chance of the opposite event, the complement"
        yield Slip("complement", how, call("-", ONE, tree), rarity=-1)
        how = "you give the odds, dividing by the other outcomes alone and not by the total"
        yield Slip("odds", how, call("/", tree, call("-", ONE, tree)))
    yield Slip("lost_sign", "the sign of the whole is wrong", negate(tree))
    yield Slip("upside_down", "the reciprocal is taken", call("/", ONE, tree))
    yield Slip("squared", "the result is squared, or its root is not taken", call("^", tree, TWO))
    yield Slip("rooted", "a square root is taken once too often", call("sqrt", tree))
    yield Slip("factor_of_two", "a factor of 2 is put in or a half is lost", call("*", TWO, tree))
    yield Slip("factor_of_two", "a factor of 2 is lost or a half is put in", call("/", tree, TWO))
    for size in sorted(context.sizes):
        how = f"you divide once too often by the square root of «{size}»"
        yield Slip("over_root_size", how, call("/", tree, call("sqrt", Name(size))), RARE)
        how = f"the result is multiplied by «{size}», or a division by it is left out"
        yield Slip("times_size", how, call("*", Name(size), tree), RARE)
        how = f"the result is divided by «{size}» once too often"
        yield Slip("over_size", how, call("/", tree, Name(size)), RARE)
    yield Slip("logged", "the logarithm of the result is taken", call("ln", tree), RARE)
    yield Slip("no_logarithm", "the last logarithm is not taken", call("exp", tree), RARE)


def _in_full(statistic: Node) -> str:
    """Words for what the student has themselves, which may therefore be written out."""
    match statistic:
        case Call("+" | "-" as sign, (Name(first), Name(second))):
            return f"«{first}» {sign.replace('-', '−')} «{second}»"
    return called(statistic, "quantity")


def _terms_called(parts: Sequence[Node]) -> list[str]:
    """Where the same words fit several, each is only one of them."""
    words = [called(part, "term") for part in parts]
    words = [x if x.startswith(_PHRASES) else f"the term {x}" for x in words]
    return [re.sub("^the ", "one ", x) if words.count(x) > 1 else x for x in words]
