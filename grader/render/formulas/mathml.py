"""Boxes as MathML Core, which browsers set with no script and screen readers speak."""

import re
from collections.abc import Sequence
from html import escape
from itertools import zip_longest

from grader.document.boxes import NAMED_OPERATORS, OPERATORS, Box, Form, flattened, is_tall
from grader.render.formulas.line_breaks import Run, runs, width

WIDE = ' class="wide-formula"'  # it may not fit a phone, even when broken
_PHONE_CHARACTERS = 20
_BAR = "¯"
_ACCENTS = dict(zip("\u0302\u0303\u0304\u0305\u0307\u0308\u030c\u20d7", "ˆ˜¯¯˙¨ˇ→", strict=True))
_ALIGNMENTS = {"l": "left", "c": "center", "r": "right"}
_THIN = '<mspace width="0.167em"/>'
_LEAVES = {
    Form.VARIABLE: "<mi>{}</mi>",
    Form.NUMBER: "<mn>{}</mn>",
    Form.TEXT: "<mtext>{}</mtext>",
    Form.ORDINARY: '<mi mathvariant="normal">{}</mi>',
    Form.FUNCTION: '<mi mathvariant="normal">{}</mi>',
    Form.LIMIT: '<mo movablelimits="true" lspace="0" rspace="0">{}</mo>',
    Form.LARGE: '<mo lspace="0" rspace="0">{}</mo>',
    Form.SIGN: '<mo form="prefix" lspace="0" rspace="0">{}</mo>',
    Form.BINARY: '<mo form="infix">{}</mo>',
    Form.RELATION: '<mo form="infix" stretchy="false">{}</mo>',
    Form.COMMA: "<mo>{}</mo>",
    Form.OPEN: '<mo form="prefix" stretchy="false">{}</mo>',
    Form.CLOSE: '<mo form="postfix" stretchy="false">{}</mo>',
    Form.SPACE: '<mspace width="{}em"/>',
}
_BRACKETS = (Form.OPEN, Form.CLOSE, Form.FENCED, Form.SPACE)


def mathml(box: Box, display: bool = False) -> str:
    """A `math` element. Its children are the runs between which a narrow page may break it."""
    pieces = runs(box)
    is_wide = any(run.width > _PHONE_CHARACTERS for run in pieces)
    attributes = ' display="block"' * display + WIDE * is_wide
    return f"<math{attributes}>{_runs(pieces, display)}</math>"


def _runs(pieces: Sequence[Run], display: bool, *, tight: bool = False) -> str:
    written = []
    for run, following in zip_longest(pieces, pieces[1:]):
        is_spaced = following and _needs_space(run.items[-1].nucleus, following.items[0].nucleus)
        space = _THIN if is_spaced else ""
        written.append(f"<mrow>{_items(run.items, display, tight=tight)}{space}</mrow>")
    return "".join(written)


def _row(box: Box, display: bool, *, tight: bool = False) -> str:
    """A row inside a fraction, root, script, cell or tall brackets. A long one wraps there."""
    items = flattened(box)
    if len(items) > 1 and width(box) > _PHONE_CHARACTERS and len(pieces := runs(box)) > 1:
        return f'<mrow><mrow class="wraps">{_runs(pieces, display, tight=tight)}</mrow></mrow>'
    return f"<mrow>{_items(items, display, tight=tight)}</mrow>"


def _items(items: Sequence[Box], display: bool, *, tight: bool = False) -> str:
    written = []
    for before, item in zip((None, *items), items, strict=False):
        if before and _needs_space(before.nucleus, item.nucleus):
            written.append(_THIN)
        if tight and item.form in (Form.BINARY, Form.RELATION):
            written.append(f'<mo lspace="0" rspace="0">{escape(item.text)}</mo>')
        else:
            written.append(_element(item, display))
    if len(items) > 1 and sum(item.form not in (Form.TEXT, Form.SPACE) for item in items) == 1:
        # MathML takes an operator with only text beside it for one big operator, unspaced inside.
        written.append("<mi></mi>")
    return "".join(written)


def _needs_space(before: Box, after: Box) -> bool:
    """TeX puts a thin space beside ln and Σ by itself, and MathML does not."""
    if before.form in OPERATORS or after.form in OPERATORS:
        return False
    if after.form in NAMED_OPERATORS:
        return before.form not in (Form.OPEN, Form.SPACE)
    return before.form in NAMED_OPERATORS and after.form not in _BRACKETS


def _script(box: Box) -> str:
    return _row(box, False, tight=True)


def _leaf(form: Form, text: str) -> str:
    if form is Form.VARIABLE and len(text) > 1:
        return f'<mi style="font-style:italic">{escape(text)}</mi>'
    if form is Form.TEXT and len(text) > _PHONE_CHARACTERS:
        words = re.sub("^ | $", "\xa0", escape(text, quote=False))
        return f'<mtext class="wraps">{words}</mtext>'
    return _LEAVES[form].format(escape(text, quote=False).replace(" ", "\xa0"))


def _element(box: Box, display: bool) -> str:
    if box.form in _LEAVES:
        return _leaf(box.form, box.text)
    match box.form, box.children:
        case Form.FRACTION, (top, bottom):
            return f"<mfrac>{_element(top, False)}{_element(bottom, False)}</mfrac>"
        case Form.BINOMIAL, (top, bottom):
            pair = _element(top, False) + _element(bottom, False)
            return f'<mrow><mo>(</mo><mfrac linethickness="0">{pair}</mfrac><mo>)</mo></mrow>'
        case Form.ROOT, (body, degree) if degree.items:
            return f"<mroot>{_element(body, display)}{_script(degree)}</mroot>"
        case Form.ROOT, (body, _):
            return f"<msqrt>{_element(body, display)}</msqrt>"
        case Form.SCRIPTS | Form.STACK, _:
            return _scripts(box, display)
        case Form.ACCENT, (base,):
            return _accented(_element(base, display), _ACCENTS[box.text])
        case Form.FENCED, (opening, body, closing) if is_tall(body):
            inside = _element(body, display)
            # Brackets that are even about the first line would stand far above the others.
            fit = ' symmetric="false"' * ('"wraps"' in inside and body.form is not Form.ARRAY)
            left, right = _fence(opening, "prefix", fit), _fence(closing, "postfix", fit)
            return f"<mrow>{left}{inside}{right}</mrow>"
        case Form.ARRAY, _:
            return _array(box, display)
    return _row(box, display)


def _accented(base: str, mark: str) -> str:
    if mark != _BAR:
        return f'<mover accent="true">{base}<mo stretchy="false">{mark}</mo></mover>'
    # Chromium does not stretch a bar, so the mean of xy would look like the mean of x times y.
    # A border draws it, and the unseen mark is for screen readers.
    barred = f'<mrow style="border-top:0.06em solid;padding-top:0.14em">{base}</mrow>'
    unseen = f'<mo style="font-size:0;opacity:0">{mark}</mo>'
    return f'<mover accent="true" style="padding-top:0.16em">{barred}{unseen}</mover>'


def _fence(bracket: Box, form: str, fit: str) -> str:
    return f'<mo form="{form}" stretchy="true"{fit}>{bracket.text}</mo>' if bracket.text else ""


def _scripts(box: Box, display: bool) -> str:
    base, below, above = box.children
    has_limits = base.form in (Form.LARGE, Form.LIMIT) and base.text not in "∫∬"
    if box.form is Form.STACK or (display and has_limits):
        tags = ("munder", "mover", "munderover")
    else:
        tags = ("msub", "msup", "msubsup")
    scripts = [_script(script) for script in (below, above) if script.items]
    if not scripts:
        return _element(base, display)
    tag = tags[2 if len(scripts) == 2 else not below.items]
    return f"<{tag}>{_element(base, display)}{''.join(scripts)}</{tag}>"


def _array(box: Box, display: bool) -> str:
    is_working = box.text == "rl"
    lines = []
    for line in box.children:
        cells = []
        for column, cell in enumerate(line.children):
            side = _ALIGNMENTS[box.text[column % len(box.text)]]
            cells.append(
                f'<mtd columnalign="{side}">{_element(cell, display and is_working)}</mtd>'
            )
        lines.append(f"<mtr>{''.join(cells)}</mtr>")
    style = ' class="working" displaystyle="true" columnspacing="0"' if is_working else ""
    if not is_working and (size := width(box)) > _PHONE_CHARACTERS:
        run = size + 2 * len(box.children[0].children)
        style = ' class="cases"' if box.text == "l" else f' class="shrinks" style="--run:{run:.0f}"'
    return f"<mtable{style}>{''.join(lines)}</mtable>"
