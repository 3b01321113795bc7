"""Deriving a model's estimators, once an exercise. The result is plain data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import fmean
from typing import Any

import numpy as np

from grader.inference.estimation.cache import cached, digest
from grader.inference.estimation.solution import Solution, substituted
from grader.inference.model.model import Data, Method, Model, NoEstimate, cached_on_model
from grader.inference.model.region import region
from grader.inference.optimise.barrier_path import nearest_maximum
from grader.inference.optimise.objective import Objective
from grader.inference.optimise.surface import Surface
from grader.inference.symbolic.time_limit import OutOfTime
from grader.notation.edit import call
from grader.notation.print.text import plain
from grader.notation.storage import tree_from_json, tree_to_json
from grader.notation.tree import Node


@dataclass(frozen=True, slots=True, eq=False)
class Derivation:
    """Compared by identity, so that work done for one is cheap to look up."""

    method: Method
    solution: Solution | None
    note: str = ""  # why there is no formula
    # Where Newton's method starts, if every sample showed one peak with no close rival.
    start: tuple[float, ...] = ()
    # The equations' other solutions. For other data, one of them may be the maximum.
    rivals: tuple[Solution, ...] = ()
    has_other_peaks: bool = False  # so what Newton's method finds must stand against a search

    @property
    def estimators(self) -> Mapping[str, Node]:
        return self.solution.estimators if self.solution else {}

    @property
    def sequential(self) -> Mapping[str, Node]:
        return self.solution.sequential if self.solution else {}

    def estimator(self, of: Node) -> Node | None:
        """The formula for a parameter, a multiplier, or a formula in them."""
        return substituted(of, self.estimators) if self.solution else None

    def newton_maximum(self, objective: Objective) -> tuple[float, ...] | None:
        """The maximum, if it can be found from the start."""
        if len(self.start) != len(objective.names):
            return None
        with np.errstate(all="ignore"):
            surface = Surface(objective.identified())
            if (top := nearest_maximum(surface, np.array(self.start)[surface.free])) is None:
                return None
            if self.has_other_peaks:
                from grader.inference.optimise.search import Search

                if not Search(surface).is_unrivalled(top):
                    return None
        return tuple(surface.point(top).tolist())

    def to_json(self) -> dict[str, Any]:
        return {
            "method": self.method.value,
            "solution": self.solution and _solution_json(self.solution),
            "note": self.note,
            "start": list(self.start),
            "rivals": [*map(_solution_json, self.rivals)],
            "has_other_peaks": self.has_other_peaks,
        }

    @staticmethod
    def from_json(record: Mapping[str, Any]) -> Derivation:
        return Derivation(
            Method(record["method"]),
            record["solution"] and _solution_from(record["solution"]),
            record["note"],
            tuple(record["start"]),
            tuple(map(_solution_from, record["rivals"])),
            record.get("has_other_peaks", False),
        )


def _solution_json(solution: Solution) -> list[list[Any]]:
    return [
        [name, tree_to_json(formula), tree_to_json(solution.estimators[name])]
        for name, formula in solution.sequential.items()
    ]


def _solution_from(rows: list[list[Any]]) -> Solution:
    return Solution(
        {name: tree_from_json(formula) for name, formula, _ in rows},
        {name: tree_from_json(estimator) for name, _, estimator in rows},
    )


def fingerprint(model: Model, method: Method) -> str:
    """The same for two models only if they have the same derivation."""
    parameters = [
        (p.name, p.integer, *map(bool, (p.min, p.max, p.length, p.total))) for p in model.parameters
    ]
    lengths = sorted((name, plain(size)) for name, size in model.lengths.items())
    return digest(method.value, parameters, [*map(plain, model.trees(method))], lengths)


def derive(model: Model, method: Method, samples: Sequence[Data]) -> Derivation:
    """The formulas that agree with the numerical maximum on these sets of data."""
    used = sorted(model.data_names(method))
    key = digest(
        fingerprint(model, method), [[data.get(name) for name in used] for data in samples]
    )
    return cached(key, lambda: _derive(model, method, samples).to_json(), Derivation.from_json)


def _derive(model: Model, method: Method, samples: Sequence[Data]) -> Derivation:
    from grader.inference.optimise.pilot import may_be_multimodal, pilot_search

    solutions, note = candidates(model, method)
    pilots = []
    for data in samples:
        try:
            objective = Objective(model, method, data)
            pilots.append((objective, pilot_search(objective)))
        except NoEstimate:
            continue
    clipped = ((root, clip) for root in solutions for clip in _clipped(root, model, method))
    for root, solution in chain(zip(solutions, solutions, strict=True), clipped):
        points = [(o, found, solution.point(o)) for o, found in pilots]
        verdicts = [found.is_matched(o, point) for o, found, point in points if point is not None]
        if verdicts and all(verdicts):
            rivals = tuple(other for other in solutions if other is not root)
            return Derivation(method, solution, rivals=rivals)
    if solutions:
        note = "No solution of the likelihood equations is the maximum for these data."
    peaks = [found.peak for _, found in pilots]
    if peaks and all(peaks):
        alike = [peak for peak in peaks if len(peak) == len(peaks[0])]
        start = tuple(map(fmean, zip(*alike, strict=True)))
        if all(found.is_single for _, found in pilots) and not may_be_multimodal(pilots[0][0]):
            return Derivation(method, None, note, start)
        if not any(found.has_rival for _, found in pilots):
            return Derivation(method, None, note, start, has_other_peaks=True)
    return Derivation(method, None, note)


@cached_on_model
def candidates(model: Model, method: Method) -> tuple[tuple[Solution, ...], str]:
    """Every solution of the likelihood equations that has a formula, or why none has."""
    return cached(
        fingerprint(model, method),
        lambda: _solve(model, method),
        lambda record: (tuple(map(_solution_from, record["solutions"])), str(record["note"])),
    )


def _solve(model: Model, method: Method) -> dict[str, Any]:
    from grader.inference.estimation.closed_form import TIME_LIMIT, solutions

    try:
        found = solutions(model, method)
    except OutOfTime:
        note = f"The search for a closed form passed its time limit of {TIME_LIMIT:g} seconds."
        return {"solutions": [], "note": note}
    return {"solutions": [*map(_solution_json, found)], "note": "No closed form was found."}


def _clipped(solution: Solution, model: Model, method: Method) -> Iterator[Solution]:
    """The solution with one parameter stopped at a bound, or at both."""
    for name in (p.name for p in model.parameters if p.length is None):
        low, high = region(model, method).bounds(name)
        formula = solution.sequential[name]
        clips = [low and call("max", formula, low), high and call("min", formula, high)]
        for clipped in filter(None, (*clips, clips[0] and high and call("min", clips[0], high))):
            formulas = {**solution.sequential, name: clipped}
            estimators: dict[str, Node] = {}
            for other, tree in formulas.items():
                estimators[other] = substituted(tree, estimators)
            yield Solution(formulas, estimators)
