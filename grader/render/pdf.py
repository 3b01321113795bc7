"""Sheets and keys as PDF, set by Typst."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.errors import GraderError
from grader.exercise.boxes import Form
from grader.exercise.markup import Formula, Style
from grader.exercise.passage import Passage, Plot
from grader.exercise.results import PartSolution
from grader.exercise.sheet import Sheet, SheetPart
from grader.marking.shape import Kind
from grader.render.axes import shared_axes
from grader.render.documents import (
    Cover,
    KeyPaper,
    Paper,
    SolvedExercise,
    marks_in_words,
    part_letter,
    sheet_points,
    solutions_by_part,
)
from grader.render.maths import filled_box, printable
from grader.render.sharing import shared
from grader.render.svg import plot_svg
from grader.render.typst_maths import typst_maths, typst_string
from grader.render.writer import Table, Values, Writer

# The only folder that Typst can read.
_STYLE_FOLDER = Path(__file__).parent / "templates"
_PAGE_CHARACTERS = 96


class PdfWriter:
    """Keep one for a whole class: it loads the fonts once, and remembers what it has laid out."""

    def __init__(self) -> None:
        try:
            import typst
        except ImportError as error:
            fix = "Install grader again with its pdf extra: in a clone, pip install '.[pdf]'."
            raise GraderError("Making a PDF needs the package typst.", fix) from error
        self._compiler = typst.Compiler(root=_STYLE_FOLDER)

    def sheets(self, papers: Sequence[Paper]) -> bytes:
        """One file, in which each paper starts a page and numbers its pages from 1."""
        return self._compile(papers[0].cover, map(_paper, papers))

    def keys(self, keys: Sequence[KeyPaper]) -> bytes:
        return self._compile(keys[0].cover, map(_key_paper, keys))

    def _compile(self, cover: Cover, papers: Iterable[str]) -> bytes:
        title = _string(f"{cover.course}: {cover.set_name}")
        source = f'#import "/paper.typ": *\n#show: setup.with({title})\n{"".join(papers)}'
        document = self._compiler.compile(source.encode(), format="pdf")
        assert isinstance(document, bytes)
        return document


def _paper(paper: Paper) -> str:
    body = "".join(_exercise(number, sheet) for number, sheet in enumerate(paper.sheets, 1))
    return _covered(paper.cover, paper.cover.set_name, paper.points, body, is_key=False)


def _key_paper(key: KeyPaper) -> str:
    body = "".join(_solved(number, solved) for number, solved in enumerate(key.exercises, 1))
    points = sum(sheet_points(solved.sheet) for solved in key.exercises)
    return _covered(key.cover, f"Key to {key.cover.set_name}", points, body, is_key=True)


def _covered(cover: Cover, title: str, points: float, body: str, *, is_key: bool) -> str:
    details = marks_in_words(points) + (f" · Due {cover.due}" if cover.due else "")
    fields = ", ".join(map(_string, (cover.course, title, cover.owner, details)))
    ask_name = "false" if is_key or cover.student_name else "true"
    notes = "".join(f"#note({_string(note)})\n" for note in cover.notes)
    return f"#paper({fields}, {ask_name})[\n{notes}{body}]\n"


def _heading(number: int, sheet: Sheet) -> str:
    points = _string(marks_in_words(sheet_points(sheet)))
    return f"#exercise({number}, {_string(sheet.title)}, {points})\n{_typst(sheet.text)}\n\n"


def _exercise(number: int, sheet: Sheet) -> str:
    parts = (_part(index, part, _answer_space(part)) for index, part in enumerate(sheet.parts))
    return _heading(number, sheet) + "".join(parts)


def _answer_space(part: SheetPart) -> str:
    is_tall = part.shape.kind in (Kind.EXPRESSION, Kind.EQUATION, Kind.TABLE)
    box = f"#answer-box({_string(part.id)}, {'14mm' if is_tall else '9mm'})"
    return f"#guide[{_typst(part.guide)}]\n{box}"


def _part(index: int, part: SheetPart, response: str) -> str:
    options = "".join(
        f"#option({_string(label)})[{_typst(option)}]\n"
        for label, option in zip(part.shape.labels, part.options, strict=False)
    )
    label, points = _string(f"({part_letter(index)})"), _string(marks_in_words(part.points))
    return f"#part({label}, {points})[{_typst(part.prompt)}][{options}{response}]\n"


def _solved(number: int, solved: SolvedExercise) -> str:
    solutions = solutions_by_part(solved.solution)
    parts = (
        _part(index, part, _answer(solutions[part.id]))
        for index, part in enumerate(solved.sheet.parts)
    )
    steps = (f"#step({_string(s.title)})\n{_typst(s.body)}\n\n" for s in solved.solution.steps)
    return _heading(number, solved.sheet) + "".join(parts) + "".join(steps)


def _answer(solution: PartSolution) -> str:
    working = f"{_typst(solution.working)}\n\n" if solution.working else ""
    return f"{working}#answer[{_typst(solution.answer)}]"


def _string(text: str) -> str:
    return typst_string(printable(text))


@shared
def _typst(passage: Passage) -> str:
    return _TypstWriter().write(passage)


class _TypstWriter(Writer):
    def text(self, text: str) -> str:
        return f"#{typst_string(text)};"

    def formula(self, formula: Formula, values: Values) -> str:
        return f"${typst_maths(filled_box(formula, values))}$"

    def display(self, formula: Formula, values: Values) -> str:
        box = filled_box(formula, values)
        maths = typst_maths(box)
        return f"$ {maths} $" if box.form is Form.ARRAY else f"#displayed($display({maths})$)"

    def styled(self, style: Style, content: str) -> str:
        function = {"em": "emph", "strong": "strong", "code": "typed"}[style]
        return f"#{function}[{content}];"

    def link(self, address: str, content: str) -> str:
        return f"#link({typst_string(address)})[{content}];"

    def paragraph(self, content: str) -> str:
        return content

    def verbatim(self, content: str) -> str:
        return f"#pad(left: 1.5em, typed[{content}])"

    def listing(self, items: Sequence[str], start: int | None) -> str:
        function = "list(" if start is None else f"enum(start: {start}, "
        return f"#{function}{_contents(items)})"

    def quotation(self, content: str) -> str:
        return f"#pad(x: 2em, emph[{content}])"

    def table(self, table: Table) -> str:
        sides = "".join("right," if numeric else "left," for numeric in table.numeric)
        runs = (f"({''.join(map(_contents, run))})," for run in table.runs(_PAGE_CHARACTERS))
        caption = f"[{table.caption}]" if table.caption else "none"
        return f"#data({caption}, ({sides}), ({_contents(table.header)}), ({''.join(runs)}))"

    def plots(self, plots: Sequence[Plot]) -> str:
        pictures = (
            f"({typst_string(plot_svg(plot, axes))}, {_string(plot.description)}),"
            for plot, axes in zip(plots, shared_axes(plots), strict=True)
        )
        return f"#plots({''.join(pictures)})"


def _contents(pieces: Sequence[str]) -> str:
    return "".join(f"[{piece}]," for piece in pieces)
