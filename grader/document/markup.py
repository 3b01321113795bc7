"""A passage's Markdown and LaTeX, parsed into blocks and inline items."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal, TypeAlias
from urllib.parse import unquote

from grader.document.boxes import Box, Form
from grader.document.passage import SLOT
from grader.document.tex import read_tex
from grader.document.text_maths import maths_text
from grader.errors import ExerciseError

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

NESTING_LIMIT = 16  # a list counts twice; markdown-it drops what is deeper than 20

Style: TypeAlias = Literal["em", "strong", "code"]


@dataclass(frozen=True)
class TexFormula:
    tex: str
    display: bool = False

    @cached_property
    def box(self) -> Box:
        return read_tex(self.tex)

    @cached_property
    def slots(self) -> list[str]:
        return SLOT.findall(self.tex)


@dataclass(frozen=True, slots=True)
class Styled:
    style: Style
    content: Inlines


@dataclass(frozen=True, slots=True)
class Link:
    address: str
    content: Inlines


# A whole number is a slot. A newline in text is a line break that the author asked for.
Inline: TypeAlias = str | int | TexFormula | Styled | Link
Inlines: TypeAlias = tuple[Inline, ...]


@dataclass(frozen=True, slots=True)
class Paragraph:
    content: Inlines


@dataclass(frozen=True, slots=True)
class Verbatim:
    content: Inlines


@dataclass(frozen=True, slots=True)
class Listing:
    items: tuple[Blocks, ...]
    start: int | None  # None for bullets


@dataclass(frozen=True, slots=True)
class Quotation:
    blocks: Blocks


@dataclass(frozen=True, slots=True)
class Grid:
    rows: tuple[tuple[Inlines, ...], ...]  # the first is the header


Block: TypeAlias = Paragraph | Verbatim | Listing | Quotation | Grid
Blocks: TypeAlias = tuple[Block, ...]

_CHARACTER = r"(?:\\.|[^$\\\n]|\n(?![ \t]*\n))"
# Formulas are lifted out first, or Markdown would take their * _ | and line starts for its own.
# A $ with a space on its inner side alone, or before a digit, is money.
# The stars of 2*3*4 are products: as emphasis they would leave 234.
_FORMULA = re.compile(
    r"(?<!`)(?P<ticks>`++).+?(?P=ticks)|\\[\\$`]"
    r"|(?<=[^\W_]|[)\ue001])(?P<times>\*)(?=[\w(\ue000])"
    r"|\$\$(?P<display>.+?)\$\$"
    r"|\\\[(?P<bracketed>(?>\\\\|(?!\\\[).)+?)\\\]|\\\((?P<rounded>(?:(?!\\\().)+?)\\\)"
    rf"|\$(?P<inline>(?!\s){_CHARACTER}+?(?<!\s)|[ ]{_CHARACTER}+?[ ])\$(?![0-9])",
    re.DOTALL,
)
# In code or a formula, the same characters are no picture.
_PICTURE = re.compile(
    r"!\[(?P<alt>(?:\\.|[^\[\]\\]|\[[^\[\]]*+\])*+)\]"
    r"""\((?P<file>(?:[^()"\n]|\([^()\n]*+\))*+)(?:"[^"]*+" *)?\)"""
    rf"|\\!|{_FORMULA.pattern}",
    re.DOTALL,
)
_MARK = re.compile(rf"{SLOT.pattern}|\ue002([0-9]+)\ue003")
# LaTeX outside a formula would reach students raw.
_STRAY_TEX = re.compile(r"\$\$|\$[^\s0-9]*\\[a-zA-Z]+")


# A class's passages have the same sources.
@lru_cache(maxsize=2048)
def read_markup(source: str) -> Blocks:
    """Raises ExerciseError, without a place, for what cannot be shown."""
    return _MarkupReader(source).read()


def lift_pictures(source: str, lift: Callable[[str, str], str]) -> str:
    """The source with each picture replaced by `lift(text alternative, file)`."""

    def lifted(match: re.Match[str]) -> str:
        if match["alt"] is None:
            return match[0]
        words = re.sub(r"\\([\[\]$*_`])", r"\1", spelt_out(match["alt"]))
        return lift(" ".join(words.split()), unquote(match["file"].strip().strip("<>")))

    return _PICTURE.sub(lifted, source) if "![" in source else source


def spelt_out(text: str) -> str:
    """An author's title, label or message as plain text, with any formula in Unicode."""

    def spell(match: re.Match[str]) -> str:
        tex = _tex_of(match)
        return match[0] if tex is None else maths_text(read_tex(tex))

    return _FORMULA.sub(spell, text)


def _tex_of(match: re.Match[str]) -> str | None:
    tex = match["inline"] or match["display"] or match["rounded"] or match["bracketed"]
    return tex and tex.strip()


class _MarkupReader:
    def __init__(self, source: str) -> None:
        self.source = source
        self.formulas: list[TexFormula] = []

    def read(self) -> Blocks:
        from markdown_it import MarkdownIt
        from markdown_it.tree import SyntaxTreeNode

        if re.search(r"[\ue002\ue003]|&#(?:x0*e00[0-3]|0*5734[4-7]);", self.source, re.IGNORECASE):
            raise ExerciseError("The characters U+E000 to U+E003 are reserved.", "Remove them.")
        prose = _FORMULA.sub(self._lift, self.source)
        if stray := _STRAY_TEX.search(re.sub(r"`[^`]*`|\\\$", "", prose)):
            fix = r"Close it, with no space before the closing $. Write \$ for a dollar."
            raise ExerciseError(f"The formula that starts '{stray[0]}' is not closed.", fix)
        markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("code")
        tokens = markdown.parse(prose)
        nested = (token for block in tokens for token in (block, *(block.children or ())))
        if any(token.level > NESTING_LIMIT for token in nested):
            cause = f"Lists, quotations or emphasis nest more than {NESTING_LIMIT} deep."
            raise ExerciseError(cause, "Flatten them.")
        return self._blocks(SyntaxTreeNode(tokens))

    def _lift(self, match: re.Match[str]) -> str:
        if match["times"]:
            return r"\*"
        tex = _tex_of(match)
        if tex is None:
            return match[0]
        box = read_tex(tex)
        display = match.lastgroup in ("display", "bracketed") or box.form is Form.ARRAY
        self.formulas.append(TexFormula(tex, display))
        return f"\ue002{len(self.formulas) - 1}\ue003"

    def _blocks(self, parent: SyntaxTreeNode) -> Blocks:
        return tuple(self._block(node) for node in parent.children if node.type != "hr")

    def _block(self, node: SyntaxTreeNode) -> Block:
        match node.type:
            case "heading":
                # The page has its own outline, which an author's heading must not upset.
                return Paragraph((Styled("strong", self._inlines(node)),))
            case "bullet_list" | "ordered_list":
                start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
                return Listing(tuple(map(self._blocks, node.children)), start)
            case "blockquote":
                return Quotation(self._blocks(node))
            case "fence":
                return Verbatim(tuple(self._text(node.content.rstrip("\n"))))
            case "table":
                lines = (line for section in node.children for line in section.children)
                return Grid(tuple(tuple(map(self._inlines, line.children)) for line in lines))
        return Paragraph(self._inlines(node))

    def _inlines(self, parent: SyntaxTreeNode) -> Inlines:
        return tuple(item for node in parent.children for item in self._inline(node))

    def _inline(self, node: SyntaxTreeNode) -> Iterator[Inline]:
        match node.type:
            case "inline":
                yield from self._inlines(node)
            case "em" | "strong":
                yield Styled("em" if node.type == "em" else "strong", self._inlines(node))
            case "code_inline":
                yield Styled("code", tuple(self._text(node.content)))
            case "link":
                yield Link(_web_address(str(node.attrs["href"])), self._inlines(node))
            case "softbreak" | "hardbreak":
                yield " " if node.type == "softbreak" else "\n"
            case "image":
                fix = "In a text or a prompt, write ![what it shows](file.png) on one line."
                raise ExerciseError("This cannot load a picture.", fix)
            case _:
                yield from self._text(node.content)

    def _text(self, text: str) -> Iterator[Inline]:
        position = 0
        for mark in _MARK.finditer(text):
            if mark.start() > position:
                yield text[position : mark.start()]
            yield int(mark[1]) if mark[1] else self.formulas[int(mark[2])]
            position = mark.end()
        if text[position:]:
            yield text[position:]


def _web_address(address: str) -> str:
    if not address.startswith(("https://", "http://", "mailto:")):
        fix = "Start it with https:// or mailto:, or put a space between ] and ( if it is no link."
        raise ExerciseError(f"The link to '{address[:60]}' leads nowhere from a sheet.", fix)
    return address
