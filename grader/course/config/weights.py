"""How the sets make up the term's grade."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.errors import GraderError, did_you_mean
from grader.yamlfile import Document


@dataclass(frozen=True, slots=True)
class Weights:
    by_set: Mapping[str, float]  # of the sets that count, in the course's order
    drop_lowest: int
    never_drop: frozenset[str]

    def percent(self, shares: Mapping[str, float]) -> tuple[float | None, list[str]]:
        """The weighted mean of these sets' shares, and the sets that were dropped from it."""
        droppable = sorted(
            shares.keys() - self.never_drop,
            key=lambda name: (shares[name], -self.by_set[name], name),
        )
        dropped = droppable[: min(self.drop_lowest, len(shares) - 1)]
        kept = {name: self.by_set[name] for name in shares if name not in dropped}
        earned = sum(weight * shares[name] for name, weight in kept.items())
        return 100 * earned / sum(kept.values()) if kept else None, dropped


def read_weights(document: Document, renamed: Mapping[str, str]) -> Weights:
    """`renamed` gives today's name for each name that a set once had."""
    fields, sets = document.data.get("term", {}), document.data["sets"]

    def set_named(key: str, written: str) -> str:
        if (name := written if written in sets else renamed.get(written)) in sets:
            return str(name)
        fix = did_you_mean(written, sets, f"The sets are: {', '.join(sets)}.")
        raise GraderError(f"There is no set '{written}'.", fix, document.place("term", key))

    listed = fields.get("weights") or dict.fromkeys(sets, "1")
    weights = {set_named("weights", name): float(w.removesuffix("%")) for name, w in listed.items()}
    return Weights(
        by_set={name: weights[name] for name in sets if weights.get(name)},
        drop_lowest=int(fields.get("drop_lowest") or 0),
        never_drop=frozenset(
            set_named("never_drop", name) for name in fields.get("never_drop") or ()
        ),
    )
