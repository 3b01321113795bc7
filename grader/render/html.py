"""Passages as HTML: for our own pages, and as fragments for other people's."""

from collections.abc import Callable, Iterator, Sequence
from html import escape
from operator import attrgetter

from markupsafe import Markup

from grader.document.attachments import Attachment, Picture
from grader.document.markup import Style, TexFormula
from grader.document.passage import Passage, Plot
from grader.render.escaping import printable
from grader.render.formulas.mathml import WIDE, mathml
from grader.render.formulas.slots import filled_box, filled_tex
from grader.render.plots.axes import shared_axes
from grader.render.plots.svg import plot_svg
from grader.render.writer import Writer, WrittenTable, write_shared

_PAGE_CHARACTERS = 90
_PUNCTUATION = ".,;:?!)’-"
# What may scroll must be in reach of the keyboard.
_SCROLLS = ' class="scroll" tabindex="0"'
_XML_MATH = '<math xmlns="http://www.w3.org/1998/Math/MathML"'


def page_html(passage: Passage) -> Markup:
    """The passage for a page that has our style sheet."""
    return Markup(write_shared(_PAGE, passage))


def page_maths(tex: str) -> Markup:
    return Markup(_PAGE.maths(tex))


def html_fragment(
    passage: Passage,
    image: Callable[[str], str],
    *,
    tex: bool = False,
    attach: Callable[[Attachment], str] = attrgetter("address"),
) -> str:
    """Well-formed XHTML that needs no style sheet.

    `image` is given each plot as SVG, and returns the address that it will have.
    `attach` does so for a picture or a data file.
    With `tex`, formulas are left as `\\(…\\)` for a platform that sets them with MathJax.
    """
    return (_MathJaxWriter if tex else _FragmentWriter)(image, attach).write(passage)


class _PageWriter(Writer):
    separator = "\n"

    def text(self, text: str) -> str:
        return escape(text, quote=False).replace("\n", "<br/>")

    def formula(self, formula: TexFormula, values: Sequence[str]) -> str:
        return mathml(filled_box(formula, values))

    def display(self, formula: TexFormula, values: Sequence[str]) -> str:
        maths = mathml(filled_box(formula, values), display=True)
        return f'<div class="display"><p{_SCROLLS * (WIDE in maths)}>{maths}</p></div>'

    def styled(self, style: Style, content: str) -> str:
        return f"<{style}>{content}</{style}>"

    def link(self, address: str, content: str) -> str:
        return f'<a href="{escape(address)}" rel="noreferrer">{content}</a>'

    def paragraph(self, content: str) -> str:
        tied = _tied(content) if "<math" in content else content
        return f"<p{_SCROLLS * (WIDE in content)}>{tied}</p>"

    def verbatim(self, content: str) -> str:
        return f"<pre>{content}</pre>"

    def listing(self, items: Sequence[str], start: int | None) -> str:
        body = "".join(f"<li>{item}</li>" for item in items)
        return f"<ul>{body}</ul>" if start is None else f'<ol start="{start}">{body}</ol>'

    def quotation(self, content: str) -> str:
        return f"<blockquote>{content}</blockquote>"

    def table(self, table: WrittenTable) -> str:
        # It stays one table, so that it copies and is spoken as one. Columns of the page fold it.
        runs = len(table.runs(_PAGE_CHARACTERS))
        style = f"--runs:{runs};--run:{table.characters}ch"
        fold = f' class="folded" style="{style}"' if runs > 1 else _SCROLLS
        shrinks = f' class="shrinks" style="--run:{table.characters}"' * (runs == 1)
        body = _table(table, shrinks, (' class="words"', ""))
        return f'<div class="data"><div{fold}>{body}</div></div>'

    def beside(self, table: str, plot: str) -> str:
        return f'<div class="beside">{table}{plot}</div>'

    def plots(self, plots: Sequence[Plot]) -> str:
        return f'<div class="plots">{"".join(map(plot_svg, plots, shared_axes(plots)))}</div>'

    def picture(self, picture: Picture) -> str:
        source, alt = self.address(picture.file), escape(printable(picture.description))
        # A drawing with no ground of its own would vanish on a dark page.
        style = "max-width:100%;vertical-align:middle;background:#fff"
        return f'<img src="{source}" alt="{alt}" style="{style}"/>'

    def centred(self, content: str) -> str:
        return f'<p style="text-align:center">{content}</p>'

    def file_name(self, file: Attachment) -> str:
        name = escape(file.name)
        return f'<a href="{self.address(file)}" download="{name}">{name}</a>'

    def address(self, file: Attachment) -> str:
        return file.address


_PAGE = _PageWriter()


class _FragmentWriter(_PageWriter):
    def __init__(self, image: Callable[[str], str], attach: Callable[[Attachment], str]) -> None:
        self.image, self.attach = image, attach

    def address(self, file: Attachment) -> str:
        return escape(self.attach(file))

    def paragraph(self, content: str) -> str:
        return f"<p>{content}</p>"

    def formula(self, formula: TexFormula, values: Sequence[str]) -> str:
        return super().formula(formula, values).replace("<math", _XML_MATH, 1)

    def display(self, formula: TexFormula, values: Sequence[str]) -> str:
        maths = mathml(filled_box(formula, values), display=True)
        return self.paragraph(maths.replace("<math", _XML_MATH))

    def table(self, table: WrittenTable) -> str:
        sides = tuple(f' style="padding:0.1em 0.8em;text-align:{s}"' for s in ("left", "right"))
        return _table(table, ' border="1" style="border-collapse:collapse"', sides)

    def plots(self, plots: Sequence[Plot]) -> str:
        return self.paragraph(" ".join(self._images(plots)))

    def _images(self, plots: Sequence[Plot]) -> Iterator[str]:
        for plot, axes in zip(plots, shared_axes(plots), strict=True):
            address = escape(self.image(plot_svg(plot, axes)))
            yield f'<img src="{address}" alt="{escape(printable(plot.description))}"/>'


class _MathJaxWriter(_FragmentWriter):
    def text(self, text: str) -> str:
        # A word joiner keeps MathJax from finding a formula in what is only text.
        return super().text(text.replace("\\", "\\\u2060").replace("$$", "$\u2060$"))

    def formula(self, formula: TexFormula, values: Sequence[str]) -> str:
        return rf"\({escape(filled_tex(formula, values), quote=False)}\)"

    def display(self, formula: TexFormula, values: Sequence[str]) -> str:
        return self.paragraph(rf"\[{escape(filled_tex(formula, values), quote=False)}\]")


def _tied(content: str) -> str:
    """A browser would let the comma after a formula start the next line."""
    before, *formulas = content.split("<math")
    written: list[str] = []
    for piece in formulas:
        formula, end, rest = piece.partition("</math>")
        after = rest.lstrip(_PUNCTUATION)
        opening = "(" * before.endswith("(")
        whole = f"{opening}<math{formula}{end}{rest.removesuffix(after)}"
        tied = f'<span class="tied">{whole}</span>' if opening or after != rest else whole
        written += (before.removesuffix("("), tied)
        before = after
    return "".join(written) + before


def _table(table: WrittenTable, attributes: str, sides: Sequence[str]) -> str:
    """`sides` are the attributes of a cell of words, and of a cell of numbers."""
    columns = [sides[numeric] for numeric in table.numeric]
    header = "".join(
        f'<th scope="col"{side}>{name}</th>' if name else "<td></td>"
        for name, side in zip(table.header, columns, strict=True)
    )
    cells = [f"<td{side}>{{}}</td>" for side in columns]
    if table.header and not table.header[0]:
        cells[0] = f'<th scope="row"{columns[0]}>{{}}</th>'
    line = f"<tr>{''.join(cells)}</tr>\n"
    body = "".join([line.format(*row) for row in table.rows])
    caption = f"<caption>{table.caption}</caption>" if table.caption else ""
    return (
        f"<table{attributes}>{caption}<thead><tr>{header}</tr></thead>\n"
        f"<tbody>{body}</tbody></table>"
    )
