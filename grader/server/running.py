"""Starting a course's server: its database, its marking processes and its app."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from grader.course.config.settings import Course
from grader.course.issue.stored import issued_keys
from grader.course.submissions.record import open_record
from grader.errors import GraderError
from grader.platforms.served import location
from grader.platforms.served.access import course_access
from grader.platforms.served.database import Database, DatabaseError
from grader.server.app import course_app
from grader.server.listening import listen
from grader.server.lti.passback import Passback
from grader.server.pool import WorkerPool
from grader.server.service import Service


@contextmanager
def open_service(course: Course, url: str | None, processes: int) -> Iterator[Service]:
    folder = course.folder.resolve()
    url = url or location.find_database(folder) or location.default_database(folder)
    location.make_state_folder(folder)
    with closing(Database(url)) as database:
        database.claim(course.seed, course_access(folder).secret)
        if (last := location.last_database(folder)) and last != url:
            _refuse_leaving_behind(course, last, database)
        location.remember_database(folder, url)
        issued = [name for name, each in course.sets.items() if issued_keys(each)]
        with closing(WorkerPool(folder, processes, issued)) as pool:
            yield Service(folder, database, pool)


def _refuse_leaving_behind(course: Course, url: str, new: Database) -> None:
    with closing(Database(url)) as old:
        for problem_set in course.sets.values():
            record = open_record(course, problem_set).with_entries(
                new.entries(problem_set.stored_name)
            )
            try:
                left = record.lacks(old.entries(problem_set.stored_name))
            except DatabaseError:  # it has moved, or its password has changed
                return
            if left:
                cause = (
                    f"{old.name} holds answers to {problem_set.name} that the new database lacks."
                )
                raise GraderError(cause, "Run `grader collect` first.")


def serve_course(
    course: Course,
    host: str,
    port: int,
    url: str | None,
    processes: int | None,
    ready: Callable[[str], None],
) -> None:
    # With one process, one student's slow answer would hold up everyone.
    with open_service(course, url, processes or max(2, min(os.cpu_count() or 2, 8))) as service:
        app = course_app(service)
        with Passback(app.extensions["lti"]).running():
            listen(app, host, port, ready)
