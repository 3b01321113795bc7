"""A set's rule for attempts: how many a part has, and what each earlier one costs."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf

from grader.course.config.deadlines import read_share
from grader.errors import GraderError, Place
from grader.marking.shape import Shape
from grader.yamlfile import Document

ATTEMPT_LIMIT = 1000


@dataclass(frozen=True, slots=True)
class AttemptRules:
    limit: float  # infinite if unlimited
    penalty: float  # the share of a part's points lost for each earlier attempt
    by_part: Mapping[str, float]  # by column

    def allowed(self, part_column: str, shape: Shape, options: int) -> float:
        """A choice has too few by default for its answer to be found by elimination."""
        most = max(1, options - (not shape.several)) if options else inf
        return self.by_part.get(part_column, min(self.limit, most))


def read_attempt_rules(document: Document, set_name: str) -> AttemptRules | None:
    fields = document.data["sets"][set_name]

    def place(*keys: str) -> Place:
        return document.place("sets", set_name, *keys)

    if "attempts" not in fields:
        for key in fields.keys() & {"attempt_penalty", "part_attempts"}:
            raise GraderError(f"'{key}' needs 'attempts'.", "Add it to the set.", place(key))
        return None
    by_part = fields.get("part_attempts", {})
    return AttemptRules(
        limit=_count(fields["attempts"], place("attempts")),
        penalty=read_share(fields.get("attempt_penalty", "0%"), place("attempt_penalty")),
        by_part={
            name: _count(text, place("part_attempts", name)) for name, text in by_part.items()
        },
    )


def _count(text: str, place: Place) -> float:
    if text.lower() == "unlimited":
        return inf
    if not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= ATTEMPT_LIMIT):
        fix = f"Write a whole number from 1 to {ATTEMPT_LIMIT:,}, or 'unlimited'."
        raise GraderError(f"'{text}' is not a number of attempts.", fix, place)
    return int(text)
