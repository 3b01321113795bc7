"""Wrong steps: each way to change a formula in one place that a student's slip would."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import combinations

from grader.exercise.compile.guides import listed
from grader.exercise.diagnosis.base import Slip
from grader.exercise.diagnosis.floats import is_open
from grader.exercise.spec.model_calls import is_estimate, is_model_call
from grader.inference.symbolic.algebra import (
    HALF,
    ONE,
    TWO,
    ZERO,
    depends,
    is_negated,
    negate,
    terms,
)
from grader.inference.text.functions import FUNCTIONS
from grader.notation.edit import (
    call,
    children,
    free_indices,
    free_names,
    map_children,
    node_count,
    nodes,
    numeric,
    replace_nodes,
)
from grader.notation.print.text import plain
from grader.notation.tree import Call, Constant, Entry, Items, Name, Node, Number, Reduction, Table

LARGEST = 150  # nodes, in a formula whose steps are tried
_MOST_SYMBOLS_NAMED = 3
_PHRASES = ("the ", "one ", "«the ", "a ")
_PLACED = ", in "
_PLACELESS = {"factor_missing", "term_missing", "wrong_number", "lost_sign", "complement"}
_HABITS = {
    *("factor_missing", "one_for_sample", "off_by_one", "wrong_power", "not_squared"),
    *("no_logarithm", "not_divided", "mean_for_sum", "sum_for_mean", "term_missing"),
}
_FUNCTIONS = {
    "ln": "logarithm",
    "log2": "logarithm",
    "log10": "logarithm",
    "exp": "exponential",
    "sqrt": "square root",
    "abs": "absolute value",
    "factorial": "factorial",
    "binomial": "binomial coefficient",
    "gamma": "gamma function",
    "^": "power",
}
_SUMMARIES = {
    "sum": "sum",
    "mean": "mean",
    "prod": "product",
    "max": "largest value",
    "min": "smallest value",
    "median": "median",
}
_TAKEN_FOR = {
    "sum": ("mean", "prod"),
    "mean": ("sum",),
    "prod": ("sum",),
    "max": ("min", "mean", "sum", "median"),
    "min": ("max", "mean"),
    "median": ("mean",),
}


def summed_up(parts: Sequence[Node]) -> Node:
    """The sum of these terms, with nothing collected."""
    total = parts[0]
    for part in parts[1:]:
        total = call("-", total, negate(part)) if is_negated(part) else call("+", total, part)
    return total


def _times(parts: Sequence[Node]) -> Node:
    return ONE if not parts else parts[0] if len(parts) == 1 else Call("*", tuple(parts))


def multiplied(tree: Node) -> list[Node]:
    if isinstance(tree, Call) and tree.function == "*":
        return [factor for argument in tree.arguments for factor in multiplied(argument)]
    return [tree]


def _with(parts: Sequence[Node], position: int, *new: Node) -> list[Node]:
    return [*parts[:position], *new, *parts[position + 1 :]]


def _is_sum(tree: Node) -> bool:
    return isinstance(tree, Call) and tree.function in ("+", "-")


def _symbols(tree: Node) -> str:
    names = sorted(free_names(tree))
    return listed([f"«{name}»" for name in names]) if len(names) <= _MOST_SYMBOLS_NAMED else ""


def called(tree: Node, noun: str = "part") -> str:
    """Words that point to a piece of a formula, and do not write it out."""
    tree = negate(tree) if is_negated(tree) else tree
    match tree:
        case Name(name) | Entry(name, str()):
            return f"«{name}»"
        case Entry() | Constant() | Number():
            return plain(tree)
        case Call() if is_model_call(tree):
            return "the estimate" if is_estimate(tree) else "a quantity from the model"
        case Call("len"):
            return "the number of values"
        case Call("^", (Name(name) | Entry(name, str()), _)):
            return f"the power of «{name}»"
        case Call("-", (one, rest)) if one == ONE and isinstance(rest, Name):
            return f"1 − «{rest.name}»"
        case Call(function) if function in _FUNCTIONS:
            noun = _FUNCTIONS[function]
        case Reduction(function):
            noun = _SUMMARIES[function]
            if isinstance(tree.body, Entry):
                return f"the {noun} of «{tree.body.name}»"
    return f"the {noun} with {symbols}" if (symbols := _symbols(tree)) else f"one {noun}"


def _written(statistic: Node) -> str:
    """Words for what the student has themselves, which may therefore be written out."""
    match statistic:
        case Call("+" | "-" as sign, (Name(first), Name(second))):
            return f"«{first}» {sign.replace('-', '−')} «{second}»"
    return called(statistic, "quantity")


def _term(tree: Node) -> str:
    words = called(tree, "term")
    return words if words.startswith(_PHRASES) else f"the term {words}"


@dataclass(frozen=True, slots=True)
class Steps:
    """The wrong steps in an exercise that has these things in it."""

    parameters: Set[str] = frozenset()
    sizes: Set[str] = frozenset()  # the names that count observations
    scalars: Sequence[Node] = ()  # the numbers that may be taken for each other
    vectors: Sequence[str] = ()
    others: Sequence[Node] = ()  # numbers that have nothing to do with this part
    is_probability: bool = False  # of the answer

    def slips(self, tree: Node) -> Iterator[Slip]:
        if node_count(tree) > LARGEST:
            return
        repeats = Counter(open_nodes(tree))
        repeated = {node for node, count in repeats.items() if count > 1}
        for node in (node for node in repeats if node in repeated):
            for slip in self._here(node):
                yield replace(slip, tree=everywhere(tree, {node: slip.tree}))
        yield from self._swaps(tree)
        if isinstance(tree, Items | Table):
            yield from self._in_each(tree)
        else:
            yield from self._inside(tree)

    def _in_each(self, tree: Items | Table) -> Iterator[Slip]:
        """The same slip in every entry that is built alike."""
        entries = children(tree)
        found = [
            list(self._in_each(x) if isinstance(x, Items | Table) else self._inside(x))
            for x in entries
        ]
        for pattern in dict.fromkeys(tuple(slip.id for slip in slips) for slips in found):
            alike = [n for n, x in enumerate(found) if tuple(slip.id for slip in x) == pattern]
            for position in range(len(pattern)):
                wrong = iter(
                    [found[n][position].tree if n in alike else x for n, x in enumerate(entries)]
                )
                changed = map_children(tree, lambda _: next(wrong))  # noqa: B023 (used at once)
                yield replace(found[alike[0]][position], tree=changed)
        for name in sorted(_HABITS):
            firsts = [next((x for x in slips if x.id == name), None) for slips in found]
            if len(chosen := [x for x in firsts if x]) == len(entries) > 1:
                how = f"{chosen[0].how}, and likewise elsewhere"
                yield Slip(name, how, Items(tuple(x.tree for x in chosen)), 1)

    def _swaps(self, tree: Node) -> Iterator[Slip]:
        used = set(open_nodes(tree))
        for first, second in combinations([x for x in self.scalars if x in used], 2):
            if _is_leaf(first) and _is_leaf(second):
                how = f"{called(first)} and {called(second)} change places"
                yield Slip("swapped", how, everywhere(tree, {first: second, second: first}))
        names = [name for name in self.vectors if name in free_names(tree)]
        for one, other in combinations(names, 2):
            entries = (x for x in used if isinstance(x, Entry) and x.name in (one, other))
            swap: dict[Node, Node] = {
                x: Entry(other if x.name == one else one, x.index) for x in entries
            }
            yield Slip("swapped", f"«{one}» and «{other}» change places", everywhere(tree, swap))

    def _inside(self, tree: Node) -> Iterator[Slip]:
        yield from self._here(tree)
        parts, rebuild = pieces(tree)
        alike: dict[tuple[str, str], dict[int, tuple[str, Node]]] = {}
        for position, part in enumerate(parts):
            for slip in self._inside(part):
                if not slip.is_rare:
                    kind = slip.id, slip.how.rpartition(" is ")[2].partition(_PLACED)[0]
                    alike.setdefault(kind, {}).setdefault(position, (slip.how, slip.tree))
                if slip.piece is None and not _is_leaf(slip.tree):
                    slip.piece = slip.tree
                slip.how += _place(tree, position, slip)
                slip.tree = rebuild(_with(parts, position, slip.tree))
                yield slip
        # A wrong rule is used wherever it fits.
        for (name, _), found in alike.items():
            if len(found) > 1 and name in _HABITS:
                how = f"{next(iter(found.values()))[0]}, and likewise elsewhere"
                changed = [found[n][1] if n in found else x for n, x in enumerate(parts)]
                yield Slip(name, how, rebuild(changed), rarity=1)

    def _here(self, tree: Node) -> Iterator[Slip]:
        yield from self._other_number(tree)
        if not is_open(tree):
            yield from _of_counting(tree)
            return
        if isinstance(tree, Reduction):
            yield from self._of_summary(tree)
        elif isinstance(tree, Call) and _is_sum(tree):
            yield from self._of_sum(terms(tree))
        elif isinstance(tree, Call):
            yield from self._of_product(tree)
            yield from self._of_power(tree)
            yield from _of_function(tree)

    def _other_number(self, tree: Node) -> Iterator[Slip]:
        if isinstance(tree, Entry) and tree.name in self.vectors and free_indices(tree):
            for name in self.vectors:
                if name != tree.name:
                    how = f"«{name}» is used where other data belong"
                    yield Slip("wrong_data", how, Entry(name, tree.index))
        if tree not in self.scalars:
            return
        for other in (*self.scalars, *self.others):
            if other != tree and not (isinstance(tree, Reduction) and other in nodes(tree)):
                how = f"{_written(other)} is used where another number belongs"
                yield Slip("wrong_number", how, other, 2 * (other in self.others))
        if isinstance(tree, Call) and tree.function == "len":
            for sign, word in (("-", "less"), ("+", "more")):
                how = f"one {word} than the number of values is used"
                yield Slip("off_by_one", how, call(sign, tree, ONE))
        if isinstance(tree, Name):
            is_rare = tree.name not in self.sizes
            for sign, word in (("-", "less"), ("+", "more")):
                how = f"one {word} than «{tree.name}» is used"
                yield Slip("off_by_one", how, call(sign, tree, ONE), is_rare)
            how = f"1 is used for «{tree.name}»" + ", as for one observation" * (not is_rare)
            yield Slip("wrong_number", how, ONE, 1)
            if tree.name not in self.sizes:
                how = f"the complement of «{tree.name}» is used in its place"
                yield Slip("complement", how, call("-", ONE, tree), rarity=1)

    def _of_sum(self, parts: list[Node]) -> Iterator[Slip]:
        if len(parts) == 2 and parts[0] == ONE and is_negated(parts[1]):
            how = f"{called(parts[1])} is used where its complement belongs"
            yield Slip("complement", how, negate(parts[1]))
        for position, part in enumerate(parts):
            rest = summed_up(_with(parts, position))
            if (size := numeric(part)) is not None and abs(size) == 1 and not is_negated(rest):
                verb = "added to" if size > 0 else "taken from"
                yield Slip("off_by_one", f"1 is not {verb} {called(rest)}", rest)
            else:
                yield Slip("term_missing", f"{_term(part)} is left out", rest)
            twice = summed_up(_with(parts, position, part, part))
            yield Slip("counted_again", f"{_term(part)} is counted twice", twice, 1)
            how = f"{_term(part)} has the wrong sign"
            yield Slip("lost_sign", how, summed_up(_with(parts, position, negate(part))))
        if len(parts) == 2 and is_negated(parts[1]):
            how = "a subtraction is done the wrong way round"
            yield Slip("lost_sign", how, call("-", negate(parts[1]), parts[0]))
        yield Slip("product_for_sum", "terms are multiplied, and not added", _times(parts), True)
        if len(parts) == 2 and is_negated(parts[1]):
            how = "one term is divided by the other, and not subtracted"
            yield Slip("product_for_sum", how, call("/", parts[0], negate(parts[1])), True)
        for position, part in enumerate(parts if self.parameters else ()):
            if depends(part, self.parameters) and not free_indices(part):
                for size_name in sorted(self.sizes):
                    more = summed_up(_with(parts, position, call("*", Name(size_name), part)))
                    how = f"a term is multiplied by «{size_name}», as if each observation gave it"
                    yield Slip("counted_again", how, more, True)

    def _of_product(self, tree: Call) -> Iterator[Slip]:
        if tree.function == "neg" and not _is_leaf(inner := tree.arguments[0]):
            yield Slip("lost_sign", f"the minus sign before {called(inner)} is lost", inner)
        if tree.function == "*":
            parts = multiplied(tree)
            for position, part in enumerate(parts):
                rest = _times(_with(parts, position))
                yield self._factor_missing(part, rest)
                how = f"you divide by {called(part, 'factor')} where you should multiply"
                yield Slip("upside_down", how, call("/", rest, part), True)
                if _is_sum(part) and len(inner_terms := terms(part)) > 1:
                    first = summed_up([call("*", rest, inner_terms[0]), *inner_terms[1:]])
                    how = "a factor multiplies only the first term in its brackets"
                    yield Slip("brackets", how, first, True)
                    last = summed_up([*inner_terms[:-1], call("*", rest, inner_terms[-1])])
                    yield Slip("brackets", "the brackets round a factor are lost", last, True)
            yield Slip("sum_for_product", "factors are added, and not multiplied", summed_up(parts))
            yield from _exponents_swapped(parts)
        if tree.function == "/":
            top, bottom = tree.arguments
            how = f"the division by {called(bottom, 'quantity')} is left out"
            yield Slip("not_divided", how, top)
            yield Slip("upside_down", "a fraction is upside down", call("/", bottom, top))
            how = f"you multiply by {called(bottom, 'quantity')} where you should divide"
            yield Slip("upside_down", how, call("*", top, bottom), numeric(bottom) is not None)
            if top in self.scalars and bottom in self.scalars and self.is_probability:
                smoothed = call("/", call("+", top, ONE), call("+", bottom, TWO))
                yield Slip("add_one", "1 is added to each count, as in smoothing", smoothed)
            yield from _brackets_lost(top, bottom)
            if numeric(top) not in (1, -1):
                yield self._factor_missing(top, call("/", ONE, bottom))
            if _is_leaf(bottom) and not isinstance(bottom, Number):
                how = f"{called(bottom)} is squared in a denominator"
                yield Slip("wrong_power", how, call("/", top, call("^", bottom, TWO)), True)
                how = f"you divide by the square root of {called(bottom)}"
                yield Slip("wrong_power", how, call("/", top, call("sqrt", bottom)), True)

    def _factor_missing(self, factor: Node, rest: Node) -> Slip:
        if isinstance(factor, Name) and factor.name in self.sizes:
            how = f"the factor «{factor.name}» is left out, so that a term is counted only once"
            return Slip("one_for_sample", how, rest)
        words = called(factor, "factor")
        words = words if words.startswith(_PHRASES) else f"the factor {words}"
        return Slip("factor_missing", f"{words} is left out", rest)

    def _of_power(self, tree: Call) -> Iterator[Slip]:
        if tree.function != "^":
            return
        base, exponent = tree.arguments
        if exponent == TWO:
            yield Slip("not_squared", f"{called(base, 'quantity')} is not squared", base)
            if _is_sum(base):
                squares = [call("^", x, TWO) for x in terms(base)]
                signed = [
                    negate(x) if is_negated(y) else x
                    for x, y in zip(squares, terms(base), strict=True)
                ]
                for each in (signed, squares):
                    how = "brackets are squared term by term, with no cross term"
                    yield Slip("square_of_sum", how, summed_up(each))
                how = "absolute values are used for squares"
                yield Slip("not_squared", how, call("abs", base), True)
        elif isinstance(exponent, Name) and exponent.name in self.sizes:
            how = (
                f"a factor is counted once, and not for each of the «{exponent.name}» observations"
            )
            yield Slip("one_for_sample", how, base)
        else:
            yield Slip("wrong_power", f"the exponent on {called(base)} is left out", base)
        for sign, word in (("-", "small"), ("+", "large")):
            how = f"the exponent on {called(base)} is one too {word}"
            yield Slip("off_by_one", how, call("^", base, call(sign, exponent, ONE)))
        how = f"the exponent on {called(base)} has the wrong sign"
        yield Slip("lost_sign", how, call("^", base, negate(exponent)), True)
        how = f"{called(base)} is multiplied by its exponent, and not raised to it"
        yield Slip("wrong_power", how, call("*", exponent, base), numeric(exponent) is not None)
        if numeric(exponent) is None:
            how = "a base and its exponent change places"
            yield Slip("swapped", how, call("^", exponent, base), True)
            if _is_sum(base) and (parts := terms(base))[0] == ONE and len(parts) == 2:
                raised = call("-", ONE, call("^", negate(parts[1]), exponent))
                yield Slip("brackets", "the exponent is put inside the brackets", raised)

    def _of_summary(self, tree: Reduction) -> Iterator[Slip]:
        body, noun = tree.body, _SUMMARIES[tree.function]

        def over(new: Node) -> Node:
            return Reduction(tree.function, tree.index, new)

        for other in _TAKEN_FOR[tree.function]:
            how = f"the {_SUMMARIES[other]} is taken, where the model calls for another summary"
            if {other, tree.function} <= {"sum", "mean", "prod"}:
                how = f"the {_SUMMARIES[other]} is taken in place of the {noun}"
            wrong = Reduction(other, tree.index, body)
            yield Slip(f"{other}_for_{tree.function}", how, wrong, other in ("prod", "median"))
        if tree.function not in ("sum", "mean", "prod"):
            return
        how = f"one observation is used, with no {noun} over them all"
        yield Slip("one_for_sample", how, body, True)
        if tree.function == "prod":
            return
        match body:
            case Call("^", (inner, exponent)) if not free_indices(exponent):
                word = "squared" if exponent == TWO else "raised to the power"
                how = f"the {noun} is {word}, and not each term before it is added"
                yield Slip("square_of_sum", how, call("^", over(inner), exponent))
            case Call("ln" | "exp" | "abs" | "sqrt" as function, (inner,)):
                how = f"the {_FUNCTIONS[function]} is taken of the {noun}, and not of each term"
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
                        "constant_out_of_sum", how, summed_up([over(summed_up(varying)), *fixed])
                    )
            case Entry(name):
                how = f"the squares of «{name}» are added, and not the values"
                yield Slip("wrong_power", how, over(call("^", body, TWO)), True)


def _place(tree: Node, position: int, slip: Slip) -> str:
    if not isinstance(tree, Call) or _PLACED in slip.how or slip.id not in _PLACELESS:
        return ""
    places = {("/", 1): "a denominator", ("^", 1): "an exponent", ("exp", 0): "an exponent"}
    place = places.get((tree.function, position))
    return _PLACED + place if place else ""


def _brackets_lost(top: Node, bottom: Node) -> Iterator[Slip]:
    if _is_sum(bottom):
        first, *rest = terms(bottom)
        how = "you divide by only the first term of a denominator, and then add the rest"
        yield Slip("brackets", how, summed_up([call("/", top, first), *rest]), 1)
    if _is_sum(top):
        *rest, last = terms(top)
        how = "only the last term of a numerator is divided"
        yield Slip("brackets", how, summed_up([*rest, call("/", last, bottom)]), 1)


def _exponents_swapped(parts: Sequence[Node]) -> Iterator[Slip]:
    powers = [
        (n, x.arguments) for n, x in enumerate(parts) if isinstance(x, Call) and x.function == "^"
    ]
    for (n, (base, exponent)), (m, (other, its)) in combinations(powers, 2):
        swapped = _with(_with(parts, n, call("^", base, its)), m, call("^", other, exponent))
        yield Slip("swapped", "two exponents change places", _times(swapped))


def _of_function(tree: Call) -> Iterator[Slip]:
    name, inner = tree.function, tree.arguments[0]
    if name in ("ln", "log2", "log10", "exp", "sqrt", "abs", "factorial"):
        how = f"the {_FUNCTIONS[name]} of {called(inner, 'quantity')} is not taken"
        yield Slip(f"no_{_FUNCTIONS[name].replace(' ', '_')}", how, inner)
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
            yield Slip("brackets", "the square root covers only the last part", outside, True)
    if name == "sqrt" and not _is_leaf(inner):
        yield Slip("wrong_power", "you halve for a square root", call("*", HALF, inner), True)
    if name not in ("ln", "log2", "log10"):
        return
    for other_name, base in (("log10", "10"), ("log2", "2"), ("ln", "e")):
        if other_name != name:
            how = f"a logarithm is taken to base {base}"
            yield Slip("wrong_base", how, call(other_name, inner), other_name == "log2")
    if _is_sum(inner):
        parts = terms(inner)
        logs = [negate(call(name, negate(x))) if is_negated(x) else call(name, x) for x in parts]
        how = "the logarithm of a sum or difference is split into logarithms, which it cannot be"
        yield Slip("log_of_sum", how, summed_up(logs))
        if isinstance(parts[0], Number):
            how = "a logarithm is taken of only part of what is in its brackets"
            yield Slip("log_of_sum", how, summed_up([parts[0], *logs[1:]]))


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


def _is_leaf(tree: Node) -> bool:
    return not isinstance(tree, Call | Reduction)


def pieces(tree: Node) -> tuple[Sequence[Node], Callable[[Sequence[Node]], Node]]:
    """The parts in which a slip can be made, and how to put them together again."""
    match tree:
        case Call("+" | "-"):
            # A term's sign belongs to the sum, whose slips deal with it.
            signs = [is_negated(x) for x in terms(tree)]

            def signed(parts: Sequence[Node]) -> list[Node]:
                return [negate(x) if sign else x for x, sign in zip(parts, signs, strict=True)]

            return signed(terms(tree)), lambda parts: summed_up(signed(parts))
        case Call("*"):
            return multiplied(tree), _times
        case Call(function, arguments) if is_open(tree):
            return arguments, lambda parts: Call(function, tuple(parts))
        case Reduction(function, index, body) if is_open(tree):
            return [body], lambda parts: Reduction(function, index, parts[0])
    return (), _times


def open_nodes(tree: Node) -> Iterator[Node]:
    yield tree
    for child in children(tree) if is_open(tree) else ():
        yield from open_nodes(child)


def everywhere(tree: Node, changes: dict[Node, Node]) -> Node:
    return replace_nodes(tree, lambda x: changes.get(x) or (None if is_open(x) else x))


def statistics(trees: Sequence[Node], unknowns: Set[str]) -> list[Node]:
    """The counts and totals in these formulas, which are what a student mixes up."""

    def is_statistic(node: Node) -> bool:
        match node:
            case Name() | Entry(_, int()) | Reduction("sum", _, Entry()) | Call("len"):
                return True
            case Call("-" | "+", (Name(), Name())):
                return True
        return False

    found = (x for tree in trees for x in open_nodes(tree) if is_statistic(x))
    return [x for x in dict.fromkeys(found) if not depends(x, unknowns)]


def of_whole(tree: Node, steps: Steps) -> Iterator[Slip]:
    """Slips in the last step, which can be made whatever the formula is."""
    if steps.is_probability:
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
    for size in sorted(steps.sizes):
        how = f"you divide once too often by the square root of «{size}»"
        yield Slip("over_root_size", how, call("/", tree, call("sqrt", Name(size))), True)
        how = f"the result is multiplied by «{size}», or a division by it is left out"
        yield Slip("times_size", how, call("*", Name(size), tree), True)
        how = f"the result is divided by «{size}» once too often"
        yield Slip("over_size", how, call("/", tree, Name(size)), True)
    yield Slip("logged", "the logarithm of the result is taken", call("ln", tree), True)
    yield Slip("no_logarithm", "the last logarithm is not taken", call("exp", tree), True)
