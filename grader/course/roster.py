"""The students of a course, from a table as a registry, Canvas or Moodle exports it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderError, Place, raise_all
from grader.spreadsheet import Row, read_rows

ID_LIMIT = 100
STUDENT_LIMIT = 500_000
_HEADER_REACH = 30
_FAULTS_SHOWN = 20

# Headings without case, accents, spaces or punctuation. The earlier of two is preferred.
_HEADINGS = {
    "id": "id studentid studentnumber studentno studentidnumber idnumber candidatenumber "
    "registrationnumber rollnumber matrikelnummer idnummer numerodidentification "
    "numeroetudiant numerodeid userid",
    "sis_id": "sisuserid",
    "login": "sisloginid username login netid anmeldename",
    "name": "name fullname studentname student vollstandigername nomcomplet nombrecompleto",
    "first": "firstname givenname forename vorname prenom nombre voornaam",
    "last": "lastname surname familyname nachname nomdefamille nom apellidos apellido achternaam",
    "email": "email emailaddress mail emailadresse adressedecourriel courriel direcciondecorreo "
    "emailadres",
    "github": "github githubusername githubuser githubaccount githublogin githubhandle githubid",
    "repo": "repo repository repourl repositoryurl",
    "section": "section",
    "participant": "identifier",
}
_SAFE_ID = re.compile(r"\w([\w.@+' -]*\w)?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\..*)?", re.IGNORECASE)
_SPREADSHEET_NUMBER = re.compile(r"[0-9][.,][0-9]+E\+[0-9]+|[0-9]+\.0")
_KEPT_AS_TEXT = re.compile(r'="(.*)"|\'(.*)')
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))
_CANVAS_TEST_STUDENT = ("Student, Test", "Test Student")


def fold(text: str) -> str:
    """The form in which ids are compared, since some file systems ignore case and composition."""
    return unicodedata.normalize("NFC", text.strip()).lower()


@dataclass(frozen=True, slots=True)
class Student:
    id: str
    name: str = ""
    email: str = ""
    github: str = ""
    repo: str = ""
    canvas_id: str = ""
    sis_id: str = ""
    login: str = ""
    section: str = ""
    moodle_id: str = ""  # the 412 of "Participant 412"

    @property
    def key(self) -> str:
        return fold(self.id)


class Roster:
    def __init__(self, students: Iterable[Student]) -> None:
        self._by_key = {student.key: student for student in students}

    def __iter__(self) -> Iterator[Student]:
        return iter(self._by_key.values())

    def __len__(self) -> int:
        return len(self._by_key)

    def find(self, student_id: str) -> Student | None:
        return self._by_key.get(fold(student_id))

    def require(self, student_id: str) -> Student:
        if student := self.find(student_id):
            return student
        raise GraderError(f"There is no student '{student_id}'.", "Use an id from the roster.")


def read_roster(path: Path) -> Roster:
    rows = read_rows(path)
    if len(rows) > STUDENT_LIMIT:
        cause = f"This roster has more than {STUDENT_LIMIT:,} rows."
        raise GraderError(cause, "Split the course.", Place(str(path)))
    table = _Table(rows, str(path))
    students: list[Student] = []
    seen: dict[str, int] = {}
    faults: list[GraderError] = []
    for row in table.student_rows():
        student = table.student(row)
        earlier = seen.setdefault(student.key, row.number)
        if fault := table.row_fault(row) or _id_fault(student, earlier, row.number):
            cause, fix = fault
            faults.append(GraderError(f"Row {row.number} {cause}", fix, table.place(row)))
        students.append(student)
    if not faults and _ends_in_footer(students):
        cause = f"Row {rows[-1].number} ({students[-1].id!r}) looks like a footer, not a student."
        faults.append(GraderError(cause, "Remove it.", table.place(rows[-1])))
    if len(faults) > _FAULTS_SHOWN:
        faults[_FAULTS_SHOWN:] = [GraderError(f"And {len(faults) - _FAULTS_SHOWN} more rows.")]
    raise_all(faults)
    if not students:
        raise GraderError("This roster has no students.", "Add a row for each.", Place(str(path)))
    return Roster(students)


def _ends_in_footer(students: Sequence[Student]) -> bool:
    """A line such as `Total` or `30 students` under the table."""
    if len(students) < 2:
        return False
    *others, last = students
    alone_in_words = " " in last.id and not last.name and all(" " not in s.id for s in others)
    return alone_in_words or last.key in ("total", "totals")


def _id_fault(student: Student, first_row: int, row: int) -> tuple[str, str] | None:
    shown = repr(student.id[:ID_LIMIT])
    if not student.id:
        who = student.name or student.email
        return (
            f"({who[:ID_LIMIT]!r}) has no id." if who else "has no id.",
            "Add it, or remove the row.",
        )
    if _SPREADSHEET_NUMBER.fullmatch(student.id):
        fix = "Format the column as text, and enter the ids again."
        return f"has the id {shown}, which a spreadsheet has rewritten as a number.", fix
    if len(student.id.encode()) > ID_LIMIT:
        return f"has an id longer than {ID_LIMIT} bytes.", "Shorten it."
    if not _SAFE_ID.fullmatch(student.id) or _WINDOWS_DEVICE.fullmatch(student.id):
        fix = "Use letters and digits, with any of . _ - @ between them."
        return f"has the id {shown}, which cannot name a folder.", fix
    if first_row != row:
        fix = "Give each student one row and an id of their own; letter case does not count."
        return f"has the id {shown}, and so has row {first_row}.", fix
    return None


class _Table:
    """The rows under the heading row, and which column holds what."""

    def __init__(self, rows: Sequence[Row], name: str) -> None:
        if not rows:
            fix = "Give it the headings id,name and a row for each student."
            raise GraderError("This roster is empty.", fix, Place(name))
        self.name = name
        self.header = max(rows[:_HEADER_REACH], key=lambda row: len(_columns(row)))
        self.rows = [row for row in rows if row.number > self.header.number]
        self.columns = _columns(self.header)
        self.canvas = "id" in self.columns and any(
            _plain(cell) in ("sisuserid", "sisloginid") for cell in self.header.cells
        )
        self.columns["id"] = self._id_column()

    def place(self, row: Row) -> Place:
        return Place(self.name, row.number)

    def _id_column(self) -> int:
        headings = [_plain(cell) for cell in self.header.cells]
        # Moodle exports no id unless the site is set to, but its email addresses are unique.
        moodle = "participant" in self.columns or {"first", "last"} <= self.columns.keys()
        fields = ["id", "sis_id", "login", *(["email"] if moodle else [])]
        candidates = [self.columns[field] for field in fields if field in self.columns]
        if not candidates and "student" in headings:
            candidates = [headings.index("student")]
        if not candidates:
            found = ", ".join(repr(cell[:40]) for cell in self.header.cells[:10])
            cause = f"No column is headed 'id'; this row has {found}."
            raise GraderError(cause, "Put 'id' above the students' ids.", self.place(self.header))
        filled = (c for c in candidates if any(_cell(row, c) for row in self.rows))
        column = next(filled, candidates[0])
        if headings.count(headings[column]) > 1:
            cause = f"Two columns are headed '{self.header.cells[column]}'."
            raise GraderError(cause, "Rename one.", self.place(self.header))
        return column

    def student_rows(self) -> Iterator[Row]:
        for row in self.rows:
            repeats_header = row.cells == self.header.cells
            if not repeats_header and not (self.canvas and self._canvas_extra(row)):
                yield row

    def _canvas_extra(self, row: Row) -> bool:
        student = self.student(row)
        if student.name in _CANVAS_TEST_STUDENT:
            return not student.sis_id
        return not student.id and row.cells[0] in ("", "Points Possible")

    def row_fault(self, row: Row) -> tuple[str, str] | None:
        if any(row.cells[len(self.header.cells) :]):
            fix = "Put double quotes round a value that holds a comma."
            return "has more cells than there are headings.", fix
        return None

    def student(self, row: Row) -> Student:
        cells = dict.fromkeys(_HEADINGS, "")
        cells.update((field, _cell(row, column)) for field, column in self.columns.items())
        # Beside a column of first names, one headed "name" may hold only the surname.
        whole_name = cells["first"] in cells["name"]
        name = cells["name"] if whole_name else f"{cells['first']} {cells['last'] or cells['name']}"
        return Student(
            id=cells["id"],
            name=(name or cells["last"]).strip(),
            email=cells["email"],
            github=cells["github"].removeprefix("@"),
            repo=cells["repo"],
            canvas_id=cells["id"] if self.canvas else "",
            sis_id=cells["sis_id"],
            login=cells["login"],
            section=cells["section"],
            moodle_id=cells["participant"].rpartition(" ")[2],
        )


def _columns(row: Row) -> dict[str, int]:
    headings = [_plain(cell) for cell in row.cells]
    return {
        field: found[0]
        for field, names in _HEADINGS.items()
        if (found := [headings.index(name) for name in names.split() if name in headings])
    }


def _plain(heading: str) -> str:
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", heading).lower())


def _cell(row: Row, column: int) -> str:
    text = row.cells[column] if column < len(row.cells) else ""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    # ="007" and '007 are how people stop a spreadsheet from dropping zeros.
    if (kept := _KEPT_AS_TEXT.fullmatch(text)) and (kept[1] or kept[2] or "").isdigit():
        return kept[1] or kept[2]
    return " ".join(text.split())
