"""The marks that may be sent, once the repositories and the server are checked for more work."""

from collections.abc import Callable
from dataclasses import replace

from grader.course.config.settings import Course, ProblemSet
from grader.course.grading.gate import Clearance, clear_marks
from grader.course.grading.student import total_ref
from grader.course.submissions.entries import SolutionsSeen
from grader.course.submissions.record import Record, open_record
from grader.errors import GraderError, command
from grader.platforms.repositories.collecting import look_for_work
from grader.platforms.repositories.remotes import find_remotes
from grader.platforms.served.collecting import has_server, is_collected_for_good, uncollected


def outgoing_marks(
    course: Course,
    problem_set: ProblemSet,
    notify: Callable[[str], None],
    *,
    with_feedback: bool = False,
    by_git: bool = False,
) -> Clearance:
    record = open_record(course, problem_set)
    clearance = clear_marks(course, record, with_feedback)
    may_have_pushed = {
        student: remote
        for student, remote in (find_remotes(course) if by_git or record.uses_git else {}).items()
        if student.key not in clearance.withheld
        and not (
            record.collected_since_close(student) or problem_set.adjustments.fixes_result(student)
        )
    }
    again = f"Run {command('collect', problem_set.name)}, and grade again."
    withheld = dict(clearance.withheld)
    for student, found in look_for_work(course, record, may_have_pushed, notify):
        dossier = record.dossier(student)
        if not isinstance(found, GraderError):
            if found:
                withheld[student.key] = f"They have pushed work that is not collected. {again}"
        elif not (
            dossier.complete
            or dossier.came_by_folder
            or total_ref(student, dossier) in dossier.reviews
        ):
            withheld[student.key] = f"Their repository may hold later work. {found} {again}"
    withheld |= dict.fromkeys(
        _changed_on_server(course, record) - withheld.keys(),
        f"The server has more of theirs. {again}",
    )
    return replace(clearance, withheld=withheld)


def _changed_on_server(course: Course, record: Record) -> set[str]:
    """The students with answers or reviews there that are not collected."""
    try:
        entries = uncollected(course, record) if has_server(course.folder) else ()
    except GraderError:
        if is_collected_for_good(record):
            return set()
        raise
    return {entry.student for entry in entries if not isinstance(entry, SolutionsSeen)}
