"""A worked solution as a LaTeX document, to compile or to take lecture notes from."""

import re
from collections.abc import Iterator, Sequence

from grader.document.attachments import Picture
from grader.document.markup import Style, TexFormula
from grader.document.passage import Passage, Plot, Series
from grader.document.results import WorkedSolution
from grader.document.sheet import SheetPart
from grader.render.documents import solution_sections
from grader.render.escaping import tex_escaped
from grader.render.formulas.line_breaks import runs
from grader.render.formulas.slots import filled_box, filled_tex
from grader.render.plots.axes import Axis, bar_width, samples, shared_axes
from grader.render.writer import Writer, WrittenTable

_PREAMBLE = r"""% Compile with lualatex or xelatex, which read Unicode.
\documentclass[11pt]{article}
\usepackage[margin=25mm]{geometry}
\usepackage{amsmath, unicode-math, booktabs, longtable, parskip, pgfplots, hyperref}
\pgfplotsset{compat=1.16}
\DeclareMathOperator*{\argmax}{arg\,max}
\DeclareMathOperator*{\argmin}{arg\,min}
\providecommand{\bm}{\symbfit}"""
# Greek, small scripts and operators, which only the maths font has.
_MATHS_CHARACTERS = re.compile("[\u0370-\u03ff\u1d62\u2070-\u209f\u2190-\u22ff\u2113]+")
_PLAIN_PATH = re.compile(r"[\w./ -]+")
_LINE_CHARACTERS = 70
_PLOT_STYLES = {
    "points": "only marks, mark size=1.5pt",
    "line": "thick, no marks",
    "band": "draw=none, no marks, fill, fill opacity=0.15, area legend",
    "bars": "draw=none, no marks, fill, fill opacity=0.7, area legend",
    "rule": "dashed, no marks, black",
}


def solution_latex(
    title: str,
    solution: WorkedSolution,
    text: Passage | None = None,
    parts: Sequence[SheetPart] = (),
) -> str:
    writer = _LatexWriter()
    blocks = [_PREAMBLE, r"\begin{document}", rf"\section*{{{writer.literal(title)}}}"]
    if text:
        blocks.append(writer.write(text))
    for section in solution_sections(solution, parts):
        blocks += (rf"\subsection*{{{writer.literal(section.title)}}}", writer.write(section.body))
    # A blank line above a displayed formula would print as one.
    return "\n\n".join([*blocks, "\\end{document}\n"]).replace("\n\n\\[", "\n\\[")


class _LatexWriter(Writer):
    def text(self, text: str) -> str:
        escaped = tex_escaped(text).replace("\n", r"\newline ")
        return _MATHS_CHARACTERS.sub(r"\\(\g<0>\\)", escaped)

    def formula(self, formula: TexFormula, values: Sequence[str]) -> str:
        return rf"\({filled_tex(formula, values)}\)"

    def display(self, formula: TexFormula, values: Sequence[str]) -> str:
        tex = filled_tex(formula, values)
        if sum(run.width for run in runs(filled_box(formula, values))) <= _LINE_CHARACTERS:
            return rf"\[ {tex} \]"
        # TeX breaks only inline formulas.
        return _environment("center", rf"\(\displaystyle {tex}\)")

    def styled(self, style: Style, content: str) -> str:
        command = {"em": "emph", "strong": "textbf", "code": "texttt"}[style]
        return rf"\{command}{{{content}}}"

    def link(self, address: str, content: str) -> str:
        return rf"{content} (\texttt{{{self.literal(address)}}})"

    def paragraph(self, content: str) -> str:
        return content

    def verbatim(self, content: str) -> str:
        return self.quotation(self.styled("code", content))

    def listing(self, items: Sequence[str], start: int | None) -> str:
        marks = (r"\textbullet" if start is None else f"{start + i}." for i in range(len(items)))
        lines = (rf"\item[{mark}] {item}" for mark, item in zip(marks, items, strict=True))
        return _environment("itemize", *lines)

    def quotation(self, content: str) -> str:
        return _environment("quote", content)

    def table(self, table: WrittenTable) -> str:
        sides = "".join("r" if numeric else "l" for numeric in table.numeric)
        # The braces keep a cell that starts with [ or * from being read as part of the \\ above.
        header, *rows = (rf"{{}}{' & '.join(row)} \\" for row in (table.header, *table.rows))
        caption = rf"\multicolumn{{{len(sides)}}}{{c}}{{{table.caption}}} \\" * bool(table.caption)
        head = (f"{{{sides}}}", caption, r"\toprule", header, r"\midrule \endhead")
        return _environment("longtable", *head, *rows, r"\bottomrule")

    def picture(self, picture: Picture) -> str:
        """It is read from the exercise's folder. TeX reads no SVG, so it takes a PDF of one."""
        file, words = picture.file, self.literal(picture.description)
        name = f"{file.name.rpartition('.')[0]}.pdf" if file.suffix == ".svg" else file.name
        described = rf"\fbox{{\parbox{{0.6\linewidth}}{{Picture ({self.literal(name)}): {words}}}}}"
        if not _PLAIN_PATH.fullmatch(name):
            return described
        size = r"width=0.6\linewidth, height=0.4\textheight, keepaspectratio"
        shown = rf"\includegraphics[{size}, alt={{{words}}}]{{{name}}}"
        return rf"\IfFileExists{{{name}}}{{{shown}}}{{{described}}}"

    def centred(self, content: str) -> str:
        return _environment("center", content)

    def plots(self, plots: Sequence[Plot]) -> str:
        return _environment("center", *map(self._plot, plots, shared_axes(plots)))

    def _plot(self, plot: Plot, axes: tuple[Axis, Axis]) -> str:
        # TeX's arithmetic is narrow, so data go in scaled to the unit square, with their own ticks.
        options = ["xmin=0, xmax=1, ymin=0, ymax=1, width=11cm, height=7cm, axis lines*=left"]
        for name, axis, label in zip("xy", axes, (plot.x_label, plot.y_label), strict=True):
            ticks = ", ".join(f"{axis.position(value):.4f}" for value, _ in axis.ticks)
            names = ", ".join(f"{{{self.literal(text)}}}" for _, text in axis.ticks)
            options.append(f"{name}tick={{{ticks}}}, {name}ticklabels={{{names}}}")
            options.append(f"{name}label={{{self.literal(label)}}}")
        options.append(f"title={{{self.literal(plot.title)}}}, legend pos=outer north east")
        layers = (self._layer(series, axes) for series in plot.series)
        settings = ",\n  ".join(options)
        return _environment("tikzpicture", _environment("axis", f"[{settings}]", *layers))

    def _layer(self, series: Series, axes: tuple[Axis, Axis]) -> str:
        x_axis, y_axis = axes
        outline = _outline(series, y_axis)
        points = " ".join(
            f"({x_axis.position(x):.4f},{y_axis.position(y):.4f})" for x, y in outline
        )
        style = _PLOT_STYLES[series.style] + ("" if series.label else ", forget plot")
        legend = rf" \addlegendentry{{{self.literal(series.label)}}}" if series.label else ""
        return rf"\addplot+[{style}] coordinates {{{points}}};{legend}"


def _outline(series: Series, y_axis: Axis) -> Iterator[tuple[float, float]]:
    """The layer as one path. Bars and rules are joined along the foot of the plot."""
    points = samples(series)
    half = bar_width(series) / 2
    for x, *ys in points:
        if series.style == "bars":
            yield from ((x - half, 0), (x - half, ys[0]), (x + half, ys[0]), (x + half, 0))
        elif series.style == "rule":
            yield from ((x, y_axis.low), (x, y_axis.high), (x, y_axis.low))
        else:
            yield x, ys[0]
    if series.style == "band":
        yield from ((x, upper) for x, _, upper in reversed(points))


def _environment(name: str, *lines: str) -> str:
    return "\n".join((rf"\begin{{{name}}}", *filter(None, lines), rf"\end{{{name}}}"))
