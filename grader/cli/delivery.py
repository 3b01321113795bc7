"""The routes by which `publish` and `return` send files, and the options that choose one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.options import FILE, FOLDER, Command
from grader.cli.output import say_progress

if TYPE_CHECKING:
    from grader.course.config.roster import Student
    from grader.course.config.settings import Course, ProblemSet
    from grader.platforms.outcomes import StudentOutcome
    from grader.platforms.parcels import Parcel
    from grader.platforms.repositories.sending import Push


_OPTIONS = (
    click.option(
        "--moodle-zip",
        type=FILE,
        help="Write a zip for a Moodle assignment instead.",
    ),
    click.option(
        "--worksheet",
        type=FILE,
        help="That assignment's grading worksheet. By default, the roster.",
    ),
    click.option(
        "--mail-merge",
        type=FOLDER,
        metavar="DIR",
        help="Write the files and a table of addresses instead.",
    ),
)


def delivery_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@dataclass(frozen=True, slots=True)
class DeliveryRoute:
    """The way that the options choose. With none, it is the repositories, or else the server."""

    moodle_zip: Path | None
    worksheet: Path | None
    mail_merge: Path | None
    create: bool = False
    on_server: bool = False

    def __post_init__(self) -> None:
        if sum(map(bool, (self.moodle_zip, self.mail_merge, self.create))) > 1:
            choices = "the repositories, --moodle-zip or --mail-merge"
            raise click.UsageError(f"Choose one way: {choices}.")
        if self.worksheet and not self.moodle_zip:
            raise click.UsageError("--worksheet goes with --moodle-zip.")

    @property
    def by_git(self) -> bool:
        return not (self.moodle_zip or self.mail_merge or self.on_server)

    def in_course(self, course: Course) -> DeliveryRoute:
        from grader.platforms.repositories.remotes import find_remotes
        from grader.platforms.served.collecting import has_server

        has_no_git = self.by_git and not (self.create or find_remotes(course))
        return replace(self, on_server=has_no_git and has_server(course.folder))

    def send(
        self, course: Course, problem_set: ProblemSet, parcels: Mapping[Student, Parcel], push: Push
    ) -> Iterable[StudentOutcome]:
        from grader.course.issue.issuing import refuse_among_handouts
        from grader.course.submissions.record import open_record
        from grader.platforms.outcomes import State, StudentOutcome
        from grader.platforms.without_git import MAIL_TABLE, write_mail_merge, write_moodle_zip

        if not parcels:
            if self.mail_merge:  # an earlier run's table must not be taken for this one's
                (self.mail_merge / MAIL_TABLE).unlink(missing_ok=True)
            return ()
        if out := self.moodle_zip or self.mail_merge:
            refuse_among_handouts(problem_set, out)
        if self.moodle_zip:
            worksheet = self.worksheet or course.roster_path
            return write_moodle_zip(
                parcels, open_record(course, problem_set), worksheet, self.moodle_zip
            )
        if self.mail_merge:
            return write_mail_merge(parcels, self.mail_merge)
        if self.on_server:  # it reads the course's files, so the record of this is all it needs
            return [StudentOutcome(student.id, State.SENT) for student in parcels]
        return push(course, problem_set, parcels, say_progress)
