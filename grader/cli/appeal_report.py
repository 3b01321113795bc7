"""What `explain` shows."""

from collections.abc import Iterator
from dataclasses import asdict
from textwrap import indent

from grader.course.appeal import Appeal, Version
from grader.course.changes import find_change, total
from grader.course.grading import describe
from grader.course.marks import PartMark, show_marks
from grader.course.received import submission_json
from grader.course.times import show_time
from grader.platforms.workflow_log import inert_json
from grader.render.handouts import make_handout


def appeal_json(appeal: Appeal) -> str:
    sheet = [
        {
            "exercise": exercise.name,
            "text": exercise.text,
            "prompts": {part.id: part.prompt for part in exercise.parts},
        }
        for exercise in make_handout(appeal.paper).exercises
    ]
    report = {
        **asdict(appeal.marks),
        "due": appeal.due and appeal.due.isoformat(),
        "extension": appeal.extension and appeal.extension.isoformat(),
        "sheet": sheet,
        "versions": [
            {**asdict(v), "submission": submission_json(v.submission)} for v in appeal.versions
        ],
        "graded": appeal.graded and total(appeal.graded),
        "returned": appeal.returned and total(appeal.returned),
    }
    return inert_json(report)


def appeal_lines(appeal: Appeal) -> Iterator[str]:
    cover, marks = appeal.paper.cover, appeal.marks
    yield f"{cover.set_name}: {cover.student_name} ({cover.student})".replace(":  (", ": (")
    yield f"Mark: {total(marks)} ({marks.status})"
    yield from (f"  {note}" for note in (*marks.notes, *cover.notes))
    for label, earlier in (("Last graded", appeal.graded), ("Returned", appeal.returned)):
        change = earlier and find_change(earlier, marks)
        yield f"{label}: {total(earlier) if earlier else 'not yet'}"
        yield from (f"  since then, {reason}" for reason in (change.reasons if change else ()))
    yield f"Due: {show_time(appeal.due) if appeal.due else 'no due date'}"
    if appeal.extension:
        yield f"Extension: {show_time(appeal.extension)}"
    yield from _version_lines(appeal)
    yield from _sheet_lines(appeal)


def _version_lines(appeal: Appeal) -> Iterator[str]:
    yield "\nSubmissions:" if appeal.versions else "\nSubmissions: none"
    counted = {(part.exercise, part.part): part.typed for part in appeal.marks.parts}
    for number, version in enumerate(appeal.versions, 1):
        yield f"  {number}. {describe(version.submission)}: {', '.join(_standing(version))}"
        if version.submission.problem:
            yield f"       {version.submission.problem}"
            continue
        for exercise, answers in version.answers.items():
            for part, typed in answers.items():
                if typed != counted.get((exercise, part), ""):
                    yield f"       had {exercise}.{part} = {typed}"


def _standing(version: Version) -> Iterator[str]:
    submission = version.submission
    if version.penalty is not None:
        yield f"late ({version.penalty * 100:g}% off)"
    elif submission.received:
        yield "on time"
    else:
        yield "time of receipt unknown"
    if submission.brought:
        yield f"first seen {show_time(submission.brought)}"
    if submission.withdrawn:
        yield "replaced by a later folder"
    yield "COUNTS" if version.counts else "does not count"


def _sheet_lines(appeal: Appeal) -> Iterator[str]:
    marks = {(part.exercise, part.part): part for part in appeal.marks.parts}
    unmarked = "dropped" if marks else "not marked"
    for exercise in make_handout(appeal.paper).exercises:
        yield f"\n[{exercise.name}] {exercise.title}\n\n{exercise.text}"
        for part in exercise.parts:
            yield f"\n{part.id}: " + "\n".join((part.prompt, *part.lettered_options))
            mark = marks.get((exercise.name, part.id))
            yield indent("\n".join(_mark_lines(mark)) if mark else unmarked, "    ")


def _mark_lines(mark: PartMark) -> Iterator[str]:
    for label, text in (("typed", mark.typed), ("read as", mark.read_as), ("key", mark.key)):
        if text:
            yield f"{label:9}{text}"
    yield f"{'mark':9}{show_marks(mark.score)}/{show_marks(mark.points)}, {mark.outcome}"
    yield from (f"{'':9}{text}" for text in (mark.message, mark.note) if text)
