"""YAML as instructors write it. Scalars stay text, and every value remembers its line."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from grader.errors import GraderError, Place, raise_all
from grader.files import MEGABYTE, read_text

SIZE_LIMIT = 5 * MEGABYTE
ALIAS_LIMIT = MEGABYTE
DEPTH_LIMIT = 20

Keys = tuple[str | int, ...]

_QUOTE_IT = "Put the whole value in single quotes."
_BACKSLASH_FIX = "Use single quotes, in which a backslash is just a backslash."
_INDENT_FIX = "Line it up with the entries beside it, or put the whole value in single quotes."
_SYNTAX_FIXES = {
    "escape": _BACKSLASH_FIX,
    "hexdecimal": _BACKSLASH_FIX,
    "mapping values": "Check the indentation. A value that holds ': ' needs single quotes.",
    "expected ','": "Close the bracket, or put a value that holds brackets in single quotes.",
    "expected ':'": "Write 'key: value', with a space after the colon.",
    "nesting depth": "Flatten it.",
    "end of stream": "Close the quotation that opens here.",
}
# In double quotes YAML takes the start of \theta, \frac or \nu for a control character.
_SWALLOWED_COMMAND = re.compile(r"(?<!\\)(?:\\\\)*(\\(?:[tbfarveLNP][a-zA-Z]+|n(?:u|eq?|abla)\b))")
_QUOTED_OR_COMMENT = re.compile(r"""'[^']*'|"[^"]*"|#.*""")
_COMMA_IN_NUMBER = re.compile(r"(?<![\w.,])[0-9]+,[0-9]+(?![\w.]|,[0-9])")


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    data: Any  # dicts, lists and strings
    lines: Mapping[Keys, int]
    quoted: frozenset[Keys]  # scalars written in quotes or as a block
    cut: frozenset[Keys]  # unquoted scalars that end at a ` #`

    def place(self, *keys: str | int) -> Place:
        """Where the value at these keys is, or else the nearest one around it."""
        while keys not in self.lines:
            keys = keys[:-1]
        return Place(self.name, self.lines[keys])

    def check(self, schema: Mapping[str, Any], error: type[GraderError] = GraderError) -> None:
        """Raise every way in which the document breaks a JSON Schema."""
        from grader.schema import schema_faults

        faults = sorted(schema_faults(self.data, schema), key=lambda f: self.place(*f[0]).line or 0)
        raise_all([error(cause, fix, self.place(*keys)) for keys, cause, fix in faults])


def read_yaml(path: Path) -> Document:
    return parse_yaml(read_text(path, SIZE_LIMIT), str(path))


def parse_yaml(text: str, name: str) -> Document:
    # Text copied from a web page is indented with no-break spaces.
    text = text.replace("\xa0", " ")
    try:
        return _Builder(text, name).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, name) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, text.find(chr(error.character))) + 1
        cause = f"This line holds the control character U+{error.character:04X}."
        raise GraderError(cause, "Delete it.", Place(name, line)) from None


def _syntax_error(error: yaml.MarkedYAMLError, text: str, name: str) -> GraderError:
    problem = error.problem or "unreadable"
    unclosed = any(words in problem for words in ("expected ','", "expected ':'", "end of stream"))
    mark = error.context_mark if unclosed else error.problem_mark
    line = mark.line if mark else 0
    if re.match(r" *\t", [*text.split("\n"), ""][line]):
        return GraderError(
            "This line is indented with a tab.", "Use spaces.", Place(name, line + 1)
        )
    fix = next((fix for words, fix in _SYNTAX_FIXES.items() if words in problem), _INDENT_FIX)
    return GraderError(f"This is not valid YAML: {problem}.", fix, Place(name, line + 1))


class _Builder:
    """Builds from events, so that aliases and nesting can be bounded."""

    def __init__(self, text: str, name: str) -> None:
        self.text = text
        self.name = name
        self.events = self.expand_aliases(yaml.parse(text, yaml.CBaseLoader))
        self.lines: dict[Keys, int] = {(): 1}
        self.quoted: set[Keys] = set()
        self.cut: set[Keys] = set()

    def document(self) -> Document:
        data: Any = {}
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                start = next(self.events)
                value = self.value(start, (), in_flow=False)
                if value and data:
                    raise self.error(event, "A second document starts here.", "Remove the '---'.")
                data = value or data
        return Document(self.name, data, self.lines, frozenset(self.quoted), frozenset(self.cut))

    def expand_aliases(self, events: Iterator[Any]) -> Iterator[Any]:
        seen: list[Any] = []
        spans: dict[str, slice] = {}
        open_nodes: list[tuple[str | None, int]] = []
        repeated = 0
        for event in events:
            first = len(seen)
            if isinstance(event, yaml.AliasEvent):
                if event.anchor not in spans:
                    raise self.error(event, "YAML reads a * here as an alias.", _QUOTE_IT)
                seen += seen[spans[event.anchor]]
                repeated += sum(10 + len(getattr(e, "value", "")) for e in seen[first:])
                if repeated > ALIAS_LIMIT:
                    cause = f"Aliases repeat more than {ALIAS_LIMIT // MEGABYTE} MB of this file."
                    raise self.error(event, cause, "Use fewer of them.")
            else:
                seen.append(event)
                if isinstance(event, yaml.NodeEvent):
                    open_nodes.append((event.anchor, first))
                if isinstance(event, yaml.ScalarEvent | yaml.CollectionEndEvent):
                    anchor, start = open_nodes.pop()
                    if anchor:
                        spans[anchor] = slice(start, len(seen))
            yield from seen[first:]

    def value(self, event: Any, keys: Keys, in_flow: bool) -> Any:
        if event.tag:
            raise self.error(event, "YAML reads a ! here as a tag.", _QUOTE_IT)
        if isinstance(event, yaml.ScalarEvent):
            if event.style:
                self.quoted.add(keys)
            elif event.end_mark and self.text.startswith(" #", event.end_mark.index):
                self.cut.add(keys)
            return self.scalar(event, in_flow)
        if len(keys) >= DEPTH_LIMIT:
            raise self.error(event, f"This is nested more than {DEPTH_LIMIT} deep.", "Flatten it.")
        if isinstance(event, yaml.SequenceStartEvent):
            return self.sequence(event, keys)
        return self.mapping(keys, bool(event.flow_style))

    def scalar(self, event: Any, in_flow: bool) -> str:
        text: str = event.value
        if event.style == '"':
            typed = self.text[event.start_mark.index : event.end_mark.index]
            if command := _SWALLOWED_COMMAND.search(typed):
                cause = f"In double quotes YAML turns {command[1]} into a control character."
                raise self.error(event, cause, _BACKSLASH_FIX)
        elif in_flow and not event.style and text.count("(") > text.count(")"):
            cause = f"'{text}' is cut short: inside {{…}} or […] a comma ends the value."
            raise self.error(event, cause, "Close its bracket, or put all of it in single quotes.")
        return text

    def sequence(self, start: Any, keys: Keys) -> list[Any]:
        items: list[Any] = []
        in_flow = bool(start.flow_style)
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            here = (*keys, len(items))
            self.lines[here] = event.start_mark.line + 1
            items.append(self.value(event, here, in_flow))
        if in_flow and all(isinstance(item, str) for item in items):
            self.refuse_commas_in_numbers(start, event)
        return items

    def refuse_commas_in_numbers(self, start: Any, end: Any) -> None:
        """In `[1,5, 2,5]` the spacing shows that some commas were meant as part of a number."""
        typed = _QUOTED_OR_COMMENT.sub("", self.text[start.end_mark.index : end.start_mark.index])
        number = _COMMA_IN_NUMBER.search(typed)
        if number and re.search(r"[,;] +[-+0-9]", typed):
            cause = f"YAML reads {number[0]} as two values."
            fix = "Write numbers with a decimal point and no commas, and ', ' between them."
            raise self.error(start, cause, fix)

    def mapping(self, keys: Keys, in_flow: bool) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            if isinstance(event, yaml.CollectionStartEvent):
                raise self.error(event, "YAML reads these brackets as its own.", _QUOTE_IT)
            key = self.scalar(event, in_flow)
            here = (*keys, key)
            if key in entries:
                cause = f"'{key}' is given twice; the first is on line {self.lines[here]}."
                raise self.error(event, cause, "Remove or rename one.")
            self.lines[here] = event.start_mark.line + 1
            entries[key] = self.value(next(self.events), here, in_flow)
        return entries

    def error(self, event: Any, cause: str, fix: str) -> GraderError:
        return GraderError(cause, fix, Place(self.name, event.start_mark.line + 1))
