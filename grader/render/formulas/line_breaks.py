"""Where a formula may break across lines. Neither browsers nor Typst choose well by themselves."""

from dataclasses import dataclass
from itertools import zip_longest

from grader.document.boxes import NAMED_OPERATORS, OPERATORS, Box, Form, flattened

# Widths are in characters, roughly.
_SHORT = 8  # a run this short is not left on a line by itself
_LONG = 18  # a run this long may also break inside brackets, or between factors
_TOO_LONG = 21  # past this, between any two factors
_SCRIPT_SIZE = 0.7
_HOLDS_ON = (*OPERATORS, *NAMED_OPERATORS, Form.OPEN, Form.SPACE)
_FACTORS = (Form.FRACTION, Form.BINOMIAL, Form.FENCED, Form.OPEN, *NAMED_OPERATORS)


@dataclass(slots=True)
class Run:
    """Boxes that stay on one line."""

    items: list[Box]
    width: float = 0


def runs(box: Box) -> list[Run]:
    found = [Run([])]
    depth = 0
    items = flattened(box)
    for item, following in zip_longest(items, items[1:]):
        run = found[-1]
        size = width(item)
        # A function cannot be parted from its bracket, so both must fit.
        has_bracket = item.form is Form.FUNCTION and following and following.form is Form.FENCED
        needed = size + (width(following) if has_bracket else 0)
        if run.width > _SHORT and _may_break(run, item.nucleus.form, depth, needed):
            found.append(run := Run([]))
        run.items.append(item)
        run.width += size
        depth += (item.form is Form.OPEN) - (item.nucleus.form is Form.CLOSE)
    return found


def _may_break(run: Run, following: Form, depth: int, size: float) -> bool:
    last = run.items[-1].nucleus.form
    if following in (Form.RELATION, Form.BINARY) or last is Form.COMMA:
        return depth <= 0 or run.width + size > _LONG
    if last in _HOLDS_ON or following in (Form.CLOSE, Form.COMMA, Form.ORDINARY):
        return False
    is_due = depth <= 0 and run.width > _LONG and following in _FACTORS
    return is_due or run.width + size > _TOO_LONG


def width(box: Box) -> float:
    if not box.children:
        return 1 if box.form is Form.SPACE else len(box.text) + (box.form in OPERATORS)
    if box.form is Form.ARRAY:
        # Each column is as wide as its widest cell, which in a diagonal matrix no row shows.
        columns = zip_longest(*(map(width, row.children) for row in box.children), fillvalue=0)
        return sum(map(max, columns)) + 1
    widths = list(map(width, box.children))
    if box.form in (Form.ROW, Form.FENCED, Form.ACCENT):
        return sum(widths)
    if box.form is Form.SCRIPTS:
        return widths[0] + _SCRIPT_SIZE * max(widths[1:])
    return max(widths) + 1
