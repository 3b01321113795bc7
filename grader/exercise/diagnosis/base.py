"""A slip, which makes a wrong answer of a key, and a diagnosis, which a student is told."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from grader.notation.tree import Node

RARE = 1
_MARKED = re.compile("«(.*?)»")


@dataclass(frozen=True, slots=True)
class Diagnosis:
    id: str
    message: str  # true however the answer was reached, and holds no part of the key
    released_message: str = ""  # said only with the solutions, as it gives something away


@dataclass(slots=True)
class Slip:
    id: str
    how: str  # follows "This is what you get if"; a symbol in it is written «N»
    tree: Node  # the wrong answer
    rarity: int = 0  # 0 for a usual slip, then RARE; the higher, the less usual
    piece: Node | None = None  # the part of the wrong answer that holds the slip

    @property
    def is_rare(self) -> bool:
        return self.rarity > 0

    def sentence(self, symbol: Callable[[str], str] = str) -> str:
        how = _MARKED.sub(lambda x: symbol(x[1]), self.how)
        return f"This is what you get if{',' * how.startswith('in ')} {how}."
