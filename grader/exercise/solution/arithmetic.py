"""A formula worked out in writing: in symbols, with the numbers put in, and the result."""

import re
from collections.abc import Collection, Iterator

from flint import fmpq

from grader.document.display import show
from grader.document.passage import Maths, Passage, joined, listed, slot
from grader.exercise.asks.prompts import with_hats
from grader.exercise.solution.definitions import ValueOf, definition
from grader.exercise.spec.model_calls import is_estimate, is_model_call, method_of
from grader.inference.text.functions import FUNCTIONS
from grader.marking.values import is_real
from grader.notation.edit import (
    call,
    free_entries,
    free_indices,
    free_names,
    map_children,
    node_count,
    numeric,
    replace_nodes,
    substitute,
)
from grader.notation.figures import read_number, show_exact
from grader.notation.functions import MATRIX_FUNCTIONS
from grader.notation.parse.reader import read_formula
from grader.notation.print.latex import latex, latex_hat, latex_with
from grader.notation.tree import Call, Entry, Items, Name, Node, Reduction
from grader.notation.values import Value

_LONGEST_LIST = 30
_LONGEST_PUT_IN = 8  # entries of a list that stands in a formula
_LONGEST_FORMULA = 120  # nodes
_TERMS_SHOWN = 4
_EXACT_LENGTH = 12  # characters of a number that is shown whole
# These take a whole list, so they are shown by their value and not with the list put in.
_OF_LISTS = {"at", "len", "var", "sd", "cov", "cor", "quantile", "sort", *MATRIX_FUNCTIONS}
# So are the numbers that a student looks up in a table.
_LOOKED_UP = {"qnorm", "qt", "qchisq", "qf"}
_BY_VALUE = {*_OF_LISTS, *_LOOKED_UP, *FUNCTIONS}
_DECIMAL = re.compile(r"(-?)([0-9]+(?:\.[0-9]+)?)")
_GAP = Name("the terms between")


def _read(text: str) -> Node:
    """A solution holds dozens of plain decimals, which have no need of the parser."""
    if not (plain := _DECIMAL.fullmatch(text)):
        return read_formula(text)
    sign, size = plain.groups()
    tree = read_number(size)
    return call("neg", tree) if sign else tree


def _numeral(value: Value) -> tuple[str, bool]:
    """A number as it is shown, and whether that is exact."""
    assert is_real(value)
    if isinstance(value, int | fmpq):
        text = show(int(value) if isinstance(value, bool) else value)
        if len(text) <= _EXACT_LENGTH and "/" not in text and numeric(_read(text)) == value:
            return text, True
    text = show_exact(value)
    return text, "inf" in text


def _is_short_list(value: Value) -> bool:
    return (
        isinstance(value, tuple) and 0 < len(value) <= _LONGEST_PUT_IN and all(map(is_real, value))
    )


def _shown(value: Value) -> tuple[str, bool]:
    if not isinstance(value, tuple):
        return _numeral(value)
    texts, exact = zip(*map(_shown, value[:_LONGEST_LIST]), strict=True) if value else ((), ())
    return f"[{', '.join([*texts, *['…'] * (len(value) > _LONGEST_LIST)])}]", all(exact)


def _relation(is_exact: bool) -> str:
    return "=" if is_exact else r"\approx"


def result_line(left: str, value: Value) -> Passage:
    text, is_exact = _shown(value)
    if isinstance(value, tuple) and not _is_short_list(value):
        return Passage(f"${left} {_relation(is_exact)}$ {slot(0)}", (text,))
    return Passage(f"$${left} {_relation(is_exact)} {slot(0)}$$", (text,))


class Calculation:
    """Made once for a formula, and then filled with each student's numbers."""

    def __init__(self, formula: Node, estimated: Collection[str] = ()) -> None:
        """The names in `estimated` are parameters that stand for their estimates."""
        self._estimated = estimated
        self._names: dict[Node, Name] = {}
        self._outline = self._outlined(formula)
        self._in_symbols = self._latex(formula) if node_count(formula) <= _LONGEST_FORMULA else ""
        self._statistics = {
            tree: self._latex(tree)
            for tree in self._names
            if isinstance(tree, Reduction | Call) and not _is_plain(tree)
        }

    def _outlined(self, tree: Node) -> Node:
        """With a name for each quantity that is shown as one number."""
        if isinstance(tree, Entry) and free_indices(tree):
            tree = Name(tree.name)
        if isinstance(tree, Reduction) and tree.function == "mean" and free_entries(tree.body):
            vector = Name(free_entries(tree.body)[0].name)
            total = Reduction("sum", tree.index, tree.body)
            return call("/", self._outlined(total), self._outlined(call("len", vector)))
        is_whole = isinstance(tree, Name | Entry | Reduction) or (
            isinstance(tree, Call) and (tree.function in _BY_VALUE or is_model_call(tree))
        )
        if is_whole:
            return self._names.setdefault(tree, Name(f"the quantity {len(self._names)}"))
        return map_children(tree, self._outlined)

    def _latex(self, tree: Node) -> str:
        return latex_with(tree, self._symbol)

    def _symbol(self, node: Node) -> str | None:
        match node:
            case Name(name) | Entry(name) if name in self._estimated:
                return latex_hat(node)
            case Call("at", (Name(name), position)) if (
                (k := numeric(position)) and k.q == 1 and k > 0
            ):
                return latex(Entry(name, int(k.p)))
            case Call(_, (of,)) if is_estimate(node) and isinstance(of, Name | Entry):
                return with_hats(of, [of.name], method_of(node))
            case Call(function, arguments, keywords) if (
                is_model_call(node) or function in FUNCTIONS
            ):
                named = [f"{_words(key)} = {self._latex(x)}" for key, x in keywords]
                given = [*map(self._latex, arguments), *([] if is_model_call(node) else named)]
                return _words(function) + f"({', '.join(given)})" * bool(given)
        return None

    def statistics(
        self, value_of: ValueOf, said: set[Node], by_terms: bool = False
    ) -> Iterator[Passage]:
        """The sums and the like that the formula needs, but for those in `said`, which grows."""
        found: list[Passage] = []
        for tree, tex in self._statistics.items():
            if tree in said or free_indices(tree) or not is_real(value := value_of(tree)):
                continue
            said.add(tree)
            yield from definition(tree, value_of)
            if by_terms and (written := _terms(tree, value_of)):
                yield _chain([tex], *written, value)
            else:
                text, is_exact = _numeral(value)
                found.append(Passage(f"${tex} {_relation(is_exact)} {slot(0)}$", (text,)))
        if found:
            each = joined(found, "\n")
            yield Passage(f"Here {listed(each.source.splitlines())}.", each.values)

    def line(self, left: str, value_of: ValueOf, value: Value, in_symbols: bool = True) -> Passage:
        """`left = formula = numbers = value`, with ≈ from where something was rounded."""
        start = list(dict.fromkeys(filter(None, [left, self._in_symbols * in_symbols])))
        numbers, is_exact = self._filled(value_of)
        if isinstance(value, tuple) and not _is_short_list(value):
            return result_line(" = ".join(start), value)
        return _chain(start, numbers, is_exact, value)

    def numbers(self, value_of: ValueOf, value: Value) -> Passage | None:
        """`numbers = value`, if there is any arithmetic to show."""
        numbers, is_exact = self._filled(value_of)
        return _chain([], numbers, is_exact, value) if numbers else None

    def _filled(self, value_of: ValueOf) -> tuple[Maths | None, bool]:
        """None if that would show no arithmetic, or if a quantity is not a few numbers."""
        if isinstance(self._outline, Name) or not self._names:
            return None, True
        numerals: dict[str, Node] = {}
        exact: list[bool] = []
        for tree, name in self._names.items():
            value = value_of(tree)
            if not (is_real(value) or _is_short_list(value)):
                return None, True
            shown = [_numeral(x) for x in (value if isinstance(value, tuple) else [value])]
            trees = tuple(_read(text) for text, _ in shown)
            numerals[name.name] = Items(trees) if isinstance(value, tuple) else trees[0]
            exact += (is_exact for _, is_exact in shown)
        return Maths(substitute(self._outline, numerals)), all(exact)


def _words(name: str) -> str:
    return rf"\text{{{name.replace('_', ' ')}}}"


def _is_plain(tree: Node) -> bool:
    """Whether its value needs no line of its own: it is on the sheet, or in another section."""
    return is_estimate(tree) or (isinstance(tree, Call) and tree.function in ("at", "len"))


def _chain(start: list[str], numbers: Maths | None, is_exact: bool, value: Value) -> Passage:
    result, is_whole = _shown(value)
    source, values = " = ".join(start), list[Maths | str]()
    if numbers and numbers.tex not in (*start, result):
        source += f" {_relation(is_exact) * bool(source)} {slot(0)}"
        values.append(numbers)
    last = _relation(is_exact and is_whole) * bool(source)
    return Passage(f"$${source} {last} {slot(len(values))}$$", (*values, result))


def _terms(tree: Node, value_of: ValueOf) -> tuple[Maths, bool] | None:
    """A sum or a product written out: its first terms and its last."""
    if not isinstance(tree, Reduction) or tree.function not in ("sum", "prod") or tree.limits:
        return None
    exact: list[bool] = []
    vectors = {entry: value_of(Name(entry.name)) for entry in free_entries(tree.body)}
    lists = {x: v for x, v in vectors.items() if isinstance(v, tuple) and v and is_real(v[0])}
    if not lists or len(lists) < len(vectors) or tree.index in free_names(tree.body):
        return None

    def term(k: int) -> Node:
        def numeral(node: Node) -> Node | None:
            if isinstance(node, Entry) and node in lists:
                value = lists[node][k]
            elif free_indices(node) or not free_names(node) or not is_real(value := value_of(node)):
                return None
            text, is_exact = _numeral(value)
            exact.append(is_exact)
            return _read(text)

        return replace_nodes(tree.body, numeral)

    size = min(map(len, lists.values()))
    shown = (
        [*map(term, range(size))] if size <= _TERMS_SHOWN else [term(0), term(1), _GAP, term(-1)]
    )
    whole = call("+" if tree.function == "sum" else "*", *shown) if size > 1 else shown[0]
    return Maths(whole, lambda node: r"\cdots" if node == _GAP else None), all(exact)
