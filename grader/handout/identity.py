"""The `#` lines by which an answer file says which sheet it answers. They can be forged."""

import re
from dataclasses import dataclass

from grader.handout.quoted import without_quoted

_SHEET = re.compile(
    r"^[^\w\n]*?[#＃] *Sheet:? *([0-9a-f]{8}/[^/\n]{1,200}/[^/\n]{1,200}/[0-9a-f]{8})\b.*",
    re.IGNORECASE | re.MULTILINE,
)
# "Course: week1, for Name (id)" as handed out, or "week1: Name (id)" as a browser saves it.
_TITLES = (
    re.compile(r"\W*?# .*: ([^:,]+), for .*\(([^()]+)\) *"),
    re.compile(r"\W*?# ([^:]+): (?:.*\()?([^()]+?)\)? *"),
)
_TITLE_LIMIT = 500

THE_SHEET = (
    "This is the sheet, not answers.txt, and it holds no answers. What was typed in it stays in "
    "the browser: open the sheet there, and press 'Save answers.txt'."
)


@dataclass(frozen=True, slots=True)
class SheetId:
    course: str
    set_name: str
    student: str
    draw: str

    def __str__(self) -> str:
        return f"{self.course}/{self.set_name}/{self.student}/{self.draw}"

    @classmethod
    def parse(cls, text: str) -> "SheetId":
        course, set_name, student, draw = text.split("/")
        return cls(course.lower(), set_name, student, draw.lower())


@dataclass(frozen=True, slots=True)
class Title:
    """What a file's first line says, for people to read."""

    set_name: str
    student: str


def sheet_line(sheet: str) -> str:
    return f"# Sheet {sheet} (keep this line)"


def is_sheet_page(text: str) -> bool:
    return text.lstrip().startswith("<") and "<section data-exercise=" in text


def sheets_named(text: str) -> tuple[SheetId, ...]:
    return tuple(dict.fromkeys(map(SheetId.parse, _SHEET.findall(without_quoted(text))[:10])))


def title_of(text: str) -> Title | None:
    first = text[:_TITLE_LIMIT].lstrip().partition("\n")[0]
    found = next(filter(None, (title.fullmatch(first) for title in _TITLES)), None)
    return Title(*found.groups()) if found else None


def for_latest_draw(text: str, sheet: str) -> str:
    """The file of a student who is now answering `sheet`, if it began on an earlier draw of it."""

    for line in reversed(list(_SHEET.finditer(without_quoted(text)))):
        if line[1].rpartition("/")[0] == sheet.rpartition("/")[0]:
            start = text.rfind("\n", 0, line.start(1)) + 1
            text = text[:start] + sheet_line(sheet) + text[line.end() :]
    return text


def other_sheet(text: str, sheet: str) -> tuple[int, str] | None:
    """The line that names a sheet other than this one, and what the student should do."""
    for line in _SHEET.finditer(without_quoted(text)) if sheet else ():
        if SheetId.parse(line[1]) != SheetId.parse(sheet):
            return text.count("\n", 0, line.start(1)) + 1, (
                f"This file was made for another sheet. If these are your answers to the sheet "
                f"in this folder, change this line to: {sheet_line(sheet)}"
            )
    return None
