"""Which of a student's answers to one exercise are attempts. No key is needed to tell."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from grader.course.config.adjustments import column
from grader.course.config.attempt_rules import AttemptRules
from grader.course.issue.issued import OwnExercise
from grader.marking.outcome import Mark


@dataclass(frozen=True, slots=True)
class Attempt:
    part: str
    answers: Mapping[str, str]  # its own, and the others that stood when it was made
    earlier: int  # how many attempts at the part came before it
    late: float | None  # the share lost, or None if it was on time


class AttemptLog:
    def __init__(self, own: OwnExercise, rules: AttemptRules) -> None:
        self.own = own
        self.rules = rules
        self._standing: dict[str, str] = {}
        self._told: dict[str, dict[Hashable, Attempt]] = defaultdict(dict)  # by how each is read
        self._last: dict[str, list[Attempt]] = defaultdict(list)

    def allowed(self, part: str) -> float:
        key = self.own.key.part(part)
        options = len(key.shape.labels) if key.kind.has_options else 0
        return self.rules.allowed(column(self.own.name, part), key.shape, options)

    def left(self, part: str) -> float:
        return max(0, self.allowed(part) - len(self._told[part]))

    def told(self, part: str) -> list[Attempt]:
        """Those whose verdicts the student has had, oldest first."""
        return list(self._told[part].values())

    def attempts(self, part: str) -> list[Attempt]:
        """Those that may count, oldest first."""
        return self.told(part) + self._last[part]

    def repeated(self, part: str, typed: str) -> Attempt | None:
        """The attempt that this answer is, if the student has had its verdict."""
        return self._told[part].get(self._identity(part, typed))

    def tell(self, answers: Mapping[str, str], late: float | None) -> None:
        """Take in answers whose verdicts the student was given."""
        readings = {part: self._identity(part, typed) for part, typed in self._in_play(answers)}
        # An unreadable answer stands only in the place of none.
        stands = (part for part in readings if readings[part] or not self._told[part])
        self._standing = self._standing | {part: answers[part] for part in stands}
        for part, identity in readings.items():
            if identity and identity not in self._told[part]:
                attempt = Attempt(part, self._standing, len(self._told[part]), late)
                self._told[part][identity] = attempt

    def close(self, answers: Mapping[str, str], late: float | None) -> None:
        """Take in the last answers received by a deadline, which count as one attempt more."""
        new = {p: typed for p, typed in self._in_play(answers) if not self.repeated(p, typed)}
        for part in new:
            self._last[part].append(
                Attempt(part, self._standing | new, len(self._told[part]), late)
            )

    def _in_play(self, answers: Mapping[str, str]) -> list[tuple[str, str]]:
        given = ((part, answers.get(part, "")) for part in self.own.key.ids)
        return [(part, typed) for part, typed in given if typed and self.left(part)]

    def _identity(self, part: str, typed: str) -> Hashable:
        """None for an answer that gets no verdict: unreadable, ambiguous, or for a person."""
        key = self.own.key.part(part)
        reading = None if key.kind.needs_person else key.compiled.reading(typed, key.shape)
        return None if reading is None or isinstance(reading, Mark) else reading.identity
