"""Whether the sheet shows enough to work a part out."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from grader.exercise.compile.plans import ChoicePlan, Plan
from grader.exercise.compile.prepared import Prepared
from grader.exercise.compile.references import reals
from grader.exercise.lint.determined import counted_from_sheet, is_determined
from grader.exercise.spec.quantities import method_of, model_calls, outside_model_calls, setting
from grader.exercise.variant.keys import Key
from grader.notation.edit import free_names, map_children
from grader.notation.figures import to_float
from grader.notation.tree import Label, Name, Node
from grader.notation.values import Value

_NUMERAL = re.compile(r"(?<![\w.])[0-9]*\.?[0-9]+(?:e-?[0-9]+)?")
_WORDS = re.findall(
    "[a-z]+",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen twenty",
)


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


def direct_needs(tree: Node, prepared: Prepared) -> frozenset[str]:
    """The entries that a formula uses itself, or through the model."""
    estimates = prepared.estimates
    tree = estimates.closed(tree)
    names = outside_model_calls(tree)
    for call in model_calls(tree):
        model = estimates.model(setting(call, "given"))
        names |= model.data_names(method_of(call)) | free_names(call) - set(model.names)
    for symbol in reversed(prepared.exercise.model.derived if prepared.exercise.model else ()):
        if symbol.name in names and symbol.definition is not None:
            names = names - {symbol.name} | free_names(symbol.definition)
    return names


def needed_entries(
    trees: Iterable[Node], prepared: Prepared, known: Collection[str] = ()
) -> frozenset[str]:
    """Every entry that the formulas rest on, going no further back than a draw or a known entry."""
    names = frozenset[str]().union(*(direct_needs(tree, prepared) for tree in trees))
    needed = set()
    for entry in reversed(prepared.exercise.data.entries):
        if entry.name in names and entry.name not in known:
            needed.add(entry.name)
            names |= frozenset() if entry.drawn else entry.needs
    return frozenset(needed)


class Visibility:
    """What a student can read, or work out exactly, from the sheets of these variants."""

    def __init__(self, prepared: Prepared, keys: Sequence[Key]) -> None:
        self.prepared = prepared
        self.keys = keys
        self.formulas = [tree for template in prepared.templates for tree in template.formulas]
        self._closed = set(map(prepared.estimates.closed, self.formulas))
        entries = prepared.exercise.data.entries
        self.known = {entry.name for entry in entries if entry.tree in self.formulas}
        self.known |= prepared.shown | counted_from_sheet(self.formulas, keys)

    def hidden(self, tree: Node, plan: Plan | None = None) -> list[str]:
        """The unseen entries that the formula needs, if some draw is among them."""
        unknown = self._unknown(tree, plan)
        missing = [
            e for e in self.prepared.exercise.data.entries if e.name in unknown and not e.fixed
        ]
        if not any(entry.drawn for entry in missing):
            return []
        determined = is_determined(tree, self.formulas, self.known, self.keys[0])
        return [] if determined else [entry.name for entry in missing]

    def unstated(self, tree: Node, plan: Plan) -> list[str]:
        """The fixed entries that the formula needs, which are neither shown nor in the words."""
        unknown, values = self._unknown(tree, plan), self.keys[0].variant.values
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
        steps = {round(second - first, 9) for first, second in pairwise(numbers)}
        return len(steps) > 1 or any(tree and name in free_names(tree) for tree in observed)

    def _unknown(self, tree: Node, plan: Plan | None) -> frozenset[str]:
        known = set(self.known)
        if isinstance(plan, ChoicePlan):
            # A plot is enough to choose by, though not to calculate with.
            known.update(*(template.plotted for template in self.prepared.templates))
        return needed_entries(
            [self._unread(self.prepared.estimates.closed(tree))], self.prepared, known
        )

    def _unread(self, tree: Node) -> Node:
        """The tree without the pieces whose values are on the sheet."""
        shown = tree in self._closed and not isinstance(tree, Name)
        return Label("") if shown else map_children(tree, self._unread)
