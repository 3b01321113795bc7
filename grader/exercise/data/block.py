"""An exercise's `data:` block, and the values that it gives each student."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path, PureWindowsPath
from typing import Any

from flint import fmpq

from grader.document.display import as_decimals, as_shown
from grader.errors import ExerciseError, GraderError, Place, raise_all
from grader.exercise.data.chains import Chain
from grader.exercise.data.distributions import WAYS_TO_DRAW, Draw
from grader.exercise.data.formulas import (
    LENGTH,
    OPERATION_LIMIT,
    Functions,
    SpecFormula,
    Values,
    charge,
    check_calls,
    placed,
    read_spec_formula,
)
from grader.exercise.data.sources import source_functions, tidy_text
from grader.exercise.data.streams import generator
from grader.inference.text.functions import FUNCTIONS
from grader.notation.budget import OverBudgetError, operation_budget
from grader.notation.edit import free_names, nodes, number
from grader.notation.lags import indices_in
from grader.notation.parse.reader import read_draw
from grader.notation.tree import Call, Items, Label, Node, Table
from grader.notation.values import Value
from grader.yamlfile import Document, Keys

ENTRY_LIMIT = 200

_DECIMAL = re.compile(r"[+-]?([0-9]{1,40}\.?[0-9]{0,40}|\.[0-9]{1,40})([eE][+-]?[0-9]{1,3})?")
_OPERATOR = re.compile(r'[(\[*^+/="]|\s-\s|^[-~]|_[ijk]\b')
_SIGN = re.compile(r"[A-Za-z]*[-+*?]+")  # "+" and "A+" can be no formula
_CURLY_QUOTED = re.compile("“[^“”]*”|‘[^‘]*’")
_WORD = re.compile(r"[^\W\d]\w*")
_CONSTANTS = ("pi", "e", "inf")
_MARKS = re.compile(r"</?s>|<UNK>")


@dataclass(frozen=True, slots=True)
class DataEntry:
    name: str
    tree: Node
    place: Place
    needs: frozenset[str]  # the earlier entries that it uses
    rule: SpecFormula | Draw | Chain
    fixed: bool  # the same for every student
    in_file: bool = False  # it is handed out in a data file, and so in decimals

    @property
    def drawn(self) -> bool:
        return not isinstance(self.rule, SpecFormula)


@dataclass(frozen=True, slots=True)
class DataBlock:
    entries: tuple[DataEntry, ...]
    files: tuple[str, ...]  # relative to the exercise's folder
    # The fixed entries, evaluated once for each choice of which of them are shown.
    fixed_values: dict[frozenset[str], dict[str, Value]]

    @property
    def names(self) -> tuple[str, ...]:
        """What a formula may use. With no entry of its own, N is a length."""
        return tuple(dict.fromkeys([*(entry.name for entry in self.entries), LENGTH]))


def read_data(document: Document, folder: Path) -> DataBlock:
    written: Mapping[str, Any] = document.data.get("data") or {}
    if len(written) > ENTRY_LIMIT:
        cause = f"There are {len(written)} entries; the limit is {ENTRY_LIMIT}."
        raise ExerciseError(cause, "Keep related values in one list.", document.place("data"))
    reader = _DataReader(document, tuple(written), source_functions(folder))
    entries: dict[str, DataEntry] = {}
    errors: list[GraderError] = []
    with operation_budget(OPERATION_LIMIT):
        for name, entry in written.items():
            try:
                entries[name] = reader.entry(name, entry, entries)
            except OverBudgetError:
                raise
            except GraderError as error:
                errors.append(error)
    raise_all(errors)
    block = DataBlock(tuple(entries.values()), tuple(dict.fromkeys(reader.files)), {})
    _fixed_values(block, ())
    return block


class _DataReader:
    def __init__(self, document: Document, names: tuple[str, ...], sources: Functions) -> None:
        self.document = document
        self.names = names
        self.allowed = (*names, LENGTH)
        self.sources = sources
        self.files: list[str] = []
        lists = ([x] if isinstance(x, str) else x for x in document.data.get("files", {}).values())
        self.in_files = {name for columns in lists for name in columns}

    def entry(self, name: str, written: Any, earlier: Mapping[str, DataEntry]) -> DataEntry:
        place = self.document.place("data", name)
        with placed(place):
            if isinstance(written, str) and written.lstrip().startswith("~"):
                text = written.lstrip().removeprefix("~").strip()
                if text.partition("(")[0].strip() == "mixture":
                    fix = "Draw z: ~ bernoulli(0.6, size=50), and then x: ~ normal(2 + 3*z_i, 1)."
                    raise ExerciseError("A mixture is drawn in two steps, the groups first.", fix)
                indices = indices_in(text, self.allowed)
                call = read_draw(text, (*self.allowed, *indices), (*FUNCTIONS, *self.sources))
                tree: Node = call
                rule: SpecFormula | Draw | Chain
                if indices and name in free_names(call):
                    rule = Chain(name, call, indices, place, self.sources)
                else:
                    rule = Draw(call, place, self.sources)
            else:
                tree = self.tree(written, ("data", name))
                rule = SpecFormula(tree, place, self.sources)
            check_calls(tree, {**FUNCTIONS, **self.sources})
            self.note_files(tree)
            used = free_names(tree) - ({name, *indices} if isinstance(rule, Chain) else set())
            needs = used.intersection(self.names)
            if later := sorted(needs.intersection(self.names[self.names.index(name) :])):
                fix = "Entries are evaluated in order: move it up, or use another name."
                raise ExerciseError(f"'{later[0]}' has no value yet.", fix)
        # N may stand for the length of any earlier list.
        inputs = earlier.keys() if used - needs else needs & earlier.keys()
        fixed = isinstance(rule, SpecFormula) and all(earlier[other].fixed for other in inputs)
        return DataEntry(name, tree, place, needs, rule, fixed, name in self.in_files)

    def note_files(self, tree: Node) -> None:
        """Read each file now, so that its faults are found before anything is drawn."""
        for call in nodes(tree):
            if isinstance(call, Call) and call.function in self.sources:
                texts = [part.text for part in call.arguments if isinstance(part, Label)]
                if call.keywords or len(texts) < len(call.arguments):
                    fix = 'Write them out, as in column("fish.csv", "length").'
                    raise ExerciseError("A file and its columns are named in quotes.", fix)
                self.sources[call.function](*texts)
                self.files.append(PureWindowsPath(texts[0]).as_posix())

    def tree(self, written: Any, keys: Keys) -> Node:
        if isinstance(written, dict):
            rows = ((label, self.tree(item, (*keys, label))) for label, item in written.items())
            return Table(tuple(rows))
        if isinstance(written, list):
            return self.items(written, keys)
        place = self.document.place(*keys)
        if _DECIMAL.fullmatch(written):
            # The grammar would read it too, but slowly for a list of many thousands.
            return number(fmpq(*Decimal(written).as_integer_ratio()))
        if self.is_prose(written) and (keys in self.document.quoted or self.is_sentence(written)):
            return _label(written)
        if not written.strip():
            raise ExerciseError("This has no value.", "Give it one, or delete it.", place)
        try:
            return read_spec_formula(written, self.allowed, place, self.sources)
        except ExerciseError as error:
            raise ExerciseError(error.cause, _fix_for(written) or error.fix, place) from None

    def is_prose(self, text: str) -> bool:
        """Whether it could be a label, as `T` and `well-known` could, but not `1-p`."""
        if _SIGN.fullmatch(text):
            return True
        if _DECIMAL.fullmatch(text) or _OPERATOR.search(_MARKS.sub("", text)):
            return False
        words = _WORD.findall(text)
        arithmetic = "-" in text or text[:1].isdigit()
        return bool(words) and not (arithmetic and all(word in self.allowed for word in words))

    def is_sentence(self, text: str) -> bool:
        parts = text.split()
        return len(parts) > 2 and all(part not in self.allowed for part in parts)

    def items(self, written: list[Any], keys: Keys) -> Items:
        """In a list, a word that names no entry is a label, and then so are the rest."""
        prose = [item for item in written if isinstance(item, str) and self.is_prose(item)]
        strange = [item for item in prose if item not in self.allowed]
        quoted = all((*keys, at) in self.document.quoted for at in range(len(written)))
        are_labels = bool(strange) and (quoted or 2 * len(prose) > len(written))
        if not are_labels and (stray := [item for item in strange if item not in _CONSTANTS]):
            place = self.document.place(*keys, written.index(stray[0]))
            fix = "Mend it, or if these are all labels, put each in quotes."
            raise ExerciseError(f"'{stray[0]}' is neither a number nor an entry.", fix, place)
        return Items(
            tuple(
                _label(item)
                if are_labels and isinstance(item, str)
                else self.tree(item, (*keys, at))
                for at, item in enumerate(written)
            )
        )


def _fix_for(unreadable: str) -> str:
    if unreadable.partition("(")[0].strip() in WAYS_TO_DRAW:
        return "To draw it, put '~' in front."
    if "," in unreadable and "(" not in unreadable and "[" not in unreadable:
        return "A list goes in square brackets, and a number has a decimal point."
    return ""


def _label(text: str) -> Label:
    # YAML takes a word processor's quotation marks for part of the text.
    return Label(tidy_text(text[1:-1] if _CURLY_QUOTED.fullmatch(text) else text))


def draw_data(
    block: DataBlock, stream: tuple[str, ...], shown: Collection[str]
) -> dict[str, Value]:
    """Every entry's value. Those in `shown` are exactly what the sheet will say."""
    return _evaluate_entries(block.entries, _fixed_values(block, shown), shown, stream)


def draw_defined(
    block: DataBlock, stream: tuple[str, ...], shown: Collection[str]
) -> dict[str, Value]:
    """The entries that have a value, of a draw in which some have none."""
    values: dict[str, Value] = {}
    for entry in block.entries:
        with suppress(ExerciseError):
            before = (x for x in block.entries if x.name in values or x is entry)
            values = _evaluate_entries(before, values, shown, stream)
    return values


def restore_data(block: DataBlock, stored: Values, shown: Collection[str]) -> dict[str, Value]:
    """Every entry's value. Stored ones stand as they are, and the others follow from them."""
    fixed = _fixed_values(block, shown)
    unchanged = all(stored[name] == fixed[name] for name in stored.keys() & fixed.keys())
    return _evaluate_entries(block.entries, {**fixed, **stored} if unchanged else stored, shown)


def _fixed_values(block: DataBlock, shown: Collection[str]) -> dict[str, Value]:
    fixed = [entry for entry in block.entries if entry.fixed]
    rounded = frozenset([entry.name for entry in fixed if entry.name in shown])
    if rounded not in block.fixed_values:
        block.fixed_values[rounded] = _evaluate_entries(fixed, {}, rounded)
    return block.fixed_values[rounded]


def _evaluate_entries(
    entries: Iterable[DataEntry],
    known: Values,
    shown: Collection[str],
    stream: tuple[str, ...] | None = None,
) -> dict[str, Value]:
    values: dict[str, Value] = {}
    with operation_budget(OPERATION_LIMIT):
        for entry in entries:
            name = entry.name
            if name in known:
                values[name] = known[name]
                continue
            with placed(entry.place):
                if isinstance(entry.rule, SpecFormula):
                    value = entry.rule(values)
                elif stream is None:
                    cause = f"'{name}' was not drawn when this exercise was issued."
                    raise ExerciseError(cause, "Undo that edit, or issue a new set.")
                else:
                    value = entry.rule(values, generator((*stream, name)))
                charge(value)
            if entry.in_file:
                value = as_decimals(value)
            elif name in shown or entry.drawn:
                value = as_shown(value)
            values[name] = value
    return values
