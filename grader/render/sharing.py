"""Writing once what many students share: most prompts, every guide, and the model's formulas."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from grader.document.passage import Maths, Passage
from grader.notation.identity import SameTree

Written = TypeVar("Written")
_REMEMBERED = 2048


def shared(write: Callable[[Passage], Written]) -> Callable[[Passage], Written]:
    """`write`, remembering its results for passages that have no table or plot."""

    @lru_cache(maxsize=_REMEMBERED)
    def write_once(source: str, *keys: str | SameTree) -> Written:
        values = [key if isinstance(key, str) else Maths(key.tree) for key in keys]
        return write(Passage(source, tuple(values)))

    def write_shared(passage: Passage) -> Written:
        keys: list[str | SameTree] = []
        for value in passage.values:
            if isinstance(value, str):
                keys.append(value)
            elif isinstance(value, Maths):
                keys.append(SameTree(value.tree))
            else:
                return write(passage)
        return write_once(passage.source, *keys)

    return write_shared
