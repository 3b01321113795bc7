"""The markers' spreadsheet: written out, and read back however it has been saved."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import zip_longest
from pathlib import Path
from secrets import token_hex

from grader.course.config.roster import Roster, Student, fold
from grader.course.issue.issued import IssuedSet
from grader.course.marks import show_marks
from grader.course.review.decisions import Overtaken, decide, fingerprint, is_changed
from grader.course.review.queue import Need, ReviewItem, answer_text
from grader.course.submissions.entries import Review
from grader.errors import GraderError, Place, raise_all
from grader.spreadsheet import csv_text, read_rows, reading_note

SHEET_FORMAT = 1
CELL_LIMIT = 32_000  # characters; Excel holds no more

_HEADINGS = (
    *("student", "name", "section", "exercise", "part", "need", "identical", "typed", "score"),
    *("max", "meant", "comment", "why", "question", "key", "rubric", "ref"),
)
_DECISION = ("score", "meant", "comment")
_FAULTS_SHOWN = 20
_REF = re.compile(rf"r{SHEET_FORMAT}-(\w+)-(\w+)-(\w+)")
_GUARDED = re.compile(r"^'(?=[^']*$| *[-=+@])")

Cells = Mapping[str, str]


def review_sheet(items: Sequence[ReviewItem], queue: Sequence[ReviewItem]) -> str:
    # Without the byte order mark, Excel garbles θ.
    return "\ufeff" + csv_text([_HEADINGS, *_rows(items, queue)])


def _rows(items: Sequence[ReviewItem], queue: Sequence[ReviewItem]) -> Iterator[Sequence[object]]:
    identical, sheet = Counter((item.column, answer_text(item)) for item in queue), token_hex(4)
    for item in items:
        student, review = item.student, item.review
        share, meant, comment = review.decided if review else (None, "", "")
        score = "" if share is None else Decimal(show_marks(share * item.points))
        yield (
            *(student.id, student.name, student.section, item.exercise, item.part, item.need.value),
            *(identical[item.column, answer_text(item)], _cut(item.typed), score),
            *(Decimal(show_marks(item.points)), meant, comment, item.why, _cut(item.question)),
            *(_cut(item.key), item.rubric),
            f"r{SHEET_FORMAT}-{item.ref}-{fingerprint(item, review)}-{sheet}",
        )


def _cut(text: str) -> str:
    return (
        text if len(text) <= CELL_LIMIT else f"{text[:CELL_LIMIT]} [`grader explain` has the rest]"
    )


def holds_decisions(path: Path, queue: Sequence[ReviewItem]) -> bool:
    """Whether writing over this file could lose a marker's work."""
    standing = {
        item.ref: tuple(map(str, (row[8], *row[10:12])))
        for item, row in zip(queue, _rows(queue, queue), strict=True)
    }
    try:
        given = [(_ref(c)[0], _decision(c)) for _, c in _table(path)]
    except GraderError:
        return bool(path.stat().st_size)
    return any(any(fields) and standing.get(ref) != fields for ref, fields in given)


def _ref(cells: Cells) -> tuple[str, ...]:
    """Of the answer, of the decision that the marker was shown, and of the sheet."""
    written = _REF.fullmatch(fold(cells.get("ref", "")))
    return written.groups() if written else ("", "", "")


def _decision(cells: Cells) -> tuple[str, ...]:
    return tuple(_GUARDED.sub("", cells.get(name, "")) for name in _DECISION)


def _table(path: Path) -> list[tuple[Place, Cells]]:
    rows = read_rows(path)
    header = next((row for row in rows if "score" in map(fold, row.cells)), None)
    headings = list(map(fold, header.cells)) if header else []
    if "student" not in headings:
        headings = ["student" if name == "id" else name for name in headings]
    named = {"student", "part", "typed"} <= set(headings)
    if not header or not ("ref" in headings or named or _is_of_totals(headings)):
        cause = "This is not a review sheet: no row has the headings 'score' and 'ref'."
        fix = (
            "Keep the headings that `grader review --out` wrote. For totals alone, 'id' and "
            f"'score' are enough.{reading_note(path)}"
        )
        raise GraderError(cause, fix, Place(str(path)))
    for name in (name for name in (*_DECISION, "ref") if headings.count(name) > 1):
        place = Place(str(path), header.number)
        raise GraderError(f"Two columns are headed '{name}'.", "Rename one.", place)
    return [
        (Place(str(path), row.number), dict(zip_longest(headings, row.cells, fillvalue="")))
        for row in rows
        if row.number > header.number and row.cells != header.cells
    ]


def _is_of_totals(headings: Collection[str]) -> bool:
    """Whether this is the instructor's own list of students and scores."""
    return "student" in headings and {"ref", "part", "typed"}.isdisjoint(headings)


@dataclass(slots=True)
class Returns:
    reviews: list[Review] = field(default_factory=list)
    lapsed: list[Place] = field(default_factory=list)  # the answer has changed since
    overtaken: list[Place] = field(default_factory=list)  # another marker has decided it since


def read_sheets(
    paths: Sequence[Path], issued: IssuedSet, roster: Roster, queue: Sequence[ReviewItem]
) -> Returns:
    by_ref = {item.ref: item for item in queue}
    by_text = {_as_saved(i.student.id, i.exercise, i.part, i.typed): i for i in queue}
    totals = {item.student: item for item in queue if item.need is Need.TOTAL}
    decided: dict[str, tuple[Place, Review]] = {}
    returns, faults = Returns(), []
    for place, cells in (row for path in paths for row in _table(path)):
        if not any(fields := _decision(cells)):
            continue
        text = _as_saved(
            *(cells.get(name, "") for name in ("student", "exercise", "part", "typed"))
        )
        ref, shown, sheet = _ref(cells)
        try:
            if _is_of_totals(cells):
                item: ReviewItem | None = _total_of(roster.require(cells["student"]), totals)
            else:
                item = by_ref.get(ref) if ref else by_text.get(text)
            if item is None:
                returns.lapsed.append(place)
                continue
            _check_row(cells, item, roster)
            review = replace(decide(issued, item, *fields), sheet=sheet)
            if not is_changed(item, review, shown):
                continue
            first, earlier = decided.setdefault(item.ref, (place, review))
            if earlier.decided != review.decided:
                raise GraderError(f"This answer is decided otherwise at {first}.", "Keep one.")
        except Overtaken:
            returns.overtaken.append(place)
        except GraderError as error:
            faults.append(GraderError(error.cause, error.fix, place))
    if faults:
        raise_all([*faults[:_FAULTS_SHOWN], GraderError("No decision was taken in.")])
    return replace(returns, reviews=[review for _, review in decided.values()])


def _total_of(student: Student, totals: Mapping[Student, ReviewItem]) -> ReviewItem:
    if student not in totals:
        raise GraderError(
            f"The total of {student.id} is not waiting for a marker.",
            "If the set was sat on paper, give it 'paper: true' in course.yaml, and issue it to "
            "them. Otherwise a total is set, or changed, under 'overrides' there.",
        )
    return totals[student]


def _as_saved(student: str, exercise: str, part: str, typed: str) -> tuple[str, ...]:
    """A row's identity, less the zeros, spaces and guard that a spreadsheet may change."""
    return fold(student).lstrip("'0"), exercise, part, " ".join(typed.lstrip("'").split())


def _check_row(cells: Cells, item: ReviewItem, roster: Roster) -> None:
    written = cells.get("student", "")
    same = fold(written).lstrip("0") == fold(item.student.id).lstrip("0")
    other = None if same else roster.find(written)
    if (other and other != item.student) or cells.get("part", item.part) != item.part:
        cause = (
            f"This row's 'ref' is that of another: {item.student.id}'s {item.column or 'total'}."
        )
        raise GraderError(cause, "Sort whole rows, and not some columns alone.")
