"""Pools: exercises of which each student is given only some, all worth the same."""

import hmac
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from grader.errors import GraderError
from grader.exercise.spec.library import SPEC_SUFFIXES
from grader.yamlfile import Document


@dataclass(frozen=True, slots=True)
class ExercisePool:
    pick: int
    entries: tuple[str, ...]  # as written: library names or paths
    points: float | None  # of each member; by default, those of the one that is worth most

    @property
    def members(self) -> list[str]:
        return list(map(exercise_name, self.entries))

    def picked(self, seed: str, stream: str, held: Collection[str]) -> list[str]:
        """The members for one student or paper. Any that are already held come first."""

        def rank(name: str) -> tuple[bool, bytes]:
            return name not in held, hmac.digest(
                seed.encode(), f"{stream}/{name}".encode(), "sha256"
            )

        return sorted(self.members, key=rank)[: self.pick]


def exercise_name(entry: str) -> str:
    path = PurePosixPath(entry.replace("\\", "/"))
    return path.stem if path.suffix in SPEC_SUFFIXES else path.name


def not_picked(
    pools: Sequence[ExercisePool], seed: str, stream: str, held: Collection[str] = ()
) -> set[str]:
    picked = {name for pool in pools for name in pool.picked(seed, stream, held)}
    return {name for pool in pools for name in pool.members} - picked


def read_exercises(
    document: Document, set_name: str
) -> tuple[tuple[str, ...], tuple[ExercisePool, ...]]:
    """Every exercise that the set names, in order, and the pools among them."""
    entries, pools = [], []
    for index, entry in enumerate(document.data["sets"][set_name]["exercises"]):
        if isinstance(entry, str):
            entries.append(entry)
            continue
        points = float(entry["points"]) if "points" in entry else None
        pool = ExercisePool(int(entry.get("pick", 1)), tuple(entry["from"]), points)
        if pool.pick > len(pool.entries):
            cause = f"This pool picks {pool.pick} exercises from {len(pool.entries)}."
            place = document.place("sets", set_name, "exercises", index)
            raise GraderError(cause, "Pick fewer, or list more.", place)
        entries += pool.entries
        pools.append(pool)
    return tuple(entries), tuple(pools)
