"""The one walk over a passage. Each output format says only how its pieces are spelt."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Self

from grader.document.attachments import Attachment, DataFile, Picture
from grader.document.markup import (
    Blocks,
    Grid,
    Inline,
    Inlines,
    Link,
    Listing,
    Paragraph,
    Quotation,
    Style,
    Styled,
    TexFormula,
    Verbatim,
    read_markup,
)
from grader.document.passage import DataTable, Maths, Passage, Plot, Shown
from grader.render.escaping import printable
from grader.render.formulas.slots import NUMERAL, slot_values

Values = Sequence[Shown]
_NARROW = 36  # characters
_WRAPS_AT = 24  # characters; a wider cell is words, which can wrap
_FOLD_ABOVE = 12  # rows; a longer table is set in several runs side by side


@dataclass(frozen=True, slots=True)
class WrittenTable:
    """A table whose cells are already written in the output's format."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str
    numeric: Sequence[bool]  # by column
    widths: Sequence[int]  # by column, in characters, with a gap

    @property
    def characters(self) -> int:
        return sum(self.widths)

    @property
    def is_narrow(self) -> bool:
        return self.characters <= _NARROW and len(self.rows) <= _FOLD_ABOVE

    def bands(self, room: int) -> Iterator["WrittenTable"]:
        """A table too wide for `room` as several, each starting with the first column."""
        bands, used = [[0]], 0
        for column, width in enumerate(min(width, _WRAPS_AT) for width in self.widths):
            if used + width > room and len(bands[-1]) > 1:
                bands.append([0])
                used = min(self.widths[0], _WRAPS_AT)
            bands[-1] += [column] * (column > 0)
            used += width
        for band in bands:
            header, *rows = ([row[at] for at in band] for row in (self.header, *self.rows))
            numeric, widths = [self.numeric[at] for at in band], [self.widths[at] for at in band]
            yield WrittenTable(header, rows, self.caption, numeric, widths)

    def runs(self, room: int) -> list[Sequence[Sequence[str]]]:
        """The rows in as many runs as fit side by side in `room` characters."""
        count = max(1, min(room // (self.characters + 4), -(-len(self.rows) // _FOLD_ABOVE)))
        length = max(1, -(-len(self.rows) // count))
        return [self.rows[at : at + length] for at in range(0, len(self.rows) or 1, length)]


@dataclass(frozen=True, slots=True)
class _Prose:
    """A paragraph, already written."""

    written: str


_Piece = str | _Prose | WrittenTable | Plot


class Writer(ABC):
    separator = "\n\n"

    @abstractmethod
    def text(self, text: str) -> str:
        """Printable text, escaped. A newline is a line break."""

    @abstractmethod
    def formula(self, formula: TexFormula, values: Sequence[str]) -> str:
        """A formula in the line, given the LaTeX for each of its slots."""

    @abstractmethod
    def display(self, formula: TexFormula, values: Sequence[str]) -> str: ...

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
    def table(self, table: WrittenTable) -> str: ...

    @abstractmethod
    def plots(self, plots: Sequence[Plot]) -> str:
        """Plots that follow one another, to be compared."""

    @abstractmethod
    def picture(self, picture: Picture) -> str:
        """A picture in the line."""

    def centred(self, content: str) -> str:
        """A paragraph that holds only pictures."""
        return self.paragraph(content)

    def lead_in(self, paragraph: str) -> str:
        """A paragraph that introduces a displayed formula, a table, a plot or a list."""
        return paragraph

    def file_name(self, file: Attachment) -> str:
        """A data file's name, as a link to it where the format has links."""
        return self.styled("code", self.literal(file.name))

    def beside(self, table: str, plot: str) -> str:
        """A narrow table and the plot that follows it."""
        return table + self.separator + plot

    def indented(self) -> Self:
        """The writer for what is inside a list or quotation."""
        return self

    def write(self, passage: Passage) -> str:
        return self._blocks(read_markup(passage.source), passage.values)

    def literal(self, text: str) -> str:
        return self.text(printable(text))

    def maths(self, tex: str) -> str:
        return _typeset(self, TexFormula(printable(tex)), ())

    def _blocks(self, blocks: Blocks, values: Values) -> str:
        pieces: list[_Piece] = []
        for block in blocks:
            if isinstance(block, Paragraph):
                pieces += self._paragraph(block.content, values)
            else:
                pieces.append(self._block(block, values))
        for at, piece in enumerate(pieces):
            if isinstance(piece, _Prose):
                leads = at + 1 < len(pieces) and not isinstance(pieces[at + 1], _Prose)
                pieces[at] = self.lead_in(piece.written) if leads else piece.written
        return self.separator.join(self._arranged(pieces))

    def _arranged(self, pieces: list[_Piece]) -> list[str]:
        written: list[str] = []
        before: _Piece = ""
        for _, alike in groupby(pieces, type):
            group = list(alike)
            plots = [piece for piece in group if isinstance(piece, Plot)]
            if len(plots) == 1 and isinstance(before, WrittenTable) and before.is_narrow:
                written[-1] = self.beside(written[-1], self.plots(plots))
            elif plots:
                written.append(self.plots(plots))
            else:
                written += (
                    self.table(it) if isinstance(it, WrittenTable) else str(it) for it in group
                )
            before = group[-1]
        return written

    def _block(self, block: Verbatim | Listing | Quotation | Grid, values: Values) -> _Piece:
        match block:
            case Verbatim(content):
                return self.verbatim(self._inlines(content, values))
            case Listing(items, start):
                return self.listing([self.indented()._blocks(i, values) for i in items], start)
            case Quotation(blocks):
                return self.quotation(self.indented()._blocks(blocks, values))
            case Grid(rows):
                header, *body = ([self._inlines(cell, values) for cell in row] for row in rows)
                placeholders = [[_placeholder_text(cell, values) for cell in row] for row in rows]
                return WrittenTable(header, body, "", *_measured(placeholders))

    def _paragraph(self, content: Inlines, values: Values) -> list[_Piece]:
        """A paragraph, split round the tables, plots and displayed formulas in it."""
        pieces: list[_Piece] = []
        run: list[Inline] = []
        for item in content:
            shown = values[item] if isinstance(item, int) else item
            is_inline = isinstance(shown, str) or (type(shown) is TexFormula and not shown.display)
            if is_inline or (apart := self._apart(shown, values)) is None:
                run.append(item)
            else:
                pieces += (*self._run(run, values), apart)
                run = []
        return [*pieces, *self._run(run, values)]

    def _apart(self, item: Inline | Shown, values: Values) -> _Piece | None:
        if isinstance(item, TexFormula):
            return _typeset(self, item, slot_values(item, values), display=True)
        if isinstance(item, DataTable):
            rows = (item.header, *item.rows)
            header, *body = (list(map(self.literal, row)) for row in rows)
            return WrittenTable(
                header, body, item.caption and self.literal(item.caption), *_measured(rows)
            )
        return item if isinstance(item, Plot) else None

    def _run(self, run: list[Inline], values: Values) -> list[_Piece]:
        # The full stop after a table or a displayed formula would stand on a line of its own.
        if all(isinstance(item, str) and item.strip() in ("", ".", ",", ";") for item in run):
            return []
        shown = (values[item] if isinstance(item, int) else item for item in run if item != " ")
        if all(isinstance(item, Picture) for item in shown):
            return [self.centred(self._inlines(tuple(run), values))]
        if isinstance(run[0], str):
            run[0] = run[0].lstrip()
        return [_Prose(self.paragraph(self._inlines(tuple(run), values).rstrip()))]

    def _inlines(self, content: Inlines, values: Values) -> str:
        return "".join([self._inline(item, values) for item in content])

    def _inline(self, item: Inline, values: Values) -> str:
        if isinstance(item, str):
            return self.literal(item)
        if isinstance(item, TexFormula):
            return _typeset(self, item, slot_values(item, values))
        if isinstance(item, Styled):
            return self.styled(item.style, self._inlines(item.content, values))
        if isinstance(item, Link):
            return self.link(item.address, self._inlines(item.content, values))
        return self._value(values[item])

    def _value(self, value: Shown) -> str:
        if isinstance(value, str):
            return self.literal(value)
        if isinstance(value, Maths):
            return self.maths(value.tex)
        if isinstance(value, Picture):
            return self.picture(value)
        if isinstance(value, DataFile):
            name, contents = self.file_name(value.file), self.literal(f": {value.contents}.")
            return self.literal("Your data are in the file ") + name + contents
        # Inside emphasis or a cell there is room only for words.
        if isinstance(value, Plot):
            return self.literal(value.description)
        return self.literal("; ".join(map(", ".join, (value.header, *value.rows))))


@lru_cache(maxsize=2048)
def write_shared(writer: Writer, passage: Passage) -> str:
    """The passage, written once for all who share it, as a class does most prompts and guides."""
    return writer.write(passage)


# A passage with a student's own numbers still has mostly the same formulas as everyone else's.
@lru_cache(maxsize=4096)
def _typeset(
    writer: Writer, formula: TexFormula, values: tuple[str, ...], display: bool = False
) -> str:
    return (writer.display if display else writer.formula)(formula, values)


def _placeholder_text(content: Inlines, values: Values) -> str:
    """Text about as long as a cell will look, whatever the format."""
    items = (values[item] if isinstance(item, int) else item for item in content)
    return "".join(item if isinstance(item, str) else "formula" for item in items)


def _measured(rows: Sequence[Sequence[str]]) -> tuple[list[bool], list[int]]:
    """Which columns are numbers below the header, and how wide each is."""
    columns = list(zip(*rows, strict=True))
    numeric = [all(map(NUMERAL.fullmatch, column[1:])) for column in columns]
    return numeric, [max(map(len, column)) + 2 for column in columns]
