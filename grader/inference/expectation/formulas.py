"""Formulas that are derived once, checked in numbers, and kept as plain data."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from grader.inference.estimation.cache import cached, digest
from grader.inference.estimation.derivation import fingerprint
from grader.inference.expectation.sampling_model import SamplingModel
from grader.inference.model.model import Method
from grader.notation.print.text import plain
from grader.notation.storage import tree_from_json, tree_to_json
from grader.notation.tree import Items, Node

# Raise this when a change to the code would change one of these derivations.
_REVISION = 5


@dataclass(frozen=True, slots=True)
class Formulas:
    """By name. One that was sought and is missing has no formula."""

    trees: Mapping[str, Node] = field(default_factory=dict)

    def listed(self, name: str) -> tuple[Node, ...]:
        tree = self.trees.get(name)
        return tree.items if isinstance(tree, Items) else ()

    def rows(self, name: str) -> list[tuple[Node, ...]]:
        return [row.items for row in self.listed(name) if isinstance(row, Items)]

    def to_json(self) -> dict[str, Any]:
        return {name: tree_to_json(tree) for name, tree in self.trees.items()}

    @staticmethod
    def from_json(record: Mapping[str, Any]) -> Formulas:
        return Formulas({name: tree_from_json(tree) for name, tree in record.items()})


# Takes the model, and the formulas that the derivation is about.
Derive = Callable[..., Formulas]


def derived(derive: Derive, sampling: SamplingModel, *about: Node) -> Formulas:
    """The result of a derivation, from the cache on disk if it is there."""
    model = sampling.model
    used = sorted(model.data_names(Method.MLE))
    data = [[sample.get(name) for name in used] for sample in sampling.samples]
    lines = [f.written and plain(f.written) for f in model.likelihood]
    key = digest(
        _REVISION,
        derive.__name__,
        fingerprint(model, Method.MLE),
        lines,
        data,
        [*map(plain, about)],
    )
    return cached(key, lambda: derive(sampling, *about).to_json(), Formulas.from_json)
