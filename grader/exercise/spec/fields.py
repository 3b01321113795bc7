"""Reading the formulas, templates and symbols at places in a spec."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass, replace
from typing import Any

from grader.document.attachments import Attachment
from grader.document.markup import read_markup, spelt_out
from grader.errors import ExerciseError, Place, did_you_mean
from grader.exercise.data.formulas import placed, read_spec_formula
from grader.exercise.spec.exercise import Settings
from grader.exercise.spec.model_calls import model_calls, outside_model_calls, public_functions
from grader.exercise.spec.template import Template, read_template
from grader.files import is_true
from grader.marking.shape import Symbol
from grader.marking.symbols import read_symbol
from grader.notation.edit import call, number
from grader.notation.tree import Items, Node, Table
from grader.yamlfile import Document, Keys

_TRUTHS = {"true": 1, "yes": 1, "false": 0, "no": 0}
_PROSE = re.compile(r"[^\W\d]\w*[ ,]+[^\W\d]")


@dataclass(frozen=True, slots=True)
class Field:
    """One value of a spec, which knows its place and the names that it may use."""

    document: Document
    keys: Keys
    raw: Any
    data_names: frozenset[str] = frozenset()
    parameters: frozenset[str] = frozenset()
    load_picture: Callable[[str], Attachment] | None = None

    def __contains__(self, key: str) -> bool:
        return isinstance(self.raw, dict) and key in self.raw

    def __getitem__(self, key: str | int) -> Field:
        return replace(self, keys=(*self.keys, key), raw=self.raw[key])

    @property
    def place(self) -> Place:
        return self.document.place(*self.keys)

    def error(self, cause: str, fix: str) -> ExerciseError:
        return ExerciseError(cause, fix, self.place)

    def get(self, key: str, default: str = "") -> str:
        return str(self.raw[key]) if key in self else default

    def words(self, key: str) -> str:
        """Text that is shown as it stands, so that any LaTeX in it must become Unicode."""
        if key not in self:
            return ""
        if "{{" in self.get(key):
            fix = "Say it in words: it is the same for every student."
            raise self[key].error(f"A {key} cannot show a value with {{{{ … }}}}.", fix)
        with placed(self[key].place):
            return spelt_out(self.get(key))

    def flag(self, key: str, default: bool = False) -> bool:
        return is_true(self.get(key)) if key in self else default

    def each(self, key: str) -> list[Field]:
        """The entries of a list, which may also be absent or written as its only entry."""
        if key not in self:
            return []
        field = self[key]
        return [field[n] for n in range(len(field.raw))] if isinstance(field.raw, list) else [field]

    def named(self, key: str) -> Iterator[tuple[str, Field]]:
        """The entries of a mapping, which may be absent."""
        if key in self:
            yield from ((name, self[key][name]) for name in self.raw[key])

    def with_names(self, names: Iterable[str]) -> Field:
        """This field, with more names allowed in its formulas."""
        return replace(self, data_names=self.data_names.union(names))

    def formula(self) -> Node:
        """A formula, or a list or table of them."""
        if isinstance(self.raw, list):
            return Items(tuple(self[n].formula() for n in range(len(self.raw))))
        if isinstance(self.raw, dict):
            return Table(tuple((label, self[label].formula()) for label in self.raw))
        names = self.data_names | self.parameters
        tree = read_spec_formula(self.raw, names, self.place, (*public_functions(names), "part"))
        self._check_parameters(tree)
        return tree

    def condition(self) -> Node:
        """A formula, or one of YAML's words for true and false."""
        word = self.raw.lower() if isinstance(self.raw, str) else ""
        if word in _TRUTHS and self.raw not in self.data_names:
            return call("=", number(_TRUTHS[word]), number(1))
        return self.formula()

    def settings(self, key: str, known: Set[str]) -> Settings:
        """The formulas that a mapping such as `given` sets known names to."""
        for name, entry in self.named(key):
            if name not in known:
                fix = did_you_mean(name, known, f"Use {' or '.join(sorted(known))}.")
                raise entry.error(f"'{name}' is not a name that '{key}' can set.", fix)
        return tuple((name, entry.formula()) for name, entry in self.named(key))

    def template(self) -> Template:
        if self.keys in self.document.cut and not self.raw.endswith(tuple(".?!}")):
            cause = f"YAML takes the # after '{self.raw[-30:]}' for the start of a comment."
            raise self.error(cause, "Put the words in single quotes.")
        names = self.data_names | self.parameters
        template = read_template(
            self.raw, names, self.place, public_functions(names), self.load_picture
        )
        for tree in template.trees:
            self._check_parameters(tree)
        return template

    def symbols(self) -> tuple[Symbol, ...]:
        """What is declared under this field's `symbols`."""
        entries = dict(self.named("symbols"))
        names = {*entries, *self.parameters}
        return tuple(field.with_names(names)._symbol(name) for name, field in entries.items())

    def _symbol(self, name: str) -> Symbol:
        if isinstance(self.raw, str):
            # `N: sum(c_i)` and `N: the number of rolls` are short for one field each.
            text = re.sub(rf"^({re.escape(name)})? *= *", "", self.raw)
            is_word = text.isalpha() and text not in self.data_names
            short = "meaning" if is_word or _PROSE.search(text) else "definition"
            return replace(self, raw={short: text} if text else {})._symbol(name)
        symbol = read_symbol(name, self.raw, lambda key: self[key].formula())
        if model_calls(Items(tuple(symbol.formulas().values()))):
            raise self.error("A symbol cannot rest on an estimate.", "Use other symbols.")
        with placed(self.place):
            read_markup(symbol.meaning)
        return symbol

    def _check_parameters(self, tree: Node) -> None:
        if unknown := sorted(outside_model_calls(tree) & self.parameters - self.data_names):
            raise self.error(
                f"'{unknown[0]}' is a parameter, so it has no value here.",
                f"Write mle({unknown[0]}) for its estimate, or, to ask for a formula,"
                " add 'kind: expression'.",
            )
