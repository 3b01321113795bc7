"""A formula with one student's numbers put in, as LaTeX that the whole class can share."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import count

from grader.document.passage import Passage, slot
from grader.notation.edit import substitute
from grader.notation.identity import SameTree
from grader.notation.parse.reader import read_formula
from grader.notation.print.latex import latex
from grader.notation.tree import Node

# Signs, bars and exponents decide the brackets, and these digits do not.
_DIGITS = re.compile(r"(?:(?<=[ /])|(?<= -))([0-9.]+)")
_NEVER_TYPED = "0" * 41
_STAND_IN = re.compile(rf"([0-9]+)\.{_NEVER_TYPED}")


def filled_in(tree: Node, numerals: Mapping[str, str]) -> Passage:
    """The formula with each name replaced by a numeral. Its source goes between `$` signs."""
    pieces = _DIGITS.split(" " + " ".join(numerals.values()))
    source, order = _with_slots(SameTree(tree), tuple(numerals), *pieces[::2])
    return Passage(source, tuple([pieces[2 * at + 1] for at in order]))


@lru_cache(maxsize=1024)
def _with_slots(
    formula: SameTree, names: tuple[str, ...], first: str, *between: str
) -> tuple[str, list[int]]:
    """The LaTeX, and which run of digits goes in each of its slots."""
    text = first + "".join(map(f"{{}}.{_NEVER_TYPED}{{}}".format, count(), between))
    stand_ins = dict(zip(names, map(read_formula, text.split()), strict=True))
    pieces = _STAND_IN.split(latex(substitute(formula.tree, stand_ins)))
    order = list(map(int, pieces[1::2]))
    pieces[1::2] = map(slot, range(len(order)))
    return "".join(pieces), order
