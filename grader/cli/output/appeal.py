"""What `explain` shows of one student's mark, as text or JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from textwrap import indent

from grader.course.config.times import show_time
from grader.course.grading.appeal import Appeal, ExplainedVersion
from grader.course.grading.changes import find_change, total
from grader.course.grading.student import describe
from grader.course.marks import PartMark, show_marks
from grader.course.submissions.journal import entry_json
from grader.render.handouts import make_handout


def appeal_json(appeal: Appeal) -> dict[str, object]:
    sheet = [
        {
            "exercise": exercise.name,
            "text": exercise.text,
            "prompts": {part.id: part.prompt for part in exercise.parts},
        }
        for exercise in make_handout(appeal.paper).exercises
    ]
    return {
        **asdict(appeal.marks),
        "due": appeal.due and appeal.due.isoformat(),
        "extension": appeal.extension and appeal.extension.isoformat(),
        "sheet": sheet,
        "versions": list(map(_version_json, appeal.versions)),
        "graded": appeal.graded and total(appeal.graded),
        "returned": appeal.returned and total(appeal.returned),
    }


def _version_json(explained: ExplainedVersion) -> dict[str, object]:
    version = explained.version
    return {
        "submission": {**entry_json(version.file), "withdrawn": version.withdrawn},
        "penalty": explained.penalty,
        "counts": explained.counts,
        "answers": explained.answers,
    }


def appeal_lines(appeal: Appeal) -> Iterator[str]:
    cover, marks = appeal.paper.cover, appeal.marks
    yield f"{cover.set_name}: {cover.student_name} ({cover.student})".replace(":  (", ": (")
    yield f"Mark: {total(marks)} ({'a rehearsal' if marks.rehearsal else marks.status})"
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
        file = version.version.file
        yield f"  {number}. {describe(file)}: {', '.join(_standing(version))}"
        yield f"       file {file.id}" + (f", of batch {file.batch}" if file.batch else "")
        if file.content.problem:
            yield f"       {file.content.problem}"
            continue
        for exercise, answers in version.answers.items():
            for part, typed in answers.items():
                if typed != counted.get((exercise, part), ""):
                    yield _hanging(f"       had {exercise}.{part} = ", typed)


def _standing(version: ExplainedVersion) -> Iterator[str]:
    file = version.version.file
    if version.penalty is not None:
        yield f"late ({version.penalty * 100:g}% off)"
    else:
        yield "time of receipt unknown" if version.lacks_time else "on time"
    yield f"first seen {show_time(file.seen)}"
    if version.version.withdrawn:
        yield "withdrawn"
    if version.version.for_other_set:
        yield "for another set"
    if version.version.told:
        yield "verdicts given"
    if not version.may_count:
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
            yield _hanging(f"{label:9}", text)
    yield f"{'mark':9}{show_marks(mark.score)}/{show_marks(mark.points)}, {mark.outcome}"
    yield from (_hanging(" " * 9, text) for text in (mark.message, mark.note) if text)


def _hanging(label: str, text: str) -> str:
    return label + text.replace("\n", "\n" + " " * len(label))
