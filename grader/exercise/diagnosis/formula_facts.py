"""What can be proved of a wrong formula that is no known slip."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np
from flint import fmpq

from grader.document.passage import listed
from grader.exercise.asks.likelihood import LikelihoodAsk
from grader.exercise.compile.symbols import with_definitions
from grader.exercise.diagnosis.base import Diagnosis
from grader.exercise.diagnosis.comparing import CLOSE, Comparer, is_steady
from grader.exercise.diagnosis.floats import FloatPoint, Floats
from grader.exercise.diagnosis.pieces import FUNCTION_WORDS, called, open_nodes, pieces, spliced
from grader.exercise.parts.formula import CompiledFormula
from grader.inference.symbolic.algebra import (
    ONE,
    is_negated,
    negate,
    plain_factors,
    plain_sum,
    terms,
    tidy,
)
from grader.marking.values import is_real
from grader.notation.edit import (
    call,
    children,
    free_indices,
    free_names,
    indexed_vectors,
    nodes,
    replace_nodes,
)
from grader.notation.figures import show_exact
from grader.notation.print.text import plain
from grader.notation.tree import Call, Name, Node, Number, Reduction
from grader.notation.values import Value

_LONGEST_QUOTED = 60
_MOST_REPAIRS = 120
_ROUNDED = 0.006  # a student's own number may be this far out
_OPERATIONS = {
    "^": "exponent",
    "ln": "logarithm",
    "exp": "exponential",
    "sqrt": "square root",
    "abs": "absolute value",
}


class FormulaFacts:
    def __init__(
        self, answer: Node, key: Node, comparer: Comparer, compiled: CompiledFormula
    ) -> None:
        self.answer, self.key, self.comparer, self.compiled = answer, key, comparer, compiled
        self.mine, self.right = comparer.values([answer, key])
        self.symbols = compiled.question.shape.symbols
        self.unknowns = listed([x for x in comparer.unknowns if x in free_names(key)], "or")

    def lacks_parameters(self) -> Diagnosis | None:
        """Tested first, since such a formula would match any slip that lacks them too."""
        if self.comparer.up_to and is_steady(self.mine, axis=1):
            return self._lacks(self.unknowns)
        return None

    def proved(self) -> Diagnosis | None:
        tests = (
            self._negative,
            self._no_sum,
            self._offset,
            self._by_shapes,
            self._constants,
            self._dependence,
            self._located,
        )
        return self.repair or next(filter(None, (test() for test in tests)), None)

    def pointer(self, piece: Node | None) -> str:
        """Where a slip is, if the student has written that piece of it."""
        own = [x for x in dict.fromkeys(open_nodes(self.answer)) if children(x)][1:]
        own = [x for x in own if not is_negated(x)]
        if piece is None or not own:
            return ""
        *values, wanted = np.abs(self.comparer.values([*own, piece]))
        found = (x for x, y in zip(own, values, strict=True) if np.allclose(y, wanted, CLOSE, 0))
        text = plain(piece) if (piece := next(found, None)) else ""
        return f" Look at {text}." if 0 < len(text) <= _LONGEST_QUOTED else ""

    def _by_shapes(self) -> Diagnosis | None:
        """Terms or factors that are the right functions of the parameters, in wrong amounts."""
        up_to = self.comparer.up_to
        if up_to == "multiple" or self.mine.shape[1] < 3:
            return None
        split = _factors if up_to == "factor" else terms
        mine, right = (self._not_droppable(split(tree)) for tree in (self.answer, self.key))
        if not mine or not right:
            return None
        values = self.comparer.values([*mine, *right])
        values = np.log(np.abs(values)) if up_to == "factor" else values
        values = values - values[..., :1] if up_to else values
        shapes = values / values[..., -1:]
        same = np.asarray(np.isclose(shapes[:, None], shapes[None], 1e-6, 1e-9).all(axis=(2, 3)))
        signs = np.array([1] * len(mine) + [-1] * len(right))
        ours, theirs = same[:, : len(mine)], same[:, len(mine) :]
        if not (ours.any(axis=1) & theirs.any(axis=1)).all() or len(np.unique(same, axis=0)) < 2:
            return None
        gaps = np.einsum("ab,b,bpr->apr", same, signs, values)
        is_off = (np.abs(gaps) > _ROUNDED * np.abs(values)).any(axis=(1, 2))
        if not (wrong := [_quoted(x) for x, off in zip(mine, is_off, strict=False) if off]):
            return None
        noun = "exponent" if up_to == "factor" else "coefficient"
        message = f"This has the right form, but the wrong {noun}{'s' * (len(wrong) > 1)}"
        return Diagnosis(f"wrong_{noun}", f"{message} in {listed(wrong)}.")

    def _lacks(self, names: str) -> Diagnosis:
        return Diagnosis("symbol_missing", f"This does not depend on {names}, and it must.")

    @cached_property
    def repair(self) -> Diagnosis | None:
        """One change to the answer, as it was written, that makes it right."""
        repairs = list(islice(_repairs(self.answer), _MOST_REPAIRS))
        right = self.comparer.fingerprint(self.key)
        if not repairs or right is None:
            return None
        fits = self.comparer.matches(right, self.comparer.values([tree for tree, *_ in repairs]))
        if not fits.any():
            return None
        _, name, words, piece = repairs[int(fits.argmax())]
        return Diagnosis(name, words.replace("{}", _quoted(piece)))

    def _negative(self) -> Diagnosis | None:
        if not isinstance(ask := self.compiled.ask, LikelihoodAsk):
            return None
        if not ((self.mine < 0).any() and (self.right > 0).all()):
            return None
        message = f"This can be negative, and a {ask.name} cannot."
        calls = (x for x in nodes(self.answer) if isinstance(x, Call))
        if any(FUNCTION_WORDS.get(x.function) == "logarithm" for x in calls):
            message += f" The {ask.name} itself is asked for, and not its logarithm."
        return Diagnosis("out_of_range", message)

    def _no_sum(self) -> Diagnosis | None:
        if free_indices(self.answer) and not free_indices(self.key):
            message = "This has one observation outside any sum or product. All of them must count."
            return Diagnosis("one_for_sample", message)
        return None

    def _offset(self) -> Diagnosis | None:
        up_to, unknowns = self.comparer.up_to, self.unknowns
        if up_to == "multiple":
            return None
        mine, right = self.mine, self.right
        if up_to == "constant":
            mine, right = (self.comparer.contrasts(x)[:, 1:] for x in (mine, right))
        ratio, gap = mine / right, mine - right
        if ratio.size < 2:
            return None
        if is_steady(ratio) and ratio.all():
            released = f"It is {show_exact(float(ratio.flat[0]), 4)} times the right answer."
            message = "This is off by a constant factor."
            return Diagnosis("constant_factor", message, released if not self.comparer.own else "")
        if not up_to and is_steady(gap):
            return Diagnosis("constant_term", "This is off by a constant that is added to it.")
        if not unknowns or ratio.shape[1] < 2 or is_steady(right, axis=1):
            return None
        if is_steady(ratio, axis=1) and ratio.all():
            message = f"This is off by a factor that does not depend on {unknowns}."
            return Diagnosis("constant_factor", message)
        if not up_to and is_steady(gap, axis=1):
            message = f"This is off by a term that does not depend on {unknowns}."
            return Diagnosis("constant_term", message)
        return None

    def _constants(self) -> Diagnosis | None:
        """The key's own formula, but for the numbers in it."""
        mine, right = (tidy(tree) for tree in (self.answer, self.key))
        if _skeleton(mine) != _skeleton(right) or self._has_decimals():
            return None
        return Diagnosis("wrong_constant", "This has the right form, but a number in it is wrong.")

    def _dependence(self) -> Diagnosis | None:
        answer, key = (with_definitions(x, self.symbols) for x in (self.answer, self.key))
        mine, right = free_names(answer), free_names(key)
        # A sum knows its own length, and a total ties one symbol to another.
        has_sums = any(isinstance(node, Reduction) for node in nodes(answer))
        tied = {x for s in self.symbols if s.total for x in (s.name, *free_names(s.total))}
        lengths = {x for s in self.symbols if s.length for x in free_names(s.length)}
        tied |= lengths if has_sums else set()
        missing = right - mine - self.comparer.own - (tied - set(self.comparer.unknowns))
        if needed := [x for x in sorted(missing) if self._varies(key, x)]:
            return self._lacks(listed(needed, "or"))
        is_exact = not self.comparer.up_to and not self.comparer.own
        extra = mine - right - tied - lengths if is_exact else frozenset()
        if needless := [x for x in sorted(extra) if self._varies(answer, x)]:
            message = f"This depends on {listed(needless)}, and the right answer does not."
            return Diagnosis("symbol_extra", message)
        return None

    def _varies(self, tree: Node, name: str) -> bool:
        def moved(point: FloatPoint) -> FloatPoint:
            if name in point.varied:
                return replace(point, varied={**point.varied, name: point.varied[name] * 0.97})
            return replace(point, values={**point.values, name: _shrunk(point.values[name])})

        old = self.comparer
        if name not in old.points[0].values:
            return False
        new = Comparer([*map(moved, old.points)], old.unknowns, old.up_to, old.estimates, old.own)
        before, after = (x.contrasts(x.values([tree])[0]) for x in (old, new))
        return bool((np.abs(after - before) > 1e-5 * np.abs(before).max()).any())

    def _located(self) -> Diagnosis | None:
        """The parts that the answer shares with the key are no part of the fault."""
        if self.comparer.up_to == "multiple":
            return None
        by_factors = self.comparer.up_to == "factor"
        if not by_factors and (found := self._by_parts(terms, "term")):
            return found
        match self.answer, self.key:
            case Call("/", mine), Call("/", right) if not self.comparer.up_to:
                same = self._shared(mine, right).diagonal()
                if same.sum() == 1 and not isinstance(mine[int(same.argmax())], Number):
                    good, bad = ("numerator", "denominator")[:: 1 if same[0] else -1]
                    return Diagnosis(f"wrong_{bad}", f"The {good} is right, but the {bad} is not.")
        return (
            self._by_parts(plain_factors, "factor") if self.comparer.up_to != "constant" else None
        )

    def _shared(self, mine: Sequence[Node], right: Sequence[Node]) -> Floats:
        values = self.comparer.contrasts(self.comparer.values([*mine, *right]))
        ours, theirs = values[: len(mine), None], values[None, len(mine) :]
        scale = np.abs(theirs).max(axis=(2, 3), keepdims=True)
        return np.asarray((np.abs(ours - theirs) <= CLOSE * scale).all(axis=(2, 3)))

    def _by_parts(self, split: Callable[[Node], list[Node]], noun: str) -> Diagnosis | None:
        mine, right = (self._not_droppable(split(tree)) for tree in (self.answer, self.key))
        if not mine or not right:
            return None
        wrong, unused = [], set(range(len(right)))
        for part, row in zip(mine, self._shared(mine, right), strict=True):
            if (found := next((n for n in sorted(unused) if row[n]), None)) is None:
                wrong.append(part)
            else:
                unused.remove(found)
        if len(wrong) == len(mine) or not (wrong or unused):
            return None
        if not wrong:
            message = f"What you have is right as far as it goes, but a {noun} is missing."
            lacking = listed([plain(right[n]) for n in sorted(unused)])
            return Diagnosis(f"{noun}_missing", message, f"It lacks {lacking}.")
        places = listed([_quoted(part) for part in wrong])
        message = f"The fault is in {places}, or something is missing there. The rest is right."
        return Diagnosis(f"wrong_{noun}", message) if not self._has_decimals() else None

    def _has_decimals(self) -> bool:
        """A rounded number makes a right term differ from the key's."""
        return any(isinstance(x, Number) and x.decimal for x in nodes(self.answer))

    def _not_droppable(self, parts: list[Node]) -> list[Node]:
        if not self.comparer.up_to:
            return parts
        return [x for x in parts if not free_names(x).isdisjoint(self.comparer.unknowns)]


def _factors(tree: Node) -> list[Node]:
    """With a product over the data as a product for each of its factors."""
    match tree:
        case Call("*", parts):
            return [factor for part in parts for factor in _factors(part)]
        case Call("/", (top, bottom)):
            return [*_factors(top), *(call("/", ONE, x) for x in _factors(bottom))]
        case Reduction("prod", index, body, None):
            size = call("len", Name(next(iter(indexed_vectors(body, index)), index)))
            return [
                Reduction("prod", index, x) if free_indices(x) else call("^", x, size)
                for x in _factors(body)
            ]
    return [tree]


def _skeleton(tree: Node) -> Node:
    return replace_nodes(tree, lambda node: ONE if isinstance(node, Number) else None)


def _shrunk(value: Value) -> Value:
    if isinstance(value, tuple):
        return (_shrunk(value[0]), *value[1:-1], _shrunk(_shrunk(value[-1])))[: len(value)]
    return value * fmpq(97, 100) if is_real(value) else value


def _quoted(piece: Node) -> str:
    text = plain(negate(piece) if is_negated(piece) else piece)
    return text if len(text) <= _LONGEST_QUOTED else called(piece).replace("«", "").replace("»", "")


def _repairs(tree: Node) -> Iterator[tuple[Node, str, str, Node]]:
    """Each changed copy, with the name and the words for what it mends, and the piece."""
    parts, rebuild = pieces(tree)
    if len(signed := terms(tree)) > 1:
        for n, term in enumerate(signed):
            flipped, rest = (plain_sum(spliced(signed, n, *new)) for new in ([negate(term)], []))
            yield flipped, "lost_sign", "The term {} has the wrong sign.", term
            yield rest, "term_extra", "The term {} does not belong.", term
    elif isinstance(tree, Call) and tree.function in ("*", "/"):
        for n, part in enumerate(parts):
            rest = rebuild(spliced(parts, n, ONE))
            what = "division by" if tree.function == "/" and n else "factor"
            words = f"The {what} {_quoted(part)} does not belong in {{}}."
            yield rest, "factor_extra", words, tree
    elif isinstance(tree, Call) and tree.function in _OPERATIONS and parts:
        words = f"The {_OPERATIONS[tree.function]} in {{}} does not belong."
        yield parts[0], "function_extra", words, tree
    elif isinstance(tree, Reduction) and tree.function == "sum":
        yield tree.body, "sum_extra", "Only one term of {} belongs, and not the sum.", tree
    elif isinstance(tree, Name):
        for sign in "+-":
            yield call(sign, tree, ONE), "off_by_one", "Where {} stands, it is out by one.", tree
    for n, part in enumerate(parts):
        for new, name, words, piece in _repairs(part):
            yield rebuild(spliced(parts, n, new)), name, words, piece
