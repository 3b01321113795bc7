"""`server.json`: the secret behind every link, those revoked, and the server's address."""

import base64
import hmac
import secrets
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from grader.course.config.settings import Course, ProblemSet
from grader.course.config.times import now
from grader.errors import Place
from grader.files import damaged, locked, read_record, write_record

ACCESS_FILE = "server.json"
ACCESS_FORMAT = 1
STAFF = "/staff"  # holds a token as a student does; no id has a slash


@dataclass(frozen=True, slots=True)
class Access:
    secret: str = field(repr=False)
    url: str = ""
    revoked: dict[str, int] = field(default_factory=dict)  # how often, by Student.key or STAFF

    def token(self, holder: str) -> str:
        """160 bits, in letters and digits that survive any mail program."""
        signed = f"link/{holder}/{self.revoked.get(holder, 0)}".encode()
        digest = hmac.digest(self.secret.encode(), signed, "sha256")
        return base64.b32encode(digest[:20]).decode().lower()

    def link(self, holder: str, url: str = "") -> str:
        return f"{url or self.url}/s/{self.token(holder)}"

    def revoking(self, holder: str) -> "Access":
        return replace(self, revoked=self.revoked | {holder: self.revoked.get(holder, 0) + 1})


def read_access(folder: Path) -> Access | None:
    path = folder / ACCESS_FILE
    if not path.exists():
        return None
    record = read_record(path, ACCESS_FORMAT)
    try:
        return Access(record["secret"], record["url"], dict(record["revoked"]))
    except (KeyError, TypeError, ValueError):
        raise damaged(Place(str(path))) from None


def write_access(folder: Path, access: Access) -> None:
    write_record(folder / ACCESS_FILE, ACCESS_FORMAT, asdict(access))


def course_access(folder: Path) -> Access:
    """The course's, which is made the first time that it is needed."""
    with locked(folder / ".locks", wait=True):
        if not (access := read_access(folder)):
            write_access(folder, access := Access(secrets.token_hex(32)))
    return access


def served_note(course: Course, problem_set: ProblemSet) -> str:
    """That students can read the set, if they can: the server needs no `publish`."""
    deadlines = problem_set.deadlines
    is_open = not all(deadlines.yet_to_open(student, now()) for student in course.roster)
    if problem_set.paper or not (is_open and read_access(course.folder)):
        return ""
    return (
        "Students can open this set on the server. If they should not, give it 'opens' or "
        "'paper: true' in course.yaml."
    )
