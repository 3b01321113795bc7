"""All that follows from a question's public shape, worked out once for every answer to it."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import product

from grader.marking.equivalence.domain import Domain, Point
from grader.marking.equivalence.sampling import Sampler
from grader.marking.equivalence.smoothness import Prover
from grader.marking.shape import Kind, Shape, Symbol
from grader.notation.edit import free_entries
from grader.notation.evaluate.walk import Scope, common_length
from grader.notation.parse.vocabulary import Vocabulary
from grader.notation.tree import Node


class Space:
    def __init__(self, symbols: tuple[Symbol, ...], wrt: tuple[str, ...], varied: bool) -> None:
        self.domain = Domain(symbols)
        self.vectors = tuple([symbol.name for symbol in symbols if symbol.length])
        self.names = tuple([symbol.name for symbol in symbols])
        self._unknowns = () if varied else wrt
        self.sampler = Sampler(self.domain, wrt if varied else ())

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.names, self.vectors, self._unknowns)

    @cached_property
    def prover(self) -> Prover:
        return Prover(self.domain)

    def indices(self, *trees: Node) -> dict[str, list[str]]:
        """Each index that is outside any sum, with the vectors that it runs over."""
        found: dict[str, list[str]] = {}
        if self.vectors:
            for tree in trees:
                for entry in free_entries(tree):
                    found.setdefault(str(entry.index), []).append(entry.name)
        return found


_IN_SYMBOLS = (Kind.EXPRESSION, Kind.EQUATION)
_space = lru_cache(maxsize=512)(Space)


def space_of(shape: Shape) -> Space:
    if shape.kind not in _IN_SYMBOLS:
        return _space((), (), False)
    varied = shape.kind is Kind.EXPRESSION and shape.up_to is not None
    return _space(shape.symbols, shape.wrt if varied or shape.kind is Kind.EQUATION else (), varied)


def scopes(point: Point, indices: dict[str, list[str]]) -> Iterator[Scope]:
    """The point's values, once for each entry that the free indices pick."""
    if not indices:
        yield point.values
        return
    ranges = [range(1, common_length(point.values, names[:1]) + 1) for names in indices.values()]
    for picked in product(*ranges):
        yield {**point.values, **dict(zip(indices, picked, strict=True))}
