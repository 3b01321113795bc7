"""What goes on a sheet, a feedback page or a key, whatever the format."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader.document.passage import Passage, joined, literal
from grader.document.results import Outcome, PartResult, PartSolution, Section, WorkedSolution
from grader.document.sheet import Sheet, SheetPart
from grader.marking.kinds import answer_kind
from grader.marking.outcome import Reading
from grader.marking.reading.working.statements import WorkingLine

# A longer reading is shown as plain text, which also bounds how deeply a student's formula nests.
_TYPESET_LIMIT = 400
# What a guide says only so that a machine can read the answer.
_FOR_TYPING = re.compile(
    r" Write a sum as .*? one entry as `[^`]*`\.|, with no function such as `\w+`"
    r"|, on at most \d+ lines"
)
_OUTCOMES = {
    Outcome.CORRECT: "Correct",
    Outcome.AWAITING: "Waiting for a marker",
    Outcome.REVIEWED: "Marked by a person",
    Outcome.FOLLOWS: "Follows from your earlier answer",
    Outcome.INCORRECT: "Incorrect",
    Outcome.INVALID: "Could not be read",
    Outcome.BLANK: "Not answered",
}


@dataclass(frozen=True, slots=True)
class Cover:
    """Whose document this is. Every field is plain text."""

    course: str
    set_name: str
    student: str
    student_name: str = ""
    due: str | None = None
    notes: tuple[str, ...] = ()  # errata, and other notices to show first
    sheet: str = ""  # the identity of the issued sheet, if it is one
    # Its data were first handed out with no identity, so a browser holds its answers by title.
    inherits: bool = False
    set_title: str = ""

    @property
    def heading(self) -> str:
        return self.set_title or self.set_name

    @property
    def owner(self) -> str:
        return f"{self.student_name} ({self.student})" if self.student_name else self.student


@dataclass(frozen=True, slots=True)
class Paper:
    cover: Cover
    sheets: tuple[Sheet, ...]

    @property
    def points(self) -> float:
        return sum(map(sheet_points, self.sheets))

    @property
    def files(self) -> dict[str, bytes]:
        return {name: data for sheet in self.sheets for name, data in sheet.files.items()}


@dataclass(frozen=True, slots=True)
class SolvedExercise:
    sheet: Sheet
    solution: WorkedSolution


@dataclass(frozen=True, slots=True)
class KeyPaper:
    cover: Cover
    exercises: tuple[SolvedExercise, ...]


@dataclass(frozen=True, slots=True)
class MarkedExercise:
    sheet: Sheet
    results: tuple[PartResult, ...]  # with the final score and points of each part
    # None until solutions are released, and until then nothing that gives an answer away is shown.
    solution: WorkedSolution | None = None
    notes: Mapping[str, str] = field(default_factory=dict)  # by part: an override, a dropped part

    @property
    def score(self) -> float:
        return sum(result.score for result in self.results)

    @property
    def points(self) -> float:
        return sum(result.points for result in self.results)

    @property
    def parts(self) -> dict[str, SheetPart]:
        return {part.id: part for part in self.sheet.parts}

    def remarks(self, result: PartResult) -> tuple[str, ...]:
        """What to tell the student about a part, beyond its outcome."""
        remarks = [result.message]
        if self.solution is not None:
            remarks.append(result.released_message)
            remarks.append((result.mark and result.mark.counter_example) or "")
        remarks.append(self.notes.get(result.part, ""))
        needless = ("", f"{outcome_in_words(result)}.")
        return tuple([remark for remark in dict.fromkeys(remarks) if remark not in needless])


@dataclass(frozen=True, slots=True)
class Feedback:
    cover: Cover
    score: float | None  # after every adjustment; None if the student has no mark
    points: float
    exercises: tuple[MarkedExercise, ...]
    notes: tuple[str, ...] = ()  # when it was received, a late penalty, lines that were not read
    by_hand: bool = False  # only the total is known, so no part shows a mark


def outcome_in_words(result: PartResult) -> str:
    if result.points == 0 and result.mark is None:
        return "Not counted"
    is_partial = result.outcome is Outcome.INCORRECT and 0 < result.score < result.points
    return "Partly right" if is_partial else _OUTCOMES[result.outcome]


def is_typeset(reading: Reading | WorkingLine) -> bool:
    if isinstance(reading, WorkingLine):
        return 0 < len(reading.latex) <= 2 * _TYPESET_LIMIT
    return answer_kind(reading.kind).is_typeset and len(reading.latex) <= _TYPESET_LIMIT


def choosing_guide(part: SheetPart) -> Passage:
    """The guide where options are ticked, and no letter is typed."""
    typing = answer_kind(part.shape.kind).guide(part.shape, str)
    choosing = "Tick every option that is right." if part.shape.several else "Choose one option."
    return replace(part.guide, source=f"{choosing} {part.guide.source.replace(typing, '')}")


def writing_guide(part: SheetPart) -> Passage:
    """The guide on paper, where nothing is typed."""
    # Only its first words are sure to be there: a guide is shortened after its first use.
    typing = " ".join(answer_kind(part.shape.kind).guide(part.shape, str).split()[:2])
    writing = typing.replace("Type ", "Write ")
    return replace(
        part.guide, source=_FOR_TYPING.sub("", part.guide.source.replace(typing, writing))
    )


def solutions_by_part(solution: WorkedSolution | None) -> dict[str, PartSolution]:
    return {part.part: part for part in solution.parts} if solution else {}


def solution_sections(solution: WorkedSolution, parts: Sequence[SheetPart]) -> Iterator[Section]:
    """The recipe's sections, then one for each part: its prompt, working and answer."""
    yield from solution.sections
    by_id = {part.id: part for part in parts}
    for solved in solution.parts:
        part = by_id.get(solved.part)
        # A model answer may begin with a list or a table.
        gap = "\n\n" if part and part.shape.multiline else " "
        answer = joined([Passage("**Answer:**"), for_marker(solved, part)], gap)
        passages = (part.prompt if part else None, solved.working, answer)
        yield Section(f"Part {solved.part}", joined(filter(None, passages)))


def for_marker(solved: PartSolution, part: SheetPart | None) -> Passage:
    """The answer, and its rubric if it has one."""
    rubric = (Passage("**Rubric**"), solved.rubric) if solved.rubric else ()
    return joined([with_unit(solved.answer, part), *rubric])


def with_unit(answer: Passage, part: SheetPart | None) -> Passage:
    return joined([answer, literal(part.unit)], " ") if part and part.unit else answer


def sheet_points(sheet: Sheet) -> float:
    return sum(part.points for part in sheet.parts)


def marks(amount: float) -> str:
    """A mark to two decimals at most: 2, 0.5, 1.33."""
    return f"{amount:.2f}".rstrip("0").removesuffix(".")


def marks_in_words(amount: float) -> str:
    return f"{marks(amount)} {'mark' if amount == 1 else 'marks'}"
