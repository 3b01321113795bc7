"""A student's values put into the slots of a formula, as boxes or as LaTeX."""

import re
from collections.abc import Mapping, Sequence

from grader.document.boxes import Box, Form, fenced
from grader.document.markup import TexFormula
from grader.document.passage import SLOT, Maths, Shown
from grader.document.tex import read_tex
from grader.errors import ExerciseError
from grader.render.escaping import printable, tex_escaped

NUMERAL = re.compile(r"([-−]?)([0-9]+(?:\.[0-9]+)?)(?:e\+?(-?)0*([0-9]+))?")
_RATIO = re.compile(r"-?[0-9]+/[0-9]+")
_OPEN_TEXT = re.compile(r"\\(?:text[a-z]{0,2}|mbox)\s*\{[^{}]*\Z")
_RELATION_LAST = re.compile(r"(?:=|\\approx\s|\\propto\s)\s*\Z")
_SIMPLE_BASES = (Form.NUMBER, Form.VARIABLE, Form.TEXT, Form.FENCED, Form.ACCENT)


def slot_values(formula: TexFormula, values: Sequence[Shown]) -> tuple[str, ...]:
    """The LaTeX for each of the formula's slots."""
    return tuple([_value_tex(values[int(slot)]) for slot in formula.slots])


def filled_box(formula: TexFormula, values: Sequence[str]) -> Box:
    if not values:
        return formula.box
    return _filled(formula.box, dict(zip(formula.slots, values, strict=True)))


def filled_tex(formula: TexFormula, values: Sequence[str]) -> str:
    """The formula as LaTeX, for the outputs that set it themselves."""

    def fill(mark: re.Match[str]) -> str:
        tex = values[formula.slots.index(mark[1])]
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
    if box.form is Form.SLOT:
        return read_tex(tex_by_slot[box.text])
    if not box.children:
        return box
    children = [_filled(child, tex_by_slot) for child in box.children]
    is_power_of_slot = box.nucleus.form is Form.SLOT and box.children[-1].items
    if is_power_of_slot and children[0].form not in _SIMPLE_BASES:
        # −3 squared is not −3².
        children[0] = fenced("(", children[0], ")")
    return Box(box.form, box.text, tuple(children))


def _value_tex(value: Shown) -> str:
    if isinstance(value, Maths):
        return printable(value.tex)
    if isinstance(value, str):
        return ", ".join(map(_piece_tex, value.split(", ")))
    raise ExerciseError("A table or plot cannot go inside a formula.", "Move it outside the $ $.")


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
