"""What the server has received, from its database on this machine or else from its address."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from grader.course.config.settings import Course, ProblemSet
from grader.course.config.times import now
from grader.course.submissions.entries import SERVER, RecordEntry, Submission, Visit
from grader.course.submissions.journal import add_entries, entry_from_json
from grader.course.submissions.record import Record, open_record
from grader.errors import GraderError
from grader.platforms.outcomes import State, StudentOutcome
from grader.platforms.served.access import ACCESS_FILE, STAFF, Access, read_access
from grader.platforms.served.location import find_database

if TYPE_CHECKING:
    from grader.platforms.served.database import Database

SERVER_EXTRA = 'Install grader with the extra for it: `pip install ".[server]"` in a clone.'


def has_server(folder: Path) -> bool:
    access = read_access(folder)
    return bool(find_database(folder) or (access and access.url))


def open_database(url: str) -> "Database":
    try:
        from grader.platforms.served.database import Database
    except ModuleNotFoundError as error:
        raise GraderError(f"The server's database needs {error.name}.", SERVER_EXTRA) from None
    return Database(url)


def uncollected(course: Course, record: Record, ask_address: bool = True) -> list[RecordEntry]:
    """What the server holds and the record does not. Nothing is changed."""
    return record.lacks(_on_server(course, record.problem_set, ask_address))


def _on_server(course: Course, problem_set: ProblemSet, ask_address: bool) -> list[RecordEntry]:
    url, access = find_database(course.folder), read_access(course.folder)
    entries: list[RecordEntry] = []
    if url:
        with closing(open_database(url)) as database:
            database.claim(course.seed, access.secret if access else "")
            entries = database.entries(problem_set.stored_name)
    if entries or not (ask_address and access and access.url):
        return entries
    # The database here may be only a trial's, and the class's server elsewhere.
    try:
        return _fetched(access, problem_set)
    except GraderError:
        if url:
            return []
        raise


def _fetched(access: Access, problem_set: ProblemSet) -> list[RecordEntry]:
    import httpx

    address = f"{access.url}/api/record/{quote(problem_set.stored_name, safe='')}"
    headers = {"Authorization": f"Bearer {access.token(STAFF)}"}
    try:
        response = httpx.get(address, headers=headers, timeout=httpx.Timeout(300, connect=10))
        return list(map(entry_from_json, response.raise_for_status().json()["entries"]))
    except (httpx.HTTPError, httpx.InvalidURL, KeyError, TypeError, ValueError) as error:
        cause = f"The server at {access.url} did not give its answers: {error}".partition("\n")[0]
        fix = (
            f"Check that it runs this course. If it is gone for good, empty 'url' in {ACCESS_FILE}."
        )
        raise GraderError(f"{cause}.", fix) from None


def collect_from_server(course: Course, problem_set: ProblemSet) -> list[StudentOutcome]:
    with problem_set.locked():
        record, started = open_record(course, problem_set), now()
        new = uncollected(course, record)
        closes = problem_set.deadlines.closes
        is_final = closes and started > closes and not is_collected_for_good(record)
        add_entries(problem_set, [*new, *([Visit(SERVER, started)] if is_final else [])])
    return _outcomes(record, new)


def is_collected_for_good(record: Record) -> bool:
    """Whether the server was collected from after it stopped taking answers to the set."""
    closes = record.problem_set.deadlines.closes
    return any(closes and visit.time > closes for visit in record.visits.get(SERVER, ()))


def _outcomes(before: Record, new: Sequence[RecordEntry]) -> list[StudentOutcome]:
    received = {entry.student for entry in new if isinstance(entry, Submission)}
    earlier = {version.file.student for version in before.versions if version.is_work}
    states = dict.fromkeys(earlier, State.UNCHANGED) | dict.fromkeys(received, State.RECEIVED)
    return [StudentOutcome(s.id, states.get(s.key, State.NOT_SUBMITTED)) for s in before.roster]
