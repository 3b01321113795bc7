"""Telling a renamed set, exercise or student from a new one, who would be given new data."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count

from grader.course.config.names import Names
from grader.course.config.renames import read_renames, write_renames
from grader.course.config.roster import Roster, Student, fold
from grader.course.config.settings import Course, ProblemSet
from grader.course.config.specs import own_paths
from grader.course.issue.stored import issued_keys, read_student_record
from grader.course.submissions.record import open_record
from grader.errors import GraderError, Place, command

_DETAILS = ("name", "email", "github", "repo", "login", "sis_id")


def leavers(course: Course, problem_set: ProblemSet) -> list[str]:
    """The keys of those who were given a sheet and are no longer on the roster."""
    return sorted(issued_keys(problem_set) - {student.key for student in course.roster})


def refuse_renamed_set(course: Course, problem_set: ProblemSet) -> None:
    if issued_keys(problem_set):
        return
    wanted = set(own_paths(problem_set))
    listed = {each.stored_name: each for each in course.sets.values()}
    for folder in sorted(problem_set.issued.parent.glob("*")):
        issued = {path.stem for path in folder.glob("exercises/*.json")}
        heir = listed.get(folder.name)
        if issued & wanted and not (heir and issued & set(own_paths(heir))):
            old = heir.name if heir else folder.name
            cause = f"{problem_set.name} looks like {old} renamed, whose sheets are issued."
            fix = (
                f"Run {command('rename', 'set', old, problem_set.name)} to keep its data and "
                f"answers, or {command('issue', problem_set.name, '--new')} if it is another set."
            )
            raise GraderError(cause, fix, problem_set.place)


def refuse_renamed_exercise(course: Course, problem_set: ProblemSet) -> None:
    """Answers go by the exercise's name, so those under the old one would be lost."""
    listed = own_paths(problem_set).keys()
    issued = {path.stem for path in problem_set.exercise_records.glob("*.json")}
    gone, new = sorted(issued - listed), sorted(listed - issued)
    if gone and new and open_record(course, problem_set).entries:
        cause = f"Students have '{gone[0]}', which the set no longer lists, and '{new[0]}' is new."
        fix = (
            "If you renamed an exercise or swapped two sets, undo that: answers go by name. "
            f"Otherwise run {command('issue', problem_set.name, '--new')}."
        )
        raise GraderError(cause, fix, problem_set.place)


def refuse_renamed_students(course: Course, problem_set: ProblemSet, issuing: bool) -> None:
    gone, new = _comings_and_goings(course, problem_set)
    if not (gone and new):
        return
    otherwise = f"or {command('issue', problem_set.name, '--new')} if they are other people."
    place = Place(str(course.roster_path))
    if pairs := list(_likely_pairs(gone, new)):
        before, after = pairs[0]
        more = f", and {len(pairs) - 1} more have changed" if pairs[1:] else ""
        cause = f"The id '{after.id}' was '{before.id}' when the sheets were issued{more}."
        fix = f"Run {command('rename', 'students')} to keep their data and answers, {otherwise}"
        raise GraderError(cause, fix, place)
    comparable = any(_all_have(detail, [*gone, *new]) for detail in _DETAILS)
    if issuing and not comparable and 2 * len(gone) >= len(issued_keys(problem_set)):
        cause = f"{len(gone)} of the ids that were issued have gone, and {len(new)} are new."
        rename = command("rename", "students", f"{gone[0].id}=NEW_ID", "...")
        raise GraderError(cause, f"Run {rename} to keep their data and answers, {otherwise}", place)


def _all_have(detail: str, students: list[Student]) -> bool:
    return all(getattr(student, detail) for student in students)


def _comings_and_goings(
    course: Course, problem_set: ProblemSet
) -> tuple[list[Student], list[Student]]:
    """The leavers as the roster last described them, and the students with no sheet."""
    issued = issued_keys(problem_set)
    new = [student for student in course.roster if student.key not in issued]
    keys = leavers(course, problem_set) if new else ()
    records = (read_student_record(problem_set, Student(key)) for key in keys)
    return [record.student for record in records if record], new


def _likely_pairs(gone: list[Student], new: list[Student]) -> Iterator[tuple[Student, Student]]:
    """Each leaver with each newcomer who has their account, or else their name."""
    names = Names(Roster(new))
    by_account = names.index(_accounts)
    for before in gone:
        same = {after for account in _accounts(before) for after in by_account.get(account, ())}
        for after in sorted(same or names.named(before.name), key=lambda student: student.key):
            yield before, after


def _accounts(student: Student) -> list[str]:
    # A spreadsheet saves the id 00417 as 417.
    values = (student.id, *(getattr(student, detail) for detail in _DETAILS[1:]))
    return [fold(value).lstrip("0") for value in values if value]


def likely_renames(course: Course) -> dict[str, str]:
    """The new id of each leaver who matches one newcomer, and no other leaver does."""
    pairs = {
        (before.key, after.id)
        for problem_set in course.sets.values()
        for before, after in _likely_pairs(*_comings_and_goings(course, problem_set))
    }
    olds, news = Counter(old for old, _ in pairs), Counter(new for _, new in pairs)
    return {old: new for old, new in sorted(pairs) if olds[old] == news[new] == 1}


def rename_students(course: Course, new_ids: Mapping[str, str]) -> None:
    renames = read_renames(course.folder)
    for old, new in new_ids.items():
        student, key = course.roster.require(new), course.roster.key_of(old)
        if student.key == key:
            continue
        records = (read_student_record(each, Student(key)) for each in course.sets.values())
        record = next(filter(None, records), None)
        if record is None:
            raise GraderError(f"No sheet was issued to '{old}'.", "Give the old id first: OLD=NEW.")
        if course.roster.find(old) or list(new_ids.values()).count(new) > 1:
            cause = f"Two students would share the records of '{old}' or '{new}'."
            raise GraderError(cause, "Change the id in the roster, and name each student once.")
        if any(each.draws_file(student).exists() for each in course.sets.values()):
            cause = f"'{new}' has sheets of their own, so cannot take over those of '{old}'."
            raise GraderError(cause, f"To use the old sheets, write '{old}' in the roster again.")
        renames.students[fold(student.id)] = record.student.first_id or record.student.id
    write_renames(course.folder, renames)


def rename_set(course: Course, old: str, new: str) -> None:
    renames = read_renames(course.folder)
    if new not in course.sets:
        fix = f"Rename the set there first, from '{old}' to '{new}'."
        raise GraderError(f"course.yaml has no set '{new}'.", fix)
    problem_set = course.sets[new]
    stored = renames.sets.get(old, old)
    if problem_set.stored_name == stored:
        return
    if not issued_keys(replace(problem_set, stored_name=stored)):
        raise GraderError(f"No set was issued as '{old}'.", "Give the old name first.")
    if issued_keys(problem_set):
        cause = f"{new} has sheets of its own, so cannot take over those of {old}."
        raise GraderError(cause, "If it too has been renamed, carry its records over first.")
    renames.sets[new] = stored
    if old in course.sets:
        # The old name has passed to another set, which needs a place of its own.
        taken = {*course.sets, *renames.sets.values()}
        renames.sets[old] = next(name for n in count(2) if (name := f"{old}-{n}") not in taken)
    write_renames(course.folder, renames)
