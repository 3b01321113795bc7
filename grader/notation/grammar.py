"""Compile grammar.lark to LALR tables with Lark, and run them.

The tables ship as grammar.json, because importing Lark would take a third of the time that
`grader check` has to start. A test keeps the two files in step.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from grader.notation.tree import Node

# Its terminal, its value, and its offset in the text.
Token: TypeAlias = tuple[str, Any, int]
# A state to shift to; or a rule's name, its length, and its alias unless it passes a value on.
Action: TypeAlias = int | tuple[str, int, str | None]
_Row: TypeAlias = dict[str, Any]

END = "$END"
TABLES = Path(__file__).with_name("grammar.json")


class UnexpectedTokenError(Exception):
    """The token at this position in the list cannot follow those before it."""

    def __init__(self, position: int) -> None:
        self.position = position


def compile_tables() -> list[dict[str, Action]]:
    """Each state's action for each symbol. State 0 is the start."""
    from lark import Lark
    from lark.common import ParserConf
    from lark.parsers.lalr_analysis import LALR_Analyzer, Shift

    source = TABLES.with_suffix(".lark").read_text(encoding="utf-8")
    rules = Lark(source, parser="lalr", lexer="basic").rules
    # Strict, because Lark would otherwise settle a conflict silently.
    analyzer: Any = LALR_Analyzer(ParserConf(rules, {}, ["start"]), strict=True)
    analyzer.compute_lalr()
    table = analyzer.parse_table
    # Lark numbers states by hash order, so number them again as they are reached.
    order = [table.start_states["start"]]
    rows: list[dict[str, Action]] = []
    for state in order:
        rows.append({})
        for symbol, (action, target) in sorted(table.states[state].items()):
            if action is Shift:
                order += [target] if target not in order else []
                rows[-1][str(symbol)] = order.index(target)
            else:
                alias = target.alias and str(target.alias)
                rows[-1][str(symbol)] = (str(target.origin.name), len(target.expansion), alias)
    return rows


class _Landing(dict[str, _Row]):
    """The row reached once a rule is complete, by the next terminal.

    Rules that only pass a value on are skipped, and they are most of a parse.
    """

    def __init__(self, below: _Row, row: _Row) -> None:
        self.below = below
        self.row = row

    def __missing__(self, terminal: str) -> _Row:
        step = self.row.get(terminal)
        passes = isinstance(step, tuple) and step[2] is None and step[0] != "start"
        self[terminal] = self.below[step[0]][terminal] if step and passes else self.row
        return self[terminal]


@cache
def _start(builder: type) -> _Row:
    """The first row. A shift holds its row, and a rule the builder's method."""
    stored = json.loads(TABLES.read_text(encoding="utf-8"))
    rows: list[_Row] = [{} for _ in stored]
    for row, actions in zip(rows, stored, strict=True):
        for symbol, action in actions.items():
            if isinstance(action, int):
                row[symbol] = rows[action] if symbol.isupper() else _Landing(row, rows[action])
            else:
                rule, length, alias = action
                row[symbol] = (rule, length, alias and getattr(builder, alias))
    return rows[0]


def parse(tokens: Sequence[Token], builder: object) -> Node:
    """Run the tables over tokens that end with END, calling the builder's method for each rule."""
    methods: type = type(builder)
    row = _start(methods)
    rows = [row]
    values: list[Any] = []
    for token in tokens:
        terminal = token[0]
        step = row.get(terminal)
        while type(step) is tuple:
            rule, length, method = step
            if length > 1:
                values[-length:] = [method(builder, *values[-length:])]
                del rows[1 - length :]
            elif method:
                values[-1] = method(builder, values[-1])
            elif rule == "start":
                tree: Node = values[0]
                return tree
            row = rows[-1] = rows[-2][rule][terminal]
            step = row.get(terminal)
        if step is None:
            break
        row = step
        rows.append(row)
        values.append(token[1] if terminal == "VALUE" else token)
    raise UnexpectedTokenError(next(n for n, other in enumerate(tokens) if other is token))


if __name__ == "__main__":
    lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in compile_tables())
    TABLES.write_text(f"[\n{lines}\n]\n", encoding="utf-8")
