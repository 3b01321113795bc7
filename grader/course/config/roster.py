"""The students of a course, from a table as a registry, Canvas or Moodle exports it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile, filterfalse
from pathlib import Path

from grader.errors import GraderError, Place, raise_all
from grader.spreadsheet import Row, read_rows, reading_note

ID_LIMIT = 100
STUDENT_LIMIT = 500_000
MOODLE_PARTICIPANT = re.compile("Participante?|Partecipante|Teilnehmer.?in|Deelnemer")
_HEADER_REACH = 30
_FAULTS_SHOWN = 20

# Headings without case, accents, spaces or punctuation. The earlier of two is preferred.
_HEADINGS = {
    "id": "id studentid studentnumber studentno studentidnumber idnumber candidatenumber "
    "registrationnumber rollnumber matrikelnummer matrikelnr idnummer studentnummer "
    "numerodidentification numeroetudiant netudiant noetudiant numerodeid matricola "
    "codiceidentificativo userid identifier identifiant identificador",
    "sis_id": "sisuserid",
    "login": "sisloginid username login netid anmeldename",
    "name": "name fullname studentname student vollstandigername nomcomplet nombrecompleto",
    "first": "firstname givenname forename vorname prenom nombre voornaam nome",
    "last": "lastname surname familyname nachname nomdefamille nom apellidos apellido achternaam "
    "cognome sobrenome",
    "email": "email emailaddress mail emailadresse adressedecourriel courriel direcciondecorreo "
    "emailadres indirizzoemail enderecodeemail",
    "github": "github githubusername githubuser githubaccount githublogin githubhandle githubid",
    "repo": "repo repository repourl repositoryurl",
    "section": "section sections tutorial tutorialgroup groups group gruppe gruppen groupe groupes",
}
# A heading may say whose it is. Any other word could make it a tutor's or a parent's.
_OWN = re.compile("^(?:students?|university|uni|college|school|campus|institution(?:al)?|primary)+")
_TELLTALES = {"email": "mail", "github": "github"}
# Known by its cells, since in German its heading is "ID". The number is one assignment's.
MOODLE_NUMBER = re.compile(rf"(?:{MOODLE_PARTICIPANT.pattern}) ?(\d+)")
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
    first_id: str = ""  # if the id has changed since their first sheet

    @property
    def key(self) -> str:
        """What their records are kept under."""
        return fold(self.first_id or self.id)

    @property
    def sections(self) -> list[str]:
        """Folded. Canvas and Moodle put all of a student's sections in one cell."""
        names = (self.section, *re.split(r"[,;]| and ", self.section)) if self.section else ()
        return list(dict.fromkeys(filter(None, map(fold, names))))


class Roster:
    def __init__(
        self,
        students: Iterable[Student],
        first_ids: Mapping[str, str] | None = None,
        passed_over: Mapping[str, str] | None = None,
    ) -> None:
        self.passed_over = passed_over or {}  # by heading, the missing field that it may hold
        self._first_ids = first_ids or {}
        self._by_key: dict[str, Student] = {}
        for student in students:
            if first_id := self._first_ids.get(fold(student.id)):
                student = replace(student, first_id=first_id)
            if (other := self._by_key.setdefault(student.key, student)) is not student:
                cause = f"'{other.id}' and '{student.id}' are one student, who was renamed."
                raise GraderError(cause, "Keep one row, or give the other student another id.")

    def key_of(self, student_id: str) -> str:
        """The key of whoever has or had this id, on the roster or not."""
        return fold(self._first_ids.get(fold(student_id), student_id))

    def __iter__(self) -> Iterator[Student]:
        return iter(self._by_key.values())

    def __len__(self) -> int:
        return len(self._by_key)

    @cached_property
    def has_sections(self) -> bool:
        return any(student.section for student in self)

    def find(self, student_id: str) -> Student | None:
        return self._by_key.get(self.key_of(student_id))

    def require(self, student_id: str) -> Student:
        if student := self.find(student_id):
            return student
        raise GraderError(f"There is no student '{student_id}'.", "Use an id from the roster.")


def read_roster(path: Path, first_ids: Mapping[str, str] | None = None) -> Roster:
    rows = read_rows(path)
    if len(rows) > STUDENT_LIMIT:
        cause = f"This roster has more than {STUDENT_LIMIT:,} rows."
        raise GraderError(cause, "Split the course.", Place(str(path)))
    table = _RosterTable(rows, str(path))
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
        fix = f"Add a row for each.{reading_note(path)}"
        raise GraderError("This roster has no students.", fix, Place(str(path)))
    return Roster(students, first_ids, table.passed_over())


def read_participants(worksheet: Path) -> list[Student]:
    """The rows of a Moodle grading worksheet, which under blind marking have only a number."""
    table = _RosterTable(read_rows(worksheet), str(worksheet), numbers_suffice=True)
    return [row for row in map(table.student, table.student_rows()) if row.moodle_id]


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
        cause = f"({who[:ID_LIMIT]!r}) has no id." if who else "has no id."
        return cause, "Add it, or remove the row."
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


class _RosterTable:
    """The rows under the heading row, and which column holds what."""

    def __init__(self, rows: Sequence[Row], name: str, numbers_suffice: bool = False) -> None:
        if not rows:
            fix = "Give it the headings id,name and a row for each student."
            raise GraderError("This roster is empty.", fix, Place(name))
        self.name = name
        self.header = max(rows[:_HEADER_REACH], key=_known_headings)
        self.rows = [row for row in rows if row.number > self.header.number]
        self.participant = _participant_column(self.header, self.rows)
        self.headings = [
            "" if column == self.participant else _plain(cell)
            for column, cell in enumerate(self.header.cells)
        ]
        self.columns = _columns(self.headings)
        self.canvas = "id" in self.headings and (
            not {"sisuserid", "sisloginid"}.isdisjoint(self.headings)
            or self.headings[:3] == ["student", "id", "section"]
        )
        if numbers_suffice and self.participant is not None:
            self.columns.setdefault("id", self.participant)
        self.columns["id"] = self._id_column()

    def place(self, row: Row) -> Place:
        return Place(self.name, row.number)

    def passed_over(self) -> dict[str, str]:
        return {
            cell: field
            for field, word in _TELLTALES.items()
            for cell in self.header.cells
            if word in _plain(cell) and field not in self.columns
        }

    def _id_column(self) -> int:
        headings = self.headings
        # Moodle exports no id unless the site is set to, but its email addresses are unique.
        moodle = self.participant is not None or {"first", "last"} <= self.columns.keys()
        fields = ["id", "sis_id", "login", *(["email"] if moodle else [])]
        candidates = [self.columns[field] for field in fields if field in self.columns]
        if not candidates and "student" in headings:
            candidates = [headings.index("student")]
        if not candidates:
            found = ", ".join(repr(cell[:40]) for cell in self.header.cells[:10])
            cause = f"No column is headed 'id'; this row has {found}."
            fix = f"Put 'id' above the students' ids.{reading_note(Path(self.name), found)}"
            raise GraderError(cause, fix, self.place(self.header))
        filled = (c for c in candidates if any(_cell(row, c) for row in self.rows))
        column = next(filled, candidates[0])
        if headings.count(headings[column]) > 1:
            cause = f"Two columns are headed '{self.header.cells[column]}'."
            raise GraderError(cause, "Rename one.", self.place(self.header))
        return column

    def student_rows(self) -> Iterable[Row]:
        rows = (row for row in self.rows if row.cells != self.header.cells)
        if not self.canvas:
            return rows
        return filterfalse(self._is_test_student, dropwhile(self._is_about_assignments, rows))

    def _is_about_assignments(self, row: Row) -> bool:
        """Canvas puts rows such as "Points Possible", in the user's language, above the class."""
        student = self.student(row)
        return not (student.id or student.sis_id or student.login or student.section)

    def _is_test_student(self, row: Row) -> bool:
        student = self.student(row)
        return student.name in _CANVAS_TEST_STUDENT and not student.sis_id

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
            moodle_id=_participant_number(row, self.participant),
        )


def _known_headings(row: Row) -> int:
    return len(_columns([_plain(cell) for cell in row.cells]))


def _participant_column(header: Row, rows: Sequence[Row]) -> int | None:
    columns = (column for column, cell in enumerate(header.cells) if _plain(cell).startswith("id"))
    return next((c for c in columns if rows and _participant_number(rows[0], c)), None)


def _participant_number(row: Row, column: int | None) -> str:
    written = column is not None and MOODLE_NUMBER.fullmatch(_cell(row, column))
    return written[1] if written else ""


def _columns(headings: Sequence[str]) -> dict[str, int]:
    bare = [_OWN.sub("", heading) for heading in headings]
    columns: dict[str, int] = {}
    for field, names in _HEADINGS.items():
        for among in (headings, bare) if field in _TELLTALES else (headings,):
            for name in (name for name in names.split() if name in among):
                columns.setdefault(field, among.index(name))
    return columns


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
