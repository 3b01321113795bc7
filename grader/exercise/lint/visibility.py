"""Whether the sheet shows, or determines, all the data that a part needs."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
from flint import fmpq

from grader.errors import ExerciseError
from grader.exercise.compile.symbols import definitions
from grader.exercise.data.formulas import Values, evaluate_formula
from grader.exercise.parts.base import CompiledPart
from grader.exercise.prepared import Prepared
from grader.exercise.spec.model_calls import (
    method_of,
    model_calls,
    outside_model_calls,
    replace_model_calls,
    setting,
)
from grader.exercise.variant.keys import Key
from grader.inference.model.formulas import derivative
from grader.marking.values import is_real, reals
from grader.notation.edit import free_names, number, replace_nodes, substitute
from grader.notation.figures import rational, to_float
from grader.notation.tree import Items, Label, Name, Node
from grader.notation.values import Value

_NUMERAL = re.compile(r"(?<![\w.])[0-9]*\.?[0-9]+(?:e-?[0-9]+)?")
_WORDS = re.findall(
    "[a-z]+",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen twenty",
)
_NUDGE = fmpq(1, 10**20)
_ENTRIES_TRIED = 30
_FEATURES_LIMIT = 40


def numerals(text: str) -> list[str]:
    return _NUMERAL.findall(re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", text)) + _NUMERAL.findall(text)


def mentions(text: str, name: str) -> bool:
    """Whether a name is written in a text's maths."""
    return any(name in re.findall("[A-Za-z0-9]+", maths) for maths in text.split("$")[1::2])


def is_stated(value: Value, prepared: Prepared) -> bool:
    """Whether the sheet's own words give every number in a value."""
    text = " ".join(template.source for template in prepared.templates).lower()
    words = set(re.findall("[a-z]+", text))
    written = {*map(float, numerals(text)), *(n for n, w in enumerate(_WORDS) if w in words)}
    written |= {round(number / 100, 12) for number in written if "%" in text}
    return all(abs(to_float(number)) in written for number in reals(value))


def _direct_needs(tree: Node, prepared: Prepared) -> frozenset[str]:
    """The entries that a formula uses itself, or through the model."""
    estimates = prepared.estimates
    tree = estimates.closed(tree)
    names = outside_model_calls(tree)
    for call in model_calls(tree):
        model = estimates.model(setting(call, "given"))
        names |= model.data_names(method_of(call)) | free_names(call) - set(model.names)
    for symbol in reversed(prepared.exercise.model.derived if prepared.exercise.model else ()):
        # The length of a sample may be an entry of its own, and shown without the sample.
        is_entry = symbol.name in prepared.exercise.data.names
        if symbol.name in names and symbol.definition is not None and not is_entry:
            names = names - {symbol.name} | free_names(symbol.definition)
    return names


def needed_entries(
    trees: Iterable[Node], prepared: Prepared, known: Collection[str] = ()
) -> frozenset[str]:
    """Every entry that the formulas rest on, going no further back than a draw or a known entry."""
    names = frozenset[str]().union(*(_direct_needs(tree, prepared) for tree in trees))
    needed = set()
    for entry in reversed(prepared.exercise.data.entries):
        if entry.name in names and entry.name not in known:
            needed.add(entry.name)
            names |= frozenset() if entry.drawn else entry.needs
    return frozenset(needed)


class Visibility:
    """What a student can read, or calculate exactly, from the sheets of these variants."""

    def __init__(self, prepared: Prepared, keys: Sequence[Key]) -> None:
        self.prepared = prepared
        self.keys = keys
        self.formulas = [tree for template in prepared.templates for tree in template.formulas]
        self._closed = set(map(prepared.estimates.closed, self.formulas))
        entries = prepared.exercise.data.entries
        self.known = {entry.name for entry in entries if entry.tree in self.formulas}
        self.known |= prepared.shown | _counted_from_sheet(self.formulas, keys)

    def hidden(self, tree: Node, compiled: CompiledPart | None = None) -> list[str]:
        """The unseen entries that the formula needs, if some draw is among them."""
        unknown = self._unknown(tree, compiled)
        missing = [
            e for e in self.prepared.exercise.data.entries if e.name in unknown and not e.fixed
        ]
        if not any(entry.drawn for entry in missing):
            return []
        determined = _is_determined(tree, self.formulas, self.known, self.keys[0])
        return [] if determined else [entry.name for entry in missing]

    def unstated(self, tree: Node, compiled: CompiledPart) -> list[str]:
        """The fixed entries that the formula needs, which are neither shown nor in the words."""
        unknown, values = self._unknown(tree, compiled), self.keys[0].variant.values
        return [
            entry.name
            for entry in self.prepared.exercise.data.entries
            if entry.name in unknown and entry.fixed and not entry.needs
            if not is_stated(values[entry.name], self.prepared)
        ]

    def is_data(self, name: str) -> bool:
        """Whether a fixed entry is observed, unlike a die's 6 faces, which go without saying."""
        model = self.prepared.exercise.model
        observed = (factor.observed for factor in model.likelihood) if model else ()
        numbers = list(map(to_float, reals(self.keys[0].variant.values[name])))
        gaps = {round(second - first, 9) for first, second in pairwise(numbers)}
        return len(gaps) > 1 or any(tree and name in free_names(tree) for tree in observed)

    def _unknown(self, tree: Node, compiled: CompiledPart | None) -> frozenset[str]:
        known = set(self.known)
        if compiled and compiled.spec.task.has_options:
            # A plot is enough to choose by, though not to calculate with.
            known.update(*(template.plotted for template in self.prepared.templates))
        return needed_entries(
            [self._unread(self.prepared.estimates.closed(tree))], self.prepared, known
        )

    def _unread(self, tree: Node) -> Node:
        """The tree without the pieces whose values are on the sheet."""
        shown: dict[Node, Node] = {x: Label("") for x in self._closed if not isinstance(x, Name)}
        return replace_nodes(tree, shown.get)


def _counted_from_sheet(formulas: Sequence[Node], keys: Sequence[Key]) -> set[str]:
    """The hidden numbers that in every variant are a sum of lengths, totals and counts shown."""
    rows = [dict(_features(formulas, key)) for key in keys]
    columns = list(dict.fromkeys(name for row in rows for name in row))[:_FEATURES_LIMIT]
    shown = np.nan_to_num([[1.0, *(row.get(name, 0.0) for name in columns)] for row in rows])
    if len(keys) <= np.linalg.matrix_rank(shown):
        return set()
    found = set()
    for entry in keys[0].prepared.exercise.data.entries:
        values = [key.variant.values[entry.name] for key in keys]
        numbers = [to_float(x) for value in values if is_real(value) for x in reals(value)]
        if len(numbers) == len(keys) and len(set(numbers)) > 1 and _spans(shown, np.array(numbers)):
            found.add(entry.name)
    return found


def _features(formulas: Sequence[Node], key: Key) -> Iterator[tuple[str, float]]:
    for n, tree in enumerate(formulas):
        value = key.value(tree)
        yield f"{n} total", sum(map(to_float, reals(value)))
        members = value.split() if isinstance(value, str) else value
        if isinstance(members, list | tuple | dict):
            yield f"{n} length", len(members)
        if isinstance(value, tuple):
            labels = Counter(member for member in value if isinstance(member, str))
            yield from ((f"{n} count of {label}", count) for label, count in labels.items())


def _spans(columns: np.ndarray, target: np.ndarray) -> bool:
    if not (np.isfinite(columns).all() and np.isfinite(target).all()):
        return False
    scaled = columns / np.maximum(np.abs(columns).max(axis=0, initial=0), 1e-300)
    residual = target - scaled @ np.linalg.lstsq(scaled, target)[0]
    return bool(np.abs(residual).max() <= 1e-8 * np.abs(target).max())


def _is_determined(tree: Node, formulas: Sequence[Node], known: Collection[str], key: Key) -> bool:
    """Whether no change in the hidden numbers moves the formula but nothing on the sheet."""
    estimates, values = key.prepared.estimates, key.variant.values
    rules = definitions(key.prepared.exercise)
    free = [name for name in values if name not in known and name not in rules]
    sizes = _sizes(free, key)
    try:
        wanted = replace_model_calls(estimates.closed(tree), lambda call: _scores(call, key))
        seen = map(estimates.closed, formulas)
        trees = (wanted, Items(tuple(formula for formula in seen if not model_calls(formula))))
        here = _outputs(trees, values, key)
        nudged = _nudged(values, [name for name in free if name not in sizes])
        moved = [_outputs(trees, there, key) for there in nudged]
        longer = [_outputs(trees, there, key) for there in _lengthened(values, sizes)]
    except ExerciseError:
        return False
    if not moved or any(list(map(len, there)) != list(map(len, here)) for there in moved):
        return False
    if any(shown == here[1] and target != here[0] for target, shown in longer):
        return False
    targets, columns = (np.array([_slopes(here[n], there[n]) for there in moved]) for n in (0, 1))
    return bool(targets.any()) and all(_spans(columns, target) for target in targets.T)


def _slopes(here: Sequence[fmpq], there: Sequence[fmpq]) -> list[float]:
    return [to_float((after - before) / _NUDGE) for before, after in zip(here, there, strict=True)]


def _sizes(hidden: Sequence[str], key: Key) -> dict[str, list[str]]:
    """Each hidden entry that is the length of hidden lists, with those lists."""
    samples = key.prepared.exercise.samples

    def lists(size: str) -> list[str]:
        return [
            name
            for name in hidden
            if all(isinstance(v := data[name], tuple) and len(v) == data[size] for data in samples)
        ]

    return {size: found for size in hidden if (found := lists(size))}


def _lengthened(values: Values, sizes: Mapping[str, list[str]]) -> Iterator[Values]:
    """The data with a 0 added, which keeps totals, and with all twice over, which keeps means."""
    for size, names in sizes.items():
        lists = {name: value for name in names if isinstance(value := values[name], tuple)}
        for twice in (False, True):
            longer = {name: value + (value if twice else (0,)) for name, value in lists.items()}
            yield {**values, **longer, size: len(longer[names[0]])}


def _scores(call: Node, key: Key) -> Node:
    """What an estimate with no formula rests on: the slopes of the log-likelihood, anywhere."""
    (call,) = model_calls(call)
    model = key.prepared.estimates.model(setting(call, "given"))
    slopes = Items(tuple(derivative(model, method_of(call), Name(name)) for name in model.names))
    return substitute(slopes, dict.fromkeys(model.names, number(fmpq(37, 100))))


def _nudged(values: Values, names: Sequence[str]) -> Iterator[Values]:
    for name in names:
        value = values[name]
        entries: tuple[Value, ...] = value if isinstance(value, tuple) else (value,)
        for n, entry in enumerate(entries[:_ENTRIES_TRIED]):
            if not isinstance(entry, str | tuple | dict):
                changed = (*entries[:n], entry + _NUDGE, *entries[n + 1 :])
                yield {**values, name: changed if isinstance(value, tuple) else changed[0]}


def _outputs(trees: Sequence[Node], data: Values, key: Key) -> list[list[fmpq]]:
    exercise = key.prepared.exercise
    values = dict(data)
    for name, formula in definitions(exercise).items():
        values[name] = evaluate_formula(formula, values, exercise.text_place)
    if exercise.model is not None:
        values.update(exercise.model.values(values))
    return [
        list(map(rational, reals(evaluate_formula(t, values, exercise.text_place)))) for t in trees
    ]
