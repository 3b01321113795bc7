"""A question's symbols, with their vocabulary, sample points and proved signs."""

from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from itertools import product

from grader.errors import ExerciseError
from grader.marking.equivalence.domain import Domain, Point
from grader.marking.equivalence.sampling import Sampler
from grader.marking.equivalence.smoothness import Prover
from grader.marking.shape import Symbol
from grader.notation.defined.table import DEFINITIONS
from grader.notation.edit import children, free_entries, free_indices, free_names, rename_index
from grader.notation.evaluate.arithmetic import OPERATIONS
from grader.notation.evaluate.walk import Scope, common_length
from grader.notation.functions import OF_VECTORS
from grader.notation.parse.vocabulary import Vocabulary
from grader.notation.tree import Call, Entry, Name, Node


class Space:
    def __init__(self, symbols: tuple[Symbol, ...], wrt: tuple[str, ...], varied: bool) -> None:
        self.domain = Domain(symbols)
        self.vectors = tuple(symbol.name for symbol in symbols if symbol.length)
        self.names = tuple(symbol.name for symbol in symbols)
        self._unknowns = () if varied else wrt
        self.sampler = Sampler(self.domain, wrt if varied else ())

    @cached_property
    def vocabulary(self) -> Vocabulary:
        symbols = self.domain.symbols.values()
        lengths = {symbol.name: symbol.length for symbol in symbols if symbol.length}
        estimates = [symbol.name for symbol in symbols if symbol.is_estimate]
        return Vocabulary(self.names, lengths, (*self._unknowns, *estimates))

    @cached_property
    def prover(self) -> Prover:
        return Prover(self.domain)

    def require_real(self, reference: Node) -> None:
        """Refuse a reference that is not one real formula in the symbols."""
        if undeclared := free_names(reference).difference(self.names, free_indices(reference)):
            raise ExerciseError(f"The right answer uses '{min(undeclared)}', which is no symbol.")
        _require_real(reference, self.vectors)

    def indices(self, *trees: Node) -> dict[str, list[str]]:
        """Each index that is outside any sum, with the vectors that it runs over."""
        found: dict[str, list[str]] = {}
        if self.vectors:
            for tree in trees:
                for entry in free_entries(tree):
                    found.setdefault(str(entry.index), []).append(entry.name)
        return found


# A key, its named mistakes and its later stages have the same symbols, and so share their points.
space_of = lru_cache(maxsize=512)(Space)
NO_SYMBOLS = Space((), (), False)


def with_our_index(answer: Node, ours: Collection[str]) -> Node:
    """`c_k/N` is `c_i/N`."""
    theirs = free_indices(answer)
    return rename_index(answer, theirs[0], min(ours)) if len(theirs) == len(ours) == 1 else answer


def scopes(point: Point, indices: dict[str, list[str]]) -> Iterator[Scope]:
    """The point's values, once for each entry that the free indices pick."""
    if not indices:
        yield point.values
        return
    ranges = [range(1, common_length(point.values, names[:1]) + 1) for names in indices.values()]
    for picked in product(*ranges):
        yield {**point.values, **dict(zip(indices, picked, strict=True))}


def _require_real(tree: Node, vectors: Collection[str]) -> None:
    parts = children(tree)
    match tree:
        case Entry(name) | Call("at" | "len" | "sort" | "quantile", (Name(name), *_)):
            if name not in vectors:
                raise ExerciseError(f"'{name}' is used as a vector.", "Give it a 'length'.")
            parts = parts[1:]
        case Name(name) if name in vectors:
            raise ExerciseError(f"The vector '{name}' is used as a number.", f"Write {name}_i.")
        case Call("at", (Call("sort"), _)):
            pass
        case Call(function) if function in OF_VECTORS or not (
            function in OPERATIONS or function in DEFINITIONS
        ):
            raise ExerciseError(f"'{function}' cannot be part of a formula that is asked for.")
    for part in parts:
        _require_real(part, vectors)
