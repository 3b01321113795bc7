"""Boxes as one line of Unicode that reads unambiguously in a terminal."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from grader.document.boxes import NAMED_OPERATORS, OPERATORS, Box, Form, flattened

_SUPERSCRIPTS = dict(zip("0123456789−′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻′", strict=True))
_SUBSCRIPTS = dict(zip("0123456789−+ijkn", "₀₁₂₃₄₅₆₇₈₉₋₊ᵢⱼₖₙ", strict=True))
# Terminal fonts have the left-hand forms less often, or draw them wider than a cell.
_PLAINER = str.maketrans("∑∏∼∣⋅∗ϵϕ⟹⟺", "ΣΠ~|·*εφ⇒⇔")
_ACCENT_NAMES = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar"}
_CLOSED = (Form.FENCED, Form.BINOMIAL, Form.ACCENT, Form.ROOT)
_CASE_WORDS = ("if", "for", "when", "otherwise", "else", "with", "on")
_GLUED = frozenset("!′%./|‖°")


def maths_text(box: Box) -> str:
    """Only an array, such as aligned working, takes several lines."""
    return _text(box).translate(_PLAINER).strip("\n")


# Brackets and spaces depend on the text inside, which deep nesting would write again and again.
@lru_cache(maxsize=4096)
def _text(box: Box) -> str:
    match box.form, box.children:
        case Form.ROW, _:
            return _row(flattened(box))
        case Form.SPACE, _:
            return " " * (1 + 2 * int(float(box.text)))
        case Form.FRACTION, (top, bottom):
            return f"{_numerator(top)}/{_grouped(bottom)}"
        case Form.BINOMIAL, (top, bottom):
            return f"C({_text(top)}, {_text(bottom)})"
        case Form.ROOT, (body, degree):
            return f"{_script(degree, '', _SUPERSCRIPTS)}√({_text(body)})"
        case Form.SCRIPTS | Form.STACK, (base, below, above):
            return _scripts(base, below, above)
        case Form.ACCENT, (base,):
            return _accented(_text(base), box.text)
        case Form.FENCED, (opening, body, closing):
            inside = _array(body, "; ") if body.form is Form.ARRAY else _text(body)
            return opening.text + inside + (closing.text or ("}" if opening.text == "{" else ""))
        case Form.ARRAY, _:
            return _array(box, "\n")
    is_styled_letter = box.form is not Form.TEXT and box.text >= "\U0001d400"
    return unicodedata.normalize("NFKC", box.text) if is_styled_letter else box.text


def _row(items: Sequence[Box]) -> str:
    line = ""
    for at, item in enumerate(items):
        text = _text(item)
        before, after = items[at - 1] if at else None, items[at + 1 : at + 2]
        if item.form is Form.FRACTION and _is_factor(before, after):
            text = f"({text})"
        if before and not line.endswith(" ") and not text.startswith(" "):
            line += " " * _is_spaced(before, item)
        line += text
    return line


def _is_factor(before: Box | None, after: Sequence[Box]) -> bool:
    """Whether a fraction has a neighbour that a bare slash could be read as reaching."""
    loose = (Form.RELATION, Form.COMMA, Form.OPEN, Form.CLOSE, Form.SPACE, Form.SIGN)
    neighbours = [box.nucleus for box in (before, *after) if box]
    return any(box.form not in loose and box.text not in ("+", "−", ".") for box in neighbours)


def _is_spaced(before: Box, after: Box) -> bool:
    left, right = before.nucleus, after.nucleus
    if right.form in (Form.COMMA, Form.CLOSE) or left.form in (Form.OPEN, Form.SIGN):
        return False
    if left.form in OPERATORS or right.form in OPERATORS:
        return True
    if Form.TEXT in (before.form, after.form):
        # Text brings its own spaces, but must not merge with a symbol's name.
        touching = _text(before)[-1:] + _text(after)[:1]
        return before.form is not after.form and touching.isalnum()
    if before is not left and left.form in NAMED_OPERATORS:
        return left.form is not Form.FUNCTION or right.form not in (Form.OPEN, Form.FENCED)
    if left.text in _GLUED - {"!"} or right.text in _GLUED or left.text == "∂":
        return False
    if before is not left and "^" in _text(before):
        return True
    if right.form in (Form.OPEN, Form.FENCED):
        return left.form in (Form.FRACTION, Form.BINOMIAL, Form.LARGE)
    is_coefficient = before.form is Form.NUMBER and right.form is Form.VARIABLE
    is_differential = before.text == "d" and right.form is Form.VARIABLE
    return not (is_coefficient or is_differential) or len(right.text) > 1


def _numerator(box: Box) -> str:
    is_derivative = [item.text for item in box.items][:1] in (["∂"], ["d"])
    is_simple = not any(item.form in OPERATORS or item.children for item in box.items)
    return _text(box) if is_derivative and is_simple else _grouped(box)


def _grouped(box: Box) -> str:
    """The text, in brackets unless it is one term that nothing can split."""
    text = _text(box)
    return text if _is_unit(flattened(box)) else f"({text})"


def _is_unit(items: Sequence[Box]) -> bool:
    forms = [item.nucleus.form for item in items]
    if len(items) == 1:
        return forms[0] not in (Form.FRACTION, Form.ARRAY) and "^" not in _text(items[0])
    if len(items) == 2 and items[0].text in ("∂", "d"):
        return True
    if forms[:1] == [Form.FUNCTION] or [item.text for item in items[:2]] == ["P", "("]:
        forms = forms[1:]
    depth = 0
    for at, form in enumerate(forms, 1):
        depth += (form is Form.OPEN) - (form is Form.CLOSE)
        if depth <= 0:
            return at == len(forms) and form in (Form.CLOSE, *_CLOSED)
    return False


def _scripts(base: Box, below: Box, above: Box) -> str:
    if base.form is Form.LARGE and above.items:
        return f"{base.text}[{_compact(below)}..{_compact(above)}]"
    is_bare = base.form is not Form.ROW and not above.items
    is_bare = is_bare or base.form in (*NAMED_OPERATORS, Form.CLOSE) or not base.items
    text = _text(base) if is_bare else _grouped(base)
    return text + _script(below, "_", _SUBSCRIPTS) + _script(above, "^", _SUPERSCRIPTS)


def _script(box: Box, mark: str, small: dict[str, str]) -> str:
    compact = _compact(box)
    if all(character in small for character in compact):
        return "".join(small[character] for character in compact)
    is_bare = mark and len(box.items) == 1 and not box.children and " " not in compact
    return f"{mark}{compact}" if is_bare else f"{mark}({_text(box)})"


def _compact(box: Box) -> str:
    text = _text(box)
    return text.replace(" = ", "=").replace(" − ", "−").replace(" + ", "+")


def _accented(text: str, mark: str) -> str:
    return text + mark if len(text) == 1 else f"{_ACCENT_NAMES.get(mark, 'accent')}({text})"


def _array(box: Box, between_rows: str) -> str:
    rows = [[_text(cell) for cell in line.children] for line in box.children]
    if box.text == "l":
        return between_rows.join(map(_case, rows))
    if box.text != "rl":
        return between_rows.join(map(", ".join, rows))
    indent = min(16, max(len(cells[0]) for cells in rows))
    return between_rows.join(" ".join((first.rjust(indent), *rest)) for first, *rest in rows)


def _case(cells: Sequence[str]) -> str:
    value, *conditions = cells
    # A bare condition would read as a further factor of the value.
    worded = (c if c.startswith(_CASE_WORDS) else f"if {c}" for c in conditions if c)
    return " ".join((value, *worded))
