"""Putting a student's values into a formula."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from grader.document.boxes import Box, Form, fenced
from grader.document.markup import Formula
from grader.document.passage import SLOT, Maths, Shown
from grader.document.tex import read_tex
from grader.errors import ExerciseError
from grader.notation.print.latex import latex

NUMERAL = re.compile(r"([-−]?)([0-9]+(?:\.[0-9]+)?)(?:e\+?(-?)0*([0-9]+))?")
_RATIO = re.compile(r"-?[0-9]+/[0-9]+")
# Controls, bidirectional overrides, slot marks, and what XML or UTF-8 cannot hold.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069"
    "\ud800-\udfff\ue000-\ue003\ufffe\uffff]"
)
_TEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "{}_&%$#"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)
_OPEN_TEXT = re.compile(r"\\(?:text[a-z]{0,2}|mbox)\s*\{[^{}]*\Z")
_RELATION_LAST = re.compile(r"(?:=|\\approx\s|\\propto\s)\s*\Z")
_SIMPLE_BASES = (Form.NUMBER, Form.VARIABLE, Form.TEXT, Form.FENCED, Form.ACCENT)


def printable(text: str) -> str:
    """Text without the characters that would act on a terminal, or break a page."""
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def tex_escaped(text: str) -> str:
    return printable(text).translate(_TEX_ESCAPES)


def tree_formula(maths: Maths) -> Formula:
    tex = _value_tex(maths)
    return Formula(tex, read_tex(tex))


def filled_box(formula: Formula, values: Sequence[Shown]) -> Box:
    return with_fillings(formula, *fillings(formula, values)) if formula.slots else formula.box


def fillings(formula: Formula, values: Sequence[Shown]) -> list[str]:
    """The LaTeX for each of the formula's slots."""
    return [_value_tex(values[int(slot)]) for slot in formula.slots]


# The same box comes back for the same values, so what is written from it is remembered too.
@lru_cache(maxsize=4096)
def with_fillings(formula: Formula, *fillings: str) -> Box:
    return _filled(formula.box, dict(zip(formula.slots, fillings, strict=True)))


def filled_tex(formula: Formula, values: Sequence[Shown]) -> str:
    """The formula as LaTeX, for the outputs that set it themselves."""

    def fill(mark: re.Match[str]) -> str:
        tex = _value_tex(values[int(mark[1])])
        before, after = formula.tex[: mark.start()], formula.tex[mark.end() :].lstrip()
        if after.startswith("^") and read_tex(tex).form not in _SIMPLE_BASES:
            tex = rf"\left({tex}\right)"
        if _OPEN_TEXT.search(before):
            return f"${tex}$"
        # Braces make it one argument, but TeX cannot break a line inside them.
        is_whole_side = _RELATION_LAST.search(before) and (not after or after[0] in "=.,\\")
        return tex if is_whole_side else f"{{{tex}}}"

    return SLOT.sub(fill, formula.tex)


def _filled(box: Box, tex_by_slot: Mapping[str, str]) -> Box:
    if box.form is Form.HOLE:
        return read_tex(tex_by_slot[box.text])
    if not box.children:
        return box
    children = [_filled(child, tex_by_slot) for child in box.children]
    is_power_of_hole = box.nucleus.form is Form.HOLE and box.children[-1].items
    if is_power_of_hole and children[0].form not in _SIMPLE_BASES:
        # −3 squared is not −3².
        children[0] = fenced("(", children[0], ")")
    return Box(box.form, box.text, tuple(children))


def _value_tex(value: Shown) -> str:
    if isinstance(value, Maths):
        return printable(latex(value.tree))
    if isinstance(value, str):
        return ", ".join(map(_piece_tex, value.split(", ")))
    raise ExerciseError("A table or plot cannot go inside a formula.", "Move it outside the $ $.")


@lru_cache(maxsize=4096)
def _piece_tex(text: str) -> str:
    if _RATIO.fullmatch(text):
        return text
    if text in ("inf", "-inf"):
        return text.replace("inf", r"\infty")
    numeral = NUMERAL.fullmatch(text)
    if not numeral:
        return rf"\text{{{tex_escaped(text)}}}"
    sign, digits, power_sign, power = numeral.groups()
    scale = rf"\times 10^{{{power_sign}{power}}}" if power else ""
    return f"{'-' if sign else ''}{digits}{scale}"
