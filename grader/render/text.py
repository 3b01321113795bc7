"""Passages and worked solutions as plain text, for the terminal and for answers.txt."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, zip_longest
from typing import Self

from grader.document.attachments import Picture
from grader.document.markup import Style, TexFormula
from grader.document.passage import Passage, Plot, joined, literal
from grader.document.results import WorkedSolution
from grader.document.sheet import Sheet
from grader.document.text_maths import maths_text
from grader.handout.record import part_letter
from grader.render.documents import SolvedExercise, marks_in_words, solution_sections
from grader.render.escaping import printable
from grader.render.formulas.slots import filled_box
from grader.render.plots.axes import Axis, shared_axes
from grader.render.plots.text import marked_layers, plot_lines
from grader.render.writer import Writer, WrittenTable, write_shared

WIDTH = 76  # leaves room for a comment mark or an indent at 80 columns
_NARROWEST = 28
_INDENT = "    "
_TIE = "\ue004"  # a space at which a line does not break
_CUT_BEFORE = {"=": 2, "≈": 2, "+": 1, "−": 1}  # higher is better
_LAYER_NAMES = {"points": "data", "line": "line", "band": "band", "rule": "marked value"}


def plain_text(passage: Passage, width: int = WIDTH) -> str:
    """The passage with Unicode maths, in lines of at most `width` characters."""
    return write_shared(_TextWriter(max(width, _NARROWEST)), passage).replace(_TIE, " ")


def solution_text(solution: WorkedSolution, sheet: Sheet | None = None, width: int = WIDTH) -> str:
    """The sections, then each part's prompt, working and answer."""
    sections = solution_sections(solution, sheet.parts if sheet else ())
    return "\n\n".join(_section(section.title, [section.body], width) for section in sections)


def preview_text(solved: SolvedExercise) -> str:
    """The sheet, then its solution."""
    sheet = solved.sheet
    sections = [_section(sheet.title, [sheet.text], WIDTH)]
    for index, part in enumerate(sheet.parts):
        lettered = zip(part.shape.labels, part.options, strict=False)
        options = (joined([literal(f"{label}."), option], " ") for label, option in lettered)
        unit = f", in {part.unit}" if part.unit else ""
        title = f"Part {part.id}{unit} ({marks_in_words(part.points)})"
        prompt = joined([Passage(f"({part_letter(index)})"), part.prompt], " ")
        sections.append(_section(title, [prompt, *options, part.guide], WIDTH))
    return "\n\n".join([*sections, " Solution ".center(WIDTH, "═"), solution_text(solved.solution)])


def _section(title: str, passages: Sequence[Passage], width: int) -> str:
    heading = plain_text(literal(title), width)
    body = "\n\n".join(filter(None, (plain_text(passage, width) for passage in passages)))
    return f"{heading}\n{'─' * min(width, len(heading))}\n{body}"


@dataclass(frozen=True)
class _TextWriter(Writer):
    width: int

    def indented(self) -> Self:
        return type(self)(max(self.width - len(_INDENT), _NARROWEST))

    def text(self, text: str) -> str:
        return text.replace("\t", " ")

    def formula(self, formula: TexFormula, values: Sequence[str]) -> str:
        text = printable(maths_text(filled_box(formula, values)))
        return text.replace(" ", _TIE) if len(text) <= self.width // 2 else text

    def display(self, formula: TexFormula, values: Sequence[str]) -> str:
        lines = printable(maths_text(filled_box(formula, values))).splitlines()
        room = self.width - len(_INDENT)
        return "\n".join(_INDENT + piece for line in lines for piece in _broken(line, room))

    def styled(self, style: Style, content: str) -> str:
        return content.replace(" ", _TIE) if style == "code" and len(content) < 30 else content

    def link(self, address: str, content: str) -> str:
        return content if address in content else f"{content} ({address})"

    def paragraph(self, content: str) -> str:
        return "\n".join(_wrapped(content, self.width))

    def verbatim(self, content: str) -> str:
        return _indent("\n".join(_wrapped(content, self.width - len(_INDENT))), _INDENT)

    def listing(self, items: Sequence[str], start: int | None) -> str:
        marks = ["•" if start is None else f"{start + i}." for i in range(len(items))]
        return "\n".join(map(_indent, items, (f"{mark:>3} " for mark in marks)))

    def quotation(self, content: str) -> str:
        return _indent(content, _INDENT)

    def table(self, table: WrittenTable) -> str:
        columns = zip(table.header, *table.rows, strict=True)
        widths = [max(map(len, column)) for column in columns]
        caption = _wrapped(table.caption, self.width) if table.caption else []
        if sum(widths) + 2 * len(widths) - 2 > self.width:
            return "\n".join([*caption, *self._row_by_row(table)])
        cells = zip(widths, table.numeric, strict=True)
        line = "  ".join(f"{{:{'>' if numeric else '<'}{width}}}" for width, numeric in cells)
        head = [line.format(*table.header), "  ".join("─" * width for width in widths)]
        runs = [head + [line.format(*row) for row in run] for run in table.runs(self.width)]
        lines = ("      ".join(pieces).rstrip() for pieces in zip_longest(*runs, fillvalue=""))
        return "\n".join([*caption, *lines])

    def _row_by_row(self, table: WrittenTable) -> Iterator[str]:
        """A table too wide for columns, with each cell named."""
        for row in table.rows:
            cells = zip(table.header, row, strict=True)
            named = "; ".join(f"{name}:{_TIE}{cell}" if name else cell for name, cell in cells)
            yield _indent(self.indented().paragraph(named), "  • ")

    def picture(self, picture: Picture) -> str:
        return self.literal(f"[Picture: {picture.description}]")

    def plots(self, plots: Sequence[Plot]) -> str:
        return "\n\n".join(map(self._plot, plots, shared_axes(plots)))

    def _plot(self, plot: Plot, axes: tuple[Axis, Axis]) -> str:
        layers = reversed(list(marked_layers(plot)))
        key = [f"{mark}{_TIE}{s.label or _LAYER_NAMES[s.style]}" for s, mark in layers]
        against = " against ".join(filter(None, (plot.y_label, plot.x_label)))
        heading = ": ".join(filter(None, (plot.title, against)))
        lines = _wrapped(heading, self.width) + plot_lines(plot, axes, self.width)
        lines += _wrapped("   ".join(key) if len(key) > 1 else "", self.width)
        lines += _wrapped(plot.description, self.width)
        return printable("\n".join(filter(None, lines)))


def _wrapped(text: str, width: int) -> list[str]:
    # Ten times as quick as textwrap, which matters once a student and paragraph.
    pattern = re.compile(rf"(.{{0,{width - 1}}}[^ ](?= |$)|.{{1,{width}}}) *")
    return [piece for line in text.split("\n") for piece in pattern.findall(line) or [""]]


def _broken(formula: str, width: int) -> Iterator[str]:
    """A long formula in lines, each cut inside as few brackets as it can be."""
    while len(formula) > width:
        depths = list(accumulate((c == "(") - (c == ")") for c in formula[: width + 1]))
        spaces = (at for at in range(width // 3, width + 1) if formula[at] == " ")
        cuts = [(-depths[at], _CUT_BEFORE.get(formula[at + 1 : at + 2], 0), at) for at in spaces]
        cut = max(cuts)[-1] if cuts else width
        yield formula[:cut].rstrip()
        formula = "  " + formula[cut:].lstrip()
    yield formula.rstrip()


def _indent(text: str, first: str) -> str:
    head, *rest = text.split("\n")
    return "\n".join([first + head, *(line and " " * len(first) + line for line in rest)])
