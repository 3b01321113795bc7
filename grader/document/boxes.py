"""The layout tree of a formula, from which MathML, Typst and terminal text are written."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto


class Form(IntEnum):
    # A box with text.
    VARIABLE = auto()
    NUMBER = auto()
    TEXT = auto()
    ORDINARY = auto()  # any other upright symbol
    FUNCTION = auto()
    LIMIT = auto()  # a function that takes its subscript underneath: max, lim
    LARGE = auto()  # Σ, Π, ∫
    SIGN = auto()
    BINARY = auto()
    RELATION = auto()
    COMMA = auto()
    OPEN = auto()
    CLOSE = auto()
    SPACE = auto()  # the text is its width in em
    SLOT = auto()  # the text is the number of a slot
    # A box with children.
    ROW = auto()
    FRACTION = auto()  # top, bottom
    BINOMIAL = auto()  # top, bottom
    ROOT = auto()  # body, degree
    SCRIPTS = auto()  # base, subscript, superscript
    STACK = auto()  # base, below, above
    ACCENT = auto()  # base; the text is a combining mark
    FENCED = auto()  # opening bracket, body, closing bracket
    ARRAY = auto()  # rows of cells; the text has l, c or r for each column, and repeats


@dataclass(frozen=True, slots=True, eq=False)
class Box:
    form: Form
    text: str = ""
    children: tuple[Box, ...] = ()

    @property
    def items(self) -> tuple[Box, ...]:
        """The boxes side by side in this one."""
        return self.children if self.form is Form.ROW else (self,)

    @property
    def nucleus(self) -> Box:
        """The box without its scripts."""
        return self.children[0] if self.form in (Form.SCRIPTS, Form.STACK) else self


EMPTY = Box(Form.ROW)
OPERATORS = (Form.SIGN, Form.BINARY, Form.RELATION, Form.COMMA)
NAMED_OPERATORS = (Form.FUNCTION, Form.LIMIT, Form.LARGE)
_TALL = (Form.FRACTION, Form.BINOMIAL, Form.LARGE, Form.ARRAY)


def row(items: Sequence[Box]) -> Box:
    if len(items) == 1:
        return items[0]
    return Box(Form.ROW, "", tuple(items)) if items else EMPTY


def fenced(opening: str, body: Box, closing: str) -> Box:
    return Box(Form.FENCED, "", (Box(Form.OPEN, opening), body, Box(Form.CLOSE, closing)))


def is_tall(box: Box) -> bool:
    """Whether brackets round the box must grow."""
    if box.form is Form.SCRIPTS:
        return is_tall(box.nucleus)
    return box.form in _TALL or any(map(is_tall, box.children))


def flattened(box: Box) -> list[Box]:
    """The items of a row, with inner rows and brackets that need not grow opened out."""
    items: list[Box] = []
    for item in box.items:
        if item.form is Form.ROW:
            items += flattened(item)
        elif item.form is Form.FENCED and not is_tall(item):
            opening, body, closing = item.children
            items += (opening, *flattened(body), closing)
        else:
            items.append(item)
    return items
