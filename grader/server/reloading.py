"""The course and its sets, reloaded when their files change on disk."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

from grader.course.config.renames import RENAMES_FILE
from grader.course.config.settings import COURSE_FILE, ROSTER_FILE, Course, ProblemSet, load_course
from grader.course.config.specs import own_paths
from grader.course.issue.issued import IssuedSet, open_issued
from grader.course.submissions.record import Record, open_record
from grader.errors import GraderError
from grader.platforms.served.access import ACCESS_FILE, STAFF, Access, course_access
from grader.server.refusals import NotReady, log, not_found
from grader.yamlfile import Document, read_yaml

T = TypeVar("T")


class Reloader(Generic[T]):
    """A value made from files. If an edit breaks it, the last good one can stay in use."""

    def __init__(
        self, load: Callable[[], T], paths: Callable[[], Iterable[Path]], keeps_last: bool = True
    ) -> None:
        self._load, self._paths, self._keeps_last = load, paths, keeps_last
        self._lock = Lock()
        self._stamp: list[tuple[int, ...] | None] | None = None
        self._value: T | None = None
        self.fault = ""  # why the last load failed, if it did
        self._at_fault: list[Path] = []  # a file that the edit names may be the one to mend

    def get(self) -> T:
        with self._lock:
            if (stamp := list(map(_stamp, (*self._paths(), *self._at_fault)))) != self._stamp:
                self._reload()
                self._stamp = stamp
            if self._value is None:
                raise NotReady(self.fault)
            return self._value

    def _reload(self) -> None:
        try:
            self._value, self.fault, self._at_fault = self._load(), "", []
        except GraderError as error:
            if str(error) != self.fault:
                log.error("%s", error)
            self.fault, self._at_fault = str(error), [Path(error.place.path)] if error.place else []
            self._value = self._value if self._keeps_last else None


def _stamp(path: Path) -> tuple[int, ...] | None:
    # grader writes by renaming, which changes the time of the folder too.
    try:
        status = os.stat(path)  # noqa: PTH116 (it runs a dozen times a request)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class ServedSet:
    def __init__(self, course: Course, problem_set: ProblemSet) -> None:
        self.problem_set = problem_set
        self.sources = [*own_paths(problem_set).values(), problem_set.exercise_records]
        recorded = [problem_set.received, problem_set.returned]
        self.issued: Reloader[IssuedSet] = Reloader(
            lambda: open_issued(course, problem_set), lambda: self.sources
        )
        self.record: Reloader[Record] = Reloader(
            lambda: open_record(course, problem_set), lambda: recorded
        )


@dataclass(frozen=True)
class ServedCourse:
    course: Course
    access: Access

    @cached_property
    def holders(self) -> dict[str, str]:
        """Whose each token is."""
        keys = (STAFF, *(student.key for student in self.course.roster))
        return {self.access.token(key): key for key in keys}

    @cached_property
    def _sets(self) -> dict[str, ServedSet]:
        sets = [ServedSet(self.course, each) for each in self.course.sets.values()]
        by_stored_name = {served.problem_set.stored_name: served for served in sets}
        return by_stored_name | {served.problem_set.name: served for served in sets}

    @cached_property
    def _specs(self) -> dict[Path, Reloader[Document]]:
        return {}

    def title_of(self, spec: Path) -> str:
        reloader = self._specs.setdefault(spec, Reloader(lambda: read_yaml(spec), lambda: [spec]))
        fields = reloader.get().data
        return str(fields.get("title", "")) if isinstance(fields, dict) else ""

    def set_named(self, name: str) -> ServedSet:
        if name not in self._sets:
            raise not_found("set")
        return self._sets[name]


def course_reloader(folder: Path) -> Reloader[ServedCourse]:
    paths = [folder / name for name in (COURSE_FILE, ACCESS_FILE, RENAMES_FILE, ROSTER_FILE)]

    def load() -> ServedCourse:
        course = load_course(folder)
        paths[-1] = course.roster_path
        return ServedCourse(course, course_access(folder))

    reloader = Reloader(load, lambda: paths)
    reloader.get()  # so that there is a good one to keep, if the first edit is broken
    return reloader
