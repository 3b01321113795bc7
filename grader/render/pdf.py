"""Sheets and keys as PDF, set by Typst."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp
from weakref import finalize

from grader.document.attachments import Attachment, Picture
from grader.document.boxes import Form
from grader.document.markup import Style, TexFormula
from grader.document.passage import Passage, Plot
from grader.document.results import PartSolution
from grader.document.sheet import Sheet, SheetPart
from grader.errors import GraderError
from grader.files import write_file
from grader.handout.record import part_letter
from grader.marking.kinds import answer_kind
from grader.render.documents import (
    Cover,
    KeyPaper,
    Paper,
    SolvedExercise,
    for_marker,
    marks_in_words,
    sheet_points,
    solutions_by_part,
    writing_guide,
)
from grader.render.escaping import printable
from grader.render.formulas.slots import filled_box
from grader.render.formulas.typst import typst_formula, typst_maths, typst_string
from grader.render.plots.axes import shared_axes
from grader.render.plots.svg import plot_svg
from grader.render.writer import Writer, WrittenTable, write_shared

_STYLE_FOLDER = Path(__file__).parent / "templates"
_IMPORTS = '#import "/paper.typ": *\n#import "/shared.typ": shared\n'
_PAGE_CHARACTERS = 88
_UNBROKEN_ROWS = 15  # a longer table may run over the page
# A longer word, such as a run of tosses, may break anywhere rather than leave the page.
_LONG_WORD = re.compile(r"\S{30,}")


class PdfWriter:
    """Keep one for a whole class: it loads the fonts once, and remembers what it has laid out."""

    def __init__(self) -> None:
        try:
            import typst
        except ImportError as error:
            fix = "Install grader again with its pdf extra: in a clone, pip install '.[pdf]'."
            raise GraderError("Making a PDF needs the package typst.", fix) from error
        # The only folder that Typst can read: it has the style, and then the pictures.
        self._root = Path(mkdtemp(prefix="grader-"))
        finalize(self, rmtree, self._root, ignore_errors=True)
        for style in _STYLE_FOLDER.glob("*.typ"):
            write_file(self._root / style.name, style.read_bytes())
        self._compiler = typst.Compiler(root=self._root)

    def sheets(self, papers: Sequence[Paper]) -> bytes:
        """One file, in which each paper starts a page and numbers its pages from 1."""
        passages = (x for paper in papers for sheet in paper.sheets for x in sheet.passages)
        return self._compile(papers[0].cover, "".join(map(_paper, papers)), passages)

    def answers(self, keys: Sequence[KeyPaper]) -> bytes:
        """The answers alone, for whoever marks. Those that every paper shares are given once."""
        cover = keys[0].cover
        papers = [list(_answer_rows(key)) for key in keys]
        common = set(papers[0]).intersection(*papers) if len(papers) > 1 else set()
        body = _answer_table("The same on every paper", [row for row in papers[0] if row in common])
        for key, rows in zip(keys, papers, strict=True):
            body += _answer_table(key.cover.owner, [row for row in rows if row not in common])
        titles = _strings(cover.course, f"Keys to {cover.heading}")
        return self._compile(cover, f"#keys({titles})[#signed[\n{body}]]", _solved_passages(keys))

    def keys(self, keys: Sequence[KeyPaper]) -> bytes:
        """Each paper again, with its answers and worked solutions."""
        return self._compile(
            keys[0].cover, "".join(map(_worked_paper, keys)), _solved_passages(keys)
        )

    def _compile(self, cover: Cover, body: str, passages: Iterable[Passage]) -> bytes:
        title = _strings(f"{cover.course}: {cover.heading}")
        source = f"{_IMPORTS}#show: setup.with({title})\n{body}"
        pictures = {_path(file): file for passage in passages for file in passage.pictures}
        for path, file in pictures.items():
            write_file(self._root / path, file.data)
        try:
            document = self._compiler.compile(source.encode(), format="pdf")
        except RuntimeError as error:
            if not pictures:
                raise
            names = ", ".join(file.name for file in pictures.values())
            cause = f"One of the pictures ({names}) cannot be put in a PDF: {error}."
            raise GraderError(cause, "Export it again, as a PNG.") from None
        assert isinstance(document, bytes)
        return document


def _path(picture: Attachment) -> str:
    return picture.digest + picture.suffix


def _solved_passages(keys: Sequence[KeyPaper]) -> Iterator[Passage]:
    for solved in (exercise for key in keys for exercise in key.exercises):
        yield from solved.sheet.passages
        for part in solved.solution.parts:
            yield from filter(None, (part.answer, part.working, part.rubric))


def _paper(paper: Paper) -> str:
    cover = paper.cover
    details = marks_in_words(paper.points) + (f" · Due {cover.due}" if cover.due else "")
    body = "".join(
        _exercise(number, sheet, map(_answer_space, sheet.parts))
        for number, sheet in enumerate(paper.sheets, 1)
    )
    name_line = "" if cover.student_name else "#name-line\n"
    return _with_cover(cover, cover.heading, details, name_line + body)


def _worked_paper(key: KeyPaper) -> str:
    body = "".join(_worked(number, solved) for number, solved in enumerate(key.exercises, 1))
    return _with_cover(
        key.cover, f"Key to {key.cover.heading}", "Worked solutions", f"#signed[{body}]"
    )


def _with_cover(cover: Cover, title: str, details: str, body: str) -> str:
    notes = "".join(f"#note({_strings(note)})\n" for note in cover.notes)
    return f"#paper({_strings(cover.course, title, cover.owner, details)})[\n{notes}{body}]\n"


def _exercise(number: int, sheet: Sheet, responses: Iterable[str]) -> str:
    """The exercise, with a response under each part."""
    heading = _strings(str(number), sheet.title, marks_in_words(sheet_points(sheet)))
    parts = "".join(map(_part, count(), sheet.parts, responses))
    return f"#exercise({heading})\n{_typst(sheet.text)}\n\n{parts}"


def _part(index: int, part: SheetPart, response: str) -> str:
    options = "".join(
        f"#option({_strings(label)})[{_typst(option)}]\n"
        for label, option in zip(part.shape.labels, part.options, strict=False)
    )
    margins = _strings(f"({part_letter(index)})", marks_in_words(part.points))
    source = f"#part({margins})[{_typst(part.prompt)}][{options}{response}]"
    return f"#shared({typst_string(source)})\n"


def _answer_space(part: SheetPart) -> str:
    labels = _strings(part.id, part.unit)
    lead = _typst(part.lead) if part.lead else ""
    guide = _typst(writing_guide(part))
    return f"#guide[{guide}]\n#answer-box({labels}, {_box_height(part):.0f}mm)[{lead}]"


def _box_height(part: SheetPart) -> float:
    """In millimetres, with room for handwriting."""
    shape = part.shape
    if shape.multiline:
        return min(35 + 15 * part.points, 170)
    if shape.columns and shape.length:
        return min(6 + 8 * shape.length, 170)
    return 14 if answer_kind(shape.kind).is_long or (shape.length or 0) > 3 else 9


def _worked(number: int, solved: SolvedExercise) -> str:
    solutions = solutions_by_part(solved.solution)
    answers = (_worked_answer(part, solutions.get(part.id)) for part in solved.sheet.parts)
    sections = (
        f"#step({_strings(s.title)})\n{_typst(s.body)}\n\n" for s in solved.solution.sections
    )
    return _exercise(number, solved.sheet, answers) + "".join(sections)


def _worked_answer(part: SheetPart, solution: PartSolution | None) -> str:
    if solution is None:
        return ""
    working = _typst(solution.working) if solution.working else ""
    return f"#answer({_side(part)})[{working}][{_typst(for_marker(solution, part))}]"


def _side(part: SheetPart) -> str:
    """Where a label stands beside its answer: level with a formula, or at the head of a text."""
    return "top" if part.shape.multiline else "horizon"


def _answer_table(heading: str, rows: Sequence[str]) -> str:
    return f"#key({_strings(heading)}, {''.join(rows)})\n" if rows else ""


def _answer_rows(key: KeyPaper) -> Iterator[str]:
    for number, solved in enumerate(key.exercises, 1):
        solutions = solutions_by_part(solved.solution)
        for index, part in enumerate(solved.sheet.parts):
            if part.id in solutions:
                label, points = f"{number}({part_letter(index)})", marks_in_words(part.points)
                answer = _typst(for_marker(solutions[part.id], part))
                yield f"({_strings(label, part.id, points)}, {_side(part)}, [{answer}]),"


def _strings(*texts: str) -> str:
    return ", ".join(typst_string(printable(text)) for text in texts)


def _typst(passage: Passage) -> str:
    return write_shared(_TYPST, passage)


class _TypstWriter(Writer):
    def text(self, text: str) -> str:
        breakable = _LONG_WORD.sub(lambda word: "\u200b".join(word[0]), text)
        return f"#{typst_string(breakable)};"

    def formula(self, formula: TexFormula, values: Sequence[str]) -> str:
        return typst_formula(filled_box(formula, values))

    def display(self, formula: TexFormula, values: Sequence[str]) -> str:
        box = filled_box(formula, values)
        if box.form is Form.ARRAY:
            return f"$ {typst_maths(box)} $"
        return f"#displayed[{typst_formula(box)}]"

    def styled(self, style: Style, content: str) -> str:
        function = {"em": "emph", "strong": "strong", "code": "typed"}[style]
        return f"#{function}[{content}];"

    def link(self, address: str, content: str) -> str:
        return f"#link({typst_string(address)})[{content}];"

    def paragraph(self, content: str) -> str:
        return content

    def lead_in(self, paragraph: str) -> str:
        return f"#lead-in[{paragraph}]"

    def verbatim(self, content: str) -> str:
        return f"#pad(left: 1.5em, typed[{content}])"

    def listing(self, items: Sequence[str], start: int | None) -> str:
        function = "list(" if start is None else f"enum(start: {start}, "
        return f"#{function}{_contents(items)})"

    def quotation(self, content: str) -> str:
        return f"#pad(x: 2em, emph[{content}])"

    def table(self, table: WrittenTable) -> str:
        return self.separator.join(map(self._band, table.bands(_PAGE_CHARACTERS)))

    def _band(self, table: WrittenTable) -> str:
        sides = "".join("right," if numeric else "left," for numeric in table.numeric)
        runs = table.runs(_PAGE_CHARACTERS)
        cells = "".join(f"({''.join(map(_contents, run))})," for run in runs)
        # Cells that wrap can make a few rows taller than the page.
        may_break = len(runs[0]) > _UNBROKEN_ROWS or table.characters > _PAGE_CHARACTERS
        caption = f"[{table.caption}]" if table.caption else "none"
        header = _contents(table.header)
        return f"#data({caption}, ({sides}), ({header}), ({cells}), {str(may_break).lower()})"

    def beside(self, table: str, plot: str) -> str:
        return f"#beside[{table}][{plot}]"

    def picture(self, picture: Picture) -> str:
        return f"#picture({_strings('/' + _path(picture.file), picture.description)});"

    def centred(self, content: str) -> str:
        return f"#align(center)[{content}]"

    def plots(self, plots: Sequence[Plot]) -> str:
        pictures = (
            f"({typst_string(plot_svg(plot, axes))}, {_strings(plot.description)}),"
            for plot, axes in zip(plots, shared_axes(plots), strict=True)
        )
        return f"#plots({''.join(pictures)})"


_TYPST = _TypstWriter()


def _contents(pieces: Sequence[str]) -> str:
    return "".join(f"[{piece}]," for piece in pieces)
