"""Where each student's repository is."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from grader.course.config.roster import Student
from grader.course.config.settings import COURSE_FILE, Course
from grader.errors import GraderError, Place, raise_all
from grader.platforms.repositories.github_api import server_url

_FULL_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*/(?!\.+$)[A-Za-z0-9._-]+")
_URL = re.compile(r"(https?|ssh|git)://(?:([^/]*)@)?([^/@]+)/(.*)")
_SCP = re.compile(r"[\w.-]+@([\w.-]+):(.*)")


@dataclass(frozen=True, slots=True)
class OnGitHub:
    owner: str
    name: str

    def __str__(self) -> str:
        return f"{self.owner}/{self.name}"

    @property
    def api_path(self) -> str:
        return f"/repos/{self}"


Remote = OnGitHub | Path | str  # a string is the URL of another git host


def find_remotes(course: Course) -> dict[Student, Remote]:
    """The repository of each student who has one."""
    remotes: dict[Student, Remote] = {}
    holders: dict[str, Student] = {}
    errors = []
    for student in course.roster:
        if (remote := _remote(course, student)) is None:
            continue
        remotes[student] = remote
        holder = holders.setdefault(_identity(remote), student)
        if holder is not student:
            cause = f"'{holder.id}' and '{student.id}' have the same repository, {remote}."
            errors.append(GraderError(cause, "Give each their own, in the roster's repo column."))
    raise_all(errors)
    return remotes


def require_remotes(course: Course, instead: str) -> dict[Student, Remote]:
    if remotes := find_remotes(course):
        return remotes
    fix = f"Fill in the roster's repo column, or add 'github' to {COURSE_FILE}. {instead}"
    raise GraderError("No student has a repository.", fix, Place(str(course.roster_path)))


def _remote(course: Course, student: Student) -> Remote | None:
    written = student.repo
    if not written:
        return _named_after(course, student) if course.organisation else None
    if url := _URL.fullmatch(written):
        if url[2] and (url[1].startswith("http") or ":" in url[2]):
            cause = f"The repo of '{student.id}' in the roster has a password or token in it."
            raise GraderError(cause, "Remove everything from :// to @.")
        return _on_github(url[3], url[4]) or written
    if scp := _SCP.fullmatch(written):
        return _on_github(scp[1], scp[2]) or written
    if written.startswith("file://"):
        return Path(url2pathname(written[written.find("/", len("file://")) :])).resolve()
    first, _, rest = written.partition("/")
    if on_github := _on_github(first, rest):
        return on_github
    # `repos/s1` stays a path when that one repository is missing.
    local = written.endswith(".git") or (course.folder / first).exists()
    if _FULL_NAME.fullmatch(written) and not local:
        return OnGitHub(first, rest)
    return (course.folder / Path(written).expanduser()).resolve()


def _named_after(course: Course, student: Student) -> OnGitHub:
    # Without a prefix, a student who takes the course again would be given last year's answers.
    if not course.repository_prefix:
        cause = "'github' needs a 'prefix' for the names of the students' repositories."
        fix = "Add one that no other course or year uses, such as 'prefix: stats-2027-'."
        raise GraderError(cause, fix, Place(str(course.folder / COURSE_FILE)))
    name = re.sub(
        r"[^A-Za-z0-9._-]+", "-", course.repository_prefix + (student.first_id or student.id)
    )
    return OnGitHub(course.organisation, name)


def _on_github(host: str, path: str) -> OnGitHub | None:
    server = urlsplit(server_url())
    full_name = "/".join(path.strip("/").split("/")[:2]).removesuffix(".git")
    ours = host.lower().removeprefix("www.") in (server.netloc, server.hostname)
    return OnGitHub(*full_name.split("/")) if ours and _FULL_NAME.fullmatch(full_name) else None


def _identity(remote: Remote) -> str:
    text = str(remote).rstrip("/").removesuffix(".git").rstrip("/\\")
    return text if isinstance(remote, Path) else text.casefold()
