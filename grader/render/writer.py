"""The one walk over a passage. Each output format says only how its pieces are spelt."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from grader.exercise.markup import (
    Block,
    Blocks,
    Formula,
    Grid,
    Inline,
    Inlines,
    Link,
    Listing,
    Paragraph,
    Quotation,
    Style,
    Styled,
    Verbatim,
    read_markup,
)
from grader.exercise.passage import DataTable, Maths, Passage, Plot, Shown
from grader.render.maths import NUMERAL, printable, tree_formula

Values = Sequence[Shown]
FOLD_ABOVE = 10  # rows; a longer table is set in several runs side by side


@dataclass(frozen=True, slots=True)
class Table:
    """A table whose cells are already written in the output's format."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str
    numeric: Sequence[bool]  # by column
    characters: int  # roughly how wide it is

    def runs(self, room: int) -> list[Sequence[Sequence[str]]]:
        """The rows in as many runs as fit side by side in `room` characters."""
        count = max(1, min(room // (self.characters + 4), -(-len(self.rows) // FOLD_ABOVE)))
        length = max(1, -(-len(self.rows) // count))
        return [self.rows[at : at + length] for at in range(0, len(self.rows) or 1, length)]


class Writer(ABC):
    separator = "\n\n"

    @abstractmethod
    def text(self, text: str) -> str:
        """Printable text, escaped. A newline is a line break."""

    @abstractmethod
    def formula(self, formula: Formula, values: Values) -> str: ...

    @abstractmethod
    def display(self, formula: Formula, values: Values) -> str: ...

    @abstractmethod
    def styled(self, style: Style, content: str) -> str: ...

    @abstractmethod
    def link(self, address: str, content: str) -> str: ...

    @abstractmethod
    def paragraph(self, content: str) -> str: ...

    @abstractmethod
    def verbatim(self, content: str) -> str: ...

    @abstractmethod
    def listing(self, items: Sequence[str], start: int | None) -> str: ...

    @abstractmethod
    def quotation(self, content: str) -> str: ...

    @abstractmethod
    def table(self, table: Table) -> str: ...

    @abstractmethod
    def plots(self, plots: Sequence[Plot]) -> str:
        """Plots that follow one another, to be compared."""

    def indented(self) -> Self:
        """The writer for what is inside a list or quotation."""
        return self

    def write(self, passage: Passage) -> str:
        return self._blocks(read_markup(passage.source), passage.values)

    def literal(self, text: str) -> str:
        return self.text(printable(text))

    def _blocks(self, blocks: Blocks, values: Values) -> str:
        written: list[str] = []
        plots: list[Plot] = []
        for block in blocks:
            for piece in self._block(block, values):
                if isinstance(piece, Plot):
                    plots.append(piece)
                    continue
                if plots:
                    written.append(self.plots(plots))
                    plots = []
                written.append(piece)
        return self.separator.join([*written, self.plots(plots)] if plots else written)

    def _block(self, block: Block, values: Values) -> Iterator[str | Plot]:
        match block:
            case Paragraph(content):
                yield from self._paragraph(content, values)
            case Verbatim(content):
                yield self.verbatim(self._inlines(content, values))
            case Listing(items, start):
                yield self.listing([self.indented()._blocks(i, values) for i in items], start)
            case Quotation(blocks):
                yield self.quotation(self.indented()._blocks(blocks, values))
            case Grid(rows):
                header, *body = ([self._inlines(cell, values) for cell in row] for row in rows)
                yield self.table(_table(header, body, ""))

    def _paragraph(self, content: Inlines, values: Values) -> Iterator[str | Plot]:
        """A paragraph, split round the tables, plots and displayed formulas in it."""
        run: list[str] = []
        for item in content:
            value = values[item] if isinstance(item, int) else item
            apart: str | Plot
            if isinstance(value, Plot):
                apart = value
            elif isinstance(value, DataTable):
                apart = self._data_table(value)
            elif isinstance(value, Formula) and value.display:
                apart = self.display(value, values)
            else:
                run.append(self._inline(item, values))
                continue
            yield from self._run(run)
            yield apart
            run = []
        yield from self._run(run)

    def _run(self, run: list[str]) -> Iterator[str]:
        content = "".join(run).strip()
        # The full stop after a table or a displayed formula would stand on a line of its own.
        if content not in ("", ".", ",", ";"):
            yield self.paragraph(content)

    def _data_table(self, table: DataTable) -> str:
        shape = _table(table.header, table.rows, "")
        header = list(map(self.literal, table.header))
        rows = [list(map(self.literal, row)) for row in table.rows]
        caption = self.literal(table.caption)
        return self.table(Table(header, rows, caption, shape.numeric, shape.characters))

    def _inlines(self, content: Inlines, values: Values) -> str:
        return "".join([self._inline(item, values) for item in content])

    def _inline(self, item: Inline, values: Values) -> str:
        if isinstance(item, str):
            return self.literal(item)
        if isinstance(item, Formula):
            return self.formula(item, values)
        if isinstance(item, Styled):
            return self.styled(item.style, self._inlines(item.content, values))
        if isinstance(item, Link):
            return self.link(item.address, self._inlines(item.content, values))
        return self._value(values[item])

    def _value(self, value: Shown) -> str:
        if isinstance(value, str):
            return self.literal(value)
        if isinstance(value, Maths):
            return self.formula(tree_formula(value), ())
        # Inside emphasis or a cell there is room only for words.
        if isinstance(value, Plot):
            return self.literal(value.description)
        return self.literal("; ".join(map(", ".join, (value.header, *value.rows))))


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], caption: str) -> Table:
    columns = list(zip(header, *rows, strict=True))
    numeric = [all(map(NUMERAL.fullmatch, column[1:])) for column in columns]
    characters = sum(max(map(len, column)) + 2 for column in columns)
    return Table(header, rows, caption, numeric, characters)
