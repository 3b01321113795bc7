"""Read the `model:` block of a spec."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, count
from typing import Any

from flint import fmpq

from grader.errors import ExerciseError, GraderError, Place, did_you_mean
from grader.files import is_true
from grader.inference.families.factor import Factor, LineScope
from grader.inference.families.markov import chain_factor
from grader.inference.families.table import FAMILIES, bind
from grader.inference.model.lags import Lags, source_of
from grader.inference.model.lines import from_family, from_formula
from grader.inference.model.model import MAX_EM_STEPS, Data, EmPlan, Model, compiled
from grader.inference.symbolic.algebra import ONE, add, depends, subtract, tidy
from grader.inference.text.functions import FUNCTIONS
from grader.marking.shape import Symbol
from grader.notation.defined.formulas import expanded
from grader.notation.edit import (
    call,
    free_indices,
    free_names,
    indexed_vectors,
    map_children,
    node_count,
    nodes,
    number,
    numeric,
)
from grader.notation.functions import FUNCTIONS as BUILT_INS
from grader.notation.lags import indices_in
from grader.notation.parse.reader import read_draw, read_formula
from grader.notation.print.text import plain
from grader.notation.problems import NoValueError
from grader.notation.tree import Call, Constant, Entry, Items, Name, Node, Reduction
from grader.notation.values import Value

MAX_LENGTH = 10_000
MAX_FORMULA_SIZE = 2_000

IMPLICIT_LENGTH = "N"
# Probabilities rounded for a sheet may miss 1 by this much.
_ROUNDING = fmpq(1, 1000)


def read_model(
    block: Mapping[str, Any], samples: Sequence[Data], place: Callable[..., Place]
) -> Model:
    """The model in a block that fits the schema. The samples tell vectors from scalars."""
    reader = _ModelReader(block, samples, place)
    likelihood, prior = reader.factors("likelihood"), reader.factors("prior")
    for name in reader.parameters:
        if not any(depends(Items((f.density, *f.conditions)), [name]) for f in likelihood + prior):
            cause = f"The parameter '{name}' is in neither the likelihood nor the prior."
            raise ExerciseError(cause, "Use it there, or remove it.", place("parameters", name))
    lengths = reader.name_lengths(likelihood + prior)
    parameters = tuple(
        replace(symbol, length=lengths.get(name)) for name, symbol in reader.parameters.items()
    )
    return Model(
        parameters,
        tuple(_sized(factor, lengths) for factor in likelihood),
        tuple(_sized(factor, lengths) for factor in prior),
        tuple(reader.derived.values()),
        lengths,
        reader.em_plan(),
        place(),
    )


@contextmanager
def _at(place: Place) -> Iterator[None]:
    try:
        yield
    except GraderError as error:
        raise ExerciseError(error.cause, error.fix, error.place or place) from None


class _ModelReader:
    def __init__(
        self, block: Mapping[str, Any], samples: Sequence[Data], place: Callable[..., Place]
    ) -> None:
        self.block = block
        self.place = place
        declared = block["parameters"]
        self.samples = [{k: v for k, v in data.items() if k not in declared} for data in samples]
        self.sizes = {k: len(v) for k, v in self.samples[0].items() if isinstance(v, tuple | dict)}
        self.names = {*self.samples[0], *declared, IMPLICIT_LENGTH}
        self.used: set[str] = set()
        self.derived: dict[str, Symbol] = {}
        self.parameters: dict[str, Symbol] = {}
        for name, fields in declared.items():
            self.parameters[name] = self._parameter(name, fields or {})

    def _read(
        self, text: str, reader: Callable[..., Node] = read_formula, indices: Collection[str] = ()
    ) -> Node:
        # Only in a mixture can a family stand inside a formula. Elsewhere f(1 - f) is a product.
        families = FAMILIES if "mixture" in text else FAMILIES.keys() - self.names
        tree = reader(text, {*self.names, *indices}, (*FUNCTIONS, *families), self.sizes)
        if node_count(tree) > MAX_FORMULA_SIZE:
            cause = f"This formula has more than the limit of {MAX_FORMULA_SIZE:,} parts."
            raise ExerciseError(cause, "Put long lists under 'data'.")
        for node in nodes(tree):
            if isinstance(node, Entry):
                self._check_entry(node)
        names = free_names(tree)
        if IMPLICIT_LENGTH in names - {*self.samples[0], *self.block["parameters"]}:
            self._define_implicit_length(names)
        self.used |= names
        return tree

    def _check_entry(self, entry: Entry) -> None:
        if entry.name not in self.sizes:
            fix = f"Write {entry.name} alone, or give it a length or a list."
            raise ExerciseError(f"'{entry.name}' is not a vector, so it has no entries.", fix)
        if isinstance(entry.index, int) and not 1 <= entry.index <= self.sizes[entry.name]:
            fix = f"They are counted from 1 to {self.sizes[entry.name]}."
            raise ExerciseError(f"'{entry.name}' has no entry {entry.index}.", fix)

    def _define_implicit_length(self, beside: frozenset[str]) -> None:
        vectors = [name for name in self.sizes if name in self.samples[0]]
        vectors = [name for name in vectors if name in beside] or vectors
        if len({self.sizes[name] for name in vectors}) != 1:
            cause = "No entry is named N, and there is no one length for it to stand for."
            raise ExerciseError(cause, "Write len(x), or add an entry N.")
        self._add_length(IMPLICIT_LENGTH, vectors[0])

    def _parameter(self, name: str, fields: Mapping[str, str]) -> Symbol:
        trees = {}
        for key in ("length", "min", "max", "total"):
            if key in fields:
                with _at(self.place("parameters", name, key)):
                    trees[key] = self._field(name, key, fields[key])
        if "total" in trees and "length" not in trees:
            cause = f"'{name}' has a total, so it must be a vector."
            raise ExerciseError(cause, "Give it a length.", self.place("parameters", name))
        finite = {key: tree for key, tree in trees.items() if Constant("inf") not in nodes(tree)}
        return Symbol(
            name,
            min=finite.get("min"),
            max=finite.get("max"),
            integer=is_true(fields.get("integer")),
            length=finite.get("length"),
            total=finite.get("total"),
            meaning=fields.get("meaning", ""),
        )

    def _field(self, name: str, key: str, text: str) -> Node:
        tree = tidy(self._read(str(text).replace(".inf", "inf")))
        if depends(tree, self.block["parameters"] if key in ("length", "total") else [name]):
            raise ExerciseError(f"The {key} of '{name}' cannot depend on that parameter.")
        if key == "length":
            size = compiled(tree)(self.samples[0])
            if not isinstance(size, int) or not 1 <= size <= MAX_LENGTH:
                raise ExerciseError(f"A length must be a whole number from 1 to {MAX_LENGTH:,}.")
            self.sizes[name] = size
        return tree

    def factors(self, key: str) -> tuple[Factor, ...]:
        lines = self.block.get(key, [])
        placed = (
            [(lines, self.place(key))]
            if isinstance(lines, str)
            else [(line, self.place(key, k)) for k, line in enumerate(lines)]
        )
        factors = []
        for line, place in placed:
            with _at(place):
                factors.append(replace(self._factor(line), place=place))
        return tuple(factors)

    def _factor(self, line: str) -> Factor:
        factor = self._line(line)
        for node in nodes(factor.density):
            if isinstance(node, Call) and node.function in FAMILIES.keys() - BUILT_INS.keys():
                fix = f"Write x_i ~ {node.function}(…), or x_i ~ mixture([w, 1 - w], […])."
                if node.function == "logistic":
                    fix = "The function 1/(1 + exp(-x)) is sigmoid(x)."
                raise ExerciseError(f"'{node.function}' is a family only straight after ~.", fix)
        indices = free_indices(Items((factor.density, *filter(None, [factor.observed]))))
        if len(indices) > 1:
            cause = f"This line has two free indices, {indices[0]} and {indices[1]}."
            raise ExerciseError(cause, "Use one, or give each sample a line of its own.")
        for name in (tree.name for tree in factor.whole if isinstance(tree, Name)):
            if name in self.parameters:
                self.parameters[name] = replace(self.parameters[name], integer=True)
        totals = [c for c in factor.conditions if isinstance(c, Call) and c.function == "="]
        for total in totals:
            self._require_total(total.arguments[0])
        conditions = tuple(c for c in factor.conditions if c not in totals)
        return replace(factor, index=next(iter(indices), None), conditions=conditions)

    def _line(self, line: str) -> Factor:
        scope = LineScope(self.parameters, self.sizes, self._define, self._values)
        indices = indices_in(line, self.names)
        before, tilde, after = line.partition("~")
        if not tilde:
            formula = self._read(line, indices=indices)
            lags = Lags(formula, indices, scope)
            return lags.marked(from_formula(expanded(lags.aligned(formula)), scope), formula)
        written = self._read(after, read_draw, indices)
        whole = Items((self._read(before, indices=indices), written))
        lags = Lags(whole, indices, scope)
        observed, written = map(lags.aligned, whole.items)
        law = map_children(written, expanded)
        assert isinstance(law, Call)
        is_chain = lags.order == 1 and law.function in FAMILIES and not law.keywords
        chain = chain_factor(observed, bind(law), scope) if is_chain else None
        factor = chain or from_family(expanded(observed), law, scope)
        return lags.marked(replace(factor, written=written), whole)

    def _values(self, tree: Node) -> list[Value]:
        return [compiled(tree)(data) for data in self.samples]

    def _require_total(self, probabilities: Node) -> None:
        """Probabilities must add up to 1 whatever the parameters, or they would all go to 1."""
        trial: dict[str, Value] = {}
        for position, (name, symbol) in enumerate(self.parameters.items()):
            if symbol.length is None:
                trial[name] = fmpq(1, 7 + 4 * position)
                continue
            size = self.sizes[name]
            entries = add(*(Entry(name, k + 1) for k in range(size)))
            if symbol.total is None and probabilities in (
                entries,
                Reduction("sum", "i", Entry(name, "i")),
            ):
                self.parameters[name] = symbol = replace(symbol, total=ONE)
            total = compiled(symbol.total or ONE)(self.samples[0])
            assert isinstance(total, int | fmpq)
            trial[name] = tuple(total * fmpq(2 * k + 2, size * (size + 1)) for k in range(size))
        missed = call(">", call("abs", subtract(probabilities, ONE)), Name("allowed error"))
        try:
            off = compiled(missed)({**self.samples[0], **trial, "allowed error": _ROUNDING})
        except NoValueError:
            return
        if any(off) if isinstance(off, tuple) else off:
            raise ExerciseError(
                f"The probabilities add up to {plain(probabilities)}, which is not always 1.",
                "Write the last as 1 minus the others, or use a vector parameter with a total.",
            )

    def _define(self, preferred: str, tree: Node, meaning: str) -> str:
        for name, symbol in self.derived.items():
            if symbol.definition == tree:
                return name
        spellings = chain([preferred], (f"{preferred}{k}" for k in count(2)))
        name = next(name for name in spellings if name not in self.names)
        self._add(Symbol(name, definition=tree, meaning=meaning))
        return name

    def _add(self, symbol: Symbol) -> None:
        assert symbol.definition is not None
        self.derived[symbol.name] = symbol
        self.names.add(symbol.name)
        for data in self.samples:
            data[symbol.name] = compiled(symbol.definition)(data)
        if isinstance(value := self.samples[0][symbol.name], tuple):
            self.sizes[symbol.name] = len(value)

    def _add_length(self, name: str, vector: str) -> None:
        meaning = f"the number of values in {vector}"
        self._add(Symbol(name, integer=True, definition=call("len", Name(vector)), meaning=meaning))

    def name_lengths(self, factors: Sequence[Factor]) -> dict[str, Node]:
        """One symbol for the length of each set of vectors that share an index."""
        trees = [tree for factor in factors for tree in (factor.density, *factor.conditions)]
        used = free_names(Items(tuple(trees)))
        # A vector that is looked back along comes before its parts, and so takes the name N.
        used |= {source_of(x) or "" for name, x in self.derived.items() if name in used}
        groups = [{name} for name in self.sizes if name in used]
        for linked in chain.from_iterable(map(_linked_vectors, trees)):
            joined = [group for group in groups if group & linked]
            groups[groups.index(joined[0])] = set[str]().union(*joined)
            groups = [group for group in groups if group not in joined[1:]]
        counted = {f.observed.name for f in factors if isinstance(f.observed, Name)}
        counted |= {name for name in self.derived if name.startswith("c")}
        entries = (node for node in nodes(Items(tuple(trees))) if isinstance(node, Entry))
        numbered = {entry.name for entry in entries if entry.index == self.sizes[entry.name]}
        lengths: dict[str, Node] = {}
        for group in groups:
            members = sorted(group, key=lambda name: (name in self.parameters, name))
            for other in members:
                if self.sizes[other] != self.sizes[members[0]]:
                    cause = (
                        f"'{members[0]}' has {self.sizes[members[0]]} entries and '{other}' has "
                        f"{self.sizes[other]}, but they share an index."
                    )
                    raise ExerciseError(cause, "Make them equally long.", self.place("likelihood"))
            if group & numbered:
                size = number(self.sizes[members[0]])
            else:
                size = self._length_of(members, "KVMm" if group & counted else "NMnm")
            lengths |= dict.fromkeys(members, size)
        return lengths

    def _length_of(self, members: list[str], letters: str) -> Node:
        declared = [self.parameters[name].length for name in members if name in self.parameters]
        for length in filter(None, declared):
            if isinstance(length, Name) or numeric(length) is not None:
                return length
        vector = members[0]
        if vector in self.parameters:
            return Name(self._define("K", declared[0] or ONE, f"the number of entries in {vector}"))
        measure = call("len", Name(vector))

        def is_length(name: str) -> bool:
            if name in self.derived:
                return self.derived[name].definition == measure
            same = all(data.get(name) == compiled(measure)(data) for data in self.samples)
            return same and name not in self.used

        spellings = [*letters, f"n{vector}"]
        unused = [name for name in spellings if name not in (*self.samples[0], *self.parameters)]
        name = next(chain(filter(is_length, spellings), unused), f"len{vector}")
        self._add_length(name, vector)
        return Name(name)

    def em_plan(self) -> EmPlan | None:
        if "em" not in self.block:
            return None
        start = {}
        for name, text in self.block["em"]["start"].items():
            with _at(self.place("em", "start", name)):
                if name not in self.parameters:
                    fix = did_you_mean(name, self.parameters)
                    raise ExerciseError(f"'{name}' is not a parameter of the model.", fix)
                start[name] = self._read(text if isinstance(text, str) else f"[{', '.join(text)}]")
        steps = int(self.block["em"].get("steps", 1))
        if not 1 <= steps <= MAX_EM_STEPS:
            cause = f"The number of EM steps must be from 1 to {MAX_EM_STEPS:,}."
            raise ExerciseError(cause, "", self.place("em", "steps"))
        return EmPlan(start, steps)


def _linked_vectors(tree: Node) -> Iterator[set[str]]:
    scopes = [(tree, index) for index in free_indices(tree)]
    scopes += [(node.body, node.index) for node in nodes(tree) if isinstance(node, Reduction)]
    return filter(None, (set(indexed_vectors(body, index)) for body, index in scopes))


def _sized(factor: Factor, lengths: Mapping[str, Node]) -> Factor:
    """The factor with its size, and with each length written as its symbol."""

    def by_symbol(tree: Node) -> Node:
        match tree:
            case Call("len", (Name(name),)) if name in lengths:
                return lengths[name]
            case Reduction(index=index, body=body, limits=(first, last)) if first == ONE:
                sizes = [lengths[name] for name in indexed_vectors(body, index)]
                tree = replace(tree, limits=None) if by_symbol(last) in sizes else tree
        return map_children(tree, by_symbol)

    factor = factor.changed(by_symbol)
    if factor.index is None:
        return factor
    used = Items((factor.density, *factor.conditions, *filter(None, [factor.observed])))
    return replace(factor, size=lengths[indexed_vectors(used, factor.index)[0]])
