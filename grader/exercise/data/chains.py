"""Draws in which each value depends on those before it: autoregressions and Markov chains."""

from collections.abc import Collection
from dataclasses import replace

from numpy.random import Generator

from grader.errors import ExerciseError, Place
from grader.exercise.data.distributions import DECIMALS_LIMIT, from_family, usual_decimals
from grader.exercise.data.formulas import Functions, SpecFormula, Values
from grader.inference.families.table import bind
from grader.inference.text.arguments import as_whole
from grader.notation.budget import spend_operations
from grader.notation.edit import call, free_names, number, replace_nodes
from grader.notation.lags import shifted, shifted_entries
from grader.notation.tree import Call, Name, Node
from grader.notation.values import Value, members

CHAIN_LIMIT = 5_000

_OPERATIONS_A_STEP = 100
_USAGE = "Write, say, x: ~ normal(0.5*x[i - 1], 1, size=20, start=0)."


class Chain:
    """A draw that names its own entry. It is called with each student's values and stream."""

    def __init__(
        self, name: str, draw: Call, indices: Collection[str], place: Place, functions: Functions
    ) -> None:
        self._name = name
        backs = [-x.shift for x in shifted_entries(draw, indices) if x.vector == name]
        keywords = dict(draw.keywords)
        if not backs or min(backs) < 1 or not {"size", "start"} <= keywords.keys():
            cause = (
                f"To draw '{name}' from its earlier values, look back, and give a size and a start."
            )
            raise ExerciseError(cause, _USAGE)
        self._order = max(backs)
        self._options = {
            key: SpecFormula(keywords.pop(key), place, functions)
            for key in ("size", "start", "decimals")
            if key in keywords
        }

        def at_step(node: Node) -> Node | None:
            if not (entry := shifted(node, indices)):
                return None
            if entry.vector == name:
                return Name(_earlier(-entry.shift))
            return call(
                "at", Name(entry.vector), call("+", Name(entry.letter), number(entry.shift))
            )

        found = bind(replace(draw, keywords=tuple(keywords.items())))
        trees = [replace_nodes(tree, at_step) for tree in found.arguments]
        if any(
            name in free_names(tree) for tree in (*trees, *(x.tree for x in self._options.values()))
        ):
            raise ExerciseError(f"Only the earlier entries of '{name}' have values yet.", _USAGE)
        self._family, self._indices = found.family, indices
        self._arguments = [SpecFormula(tree, place, functions) for tree in trees]

    def __call__(self, values: Values, rng: Generator) -> Value:
        size = as_whole(self._options["size"](values), self._order, CHAIN_LIMIT, "'size'")
        chain = list(members(self._options["start"](values)))
        if len(chain) != self._order:
            cause = f"This looks {self._order} back, so 'start' needs that many values."
            raise ExerciseError(cause, "Give the first values as a list.")
        spend_operations(_OPERATIONS_A_STEP * size)
        decimals = None
        if "decimals" in self._options:
            wanted = self._options["decimals"](values)
            decimals = as_whole(wanted, -DECIMALS_LIMIT, DECIMALS_LIMIT, "'decimals'")
        scope = dict(values)
        while len(chain) < size:
            scope |= dict.fromkeys(self._indices, len(chain) + 1)
            scope |= {_earlier(back): chain[-back] for back in range(1, self._order + 1)}
            arguments = [argument(scope) for argument in self._arguments]
            if decimals is None and not self._family.factor and "x" not in self._family.whole:
                decimals = usual_decimals(self._family, arguments)
            chain.append(from_family(self._family, arguments, decimals)(rng, None))
        return tuple(chain)


def _earlier(back: int) -> str:
    """The name of an earlier value, which no entry can have."""
    return f"{back} back"
