"""The instructor's decisions about a set: who is excused, remedies for parts, marks set by hand."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from grader.course.config.roster import Roster, Student
from grader.errors import GraderError, Place, did_you_mean, raise_all
from grader.yamlfile import Document


def column(exercise: str, part: str) -> str:
    """A part's name in course.yaml and in grades.csv."""
    return f"{exercise}.{part}"


@dataclass(frozen=True, slots=True)
class Override:
    score: float
    reason: str
    place: Place = field(repr=False)


@dataclass(frozen=True, slots=True)
class Adjustments:
    excused: Mapping[str, str]  # Student.key → reason
    dropped: Mapping[str, str]  # column → reason
    full_marks: Mapping[str, str]  # column → reason
    errata: Mapping[str, str]  # column → what students are told
    lint_waived: Mapping[str, str] = field(repr=False)  # column → why lint is wrong about it
    overrides: Mapping[tuple[str, str], Override]  # by Student.key and column, or "" for the total
    columns_named: tuple[tuple[str, Place], ...] = field(repr=False)

    def override(self, student: Student, part_column: str = "") -> Override | None:
        return self.overrides.get((student.key, part_column)) if self.overrides else None

    def is_free(self, student: Student, part_column: str) -> bool:
        """Whether the student has the part's points whatever they hand in, and whenever."""
        given = part_column in self.full_marks and part_column not in self.dropped
        return given and not self.override(student, part_column)

    def fixes_result(self, student: Student) -> bool:
        """Whether the student's result stands whatever their answers are."""
        return student.key in self.excused or self.override(student) is not None

    def unmarked_parts(self, exercise: str, parts: Iterable[str]) -> frozenset[str]:
        """The parts whose keys play no role, so that they may be broken."""
        decided = {*self.dropped, *self.full_marks}
        return frozenset(part for part in parts if column(exercise, part) in decided)

    @property
    def notices(self) -> tuple[str, ...]:
        return tuple(f"Correction to {part}: {text}" for part, text in self.errata.items())

    def note(self, student: Student, part_column: str) -> str:
        """What the student is told about a decision on this part."""
        if part_column in self.dropped:
            return f"This part was dropped, and does not count. {self.dropped[part_column]}".strip()
        if override := self.override(student, part_column):
            return f"This mark was set by the instructor: {override.reason}"
        if part_column in self.full_marks:
            return f"Everyone has full marks for this part. {self.full_marks[part_column]}".strip()
        if part_column in self.errata:
            return "Answers to the question as first asked and as corrected both earn marks."
        return ""

    def check_columns(self, columns: Mapping[str, float]) -> None:
        """Refuse a decision about a part that is not in the set, as it would do nothing."""
        listed = f"The parts are: {', '.join(columns)}."
        faults = [
            GraderError(f"The set has no part '{name}'.", did_you_mean(name, columns, listed), at)
            for name, at in self.columns_named
            if name not in columns
        ]
        raise_all(faults)
        total = sum(points for name, points in columns.items() if name not in self.dropped)
        for (_, name), override in self.overrides.items():
            most = round(columns[name] if name else total, 6)
            if override.score > most:
                cause = f"The score {override.score:g} is more than the {most:g} available."
                raise GraderError(cause, "Lower it.", override.place)


def read_adjustments(document: Document, set_name: str, roster: Roster) -> Adjustments:
    fields = document.data["sets"][set_name]
    named: list[tuple[str, Place]] = []

    def by_part(key: str) -> dict[str, str]:
        reasons = _reasons(fields.get(key, []))
        named.extend((name, document.place("sets", set_name, key, name)) for name in reasons)
        return reasons

    overrides: dict[tuple[str, str], Override] = {}
    for index, entry in enumerate(fields.get("overrides", ())):
        place = document.place("sets", set_name, "overrides", index)
        student, part = roster.key_of(entry["student"]), entry.get("part", "")
        if earlier := overrides.get((student, part)):
            cause = f"This mark is already overridden on line {earlier.place.line}."
            raise GraderError(cause, "Keep one of the two.", place)
        overrides[student, part] = Override(float(entry["score"]), entry["reason"], place)
        named += [(part, place)] if part else []
    by_part("part_attempts")
    excused = {
        roster.key_of(student): why for student, why in _reasons(fields.get("excused", [])).items()
    }
    remedies = by_part("drop"), by_part("full_marks"), by_part("errata"), by_part("lint_waived")
    return Adjustments(excused, *remedies, overrides, tuple(named))


def _reasons(entries: list[str] | dict[str, str]) -> dict[str, str]:
    return entries if isinstance(entries, dict) else dict.fromkeys(entries, "")
