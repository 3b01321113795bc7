"""A paper as the plain text that a student's own commands show."""

from grader.document.sheet import Sheet, SheetPart
from grader.handout.record import Handout, HandoutExercise, HandoutPart
from grader.render.documents import Paper
from grader.render.escaping import printable
from grader.render.text import WIDTH, plain_text

_OPTION_WIDTH = WIDTH - 4  # its letter goes in front


def make_handout(paper: Paper) -> Handout:
    cover = paper.cover
    exercises = tuple(map(handout_exercise, paper.sheets))
    return Handout(
        cover.course,
        cover.set_name,
        cover.student,
        cover.student_name,
        exercises,
        cover.due,
        cover.sheet,
    )


def handout_exercise(sheet: Sheet) -> HandoutExercise:
    parts = tuple(part.rendered(_part) for part in sheet.parts)
    return HandoutExercise(
        sheet.exercise, printable(sheet.title), plain_text(sheet.text), parts, tuple(sheet.files)
    )


def _part(part: SheetPart) -> HandoutPart:
    prompt, guide = plain_text(part.prompt), plain_text(part.guide)
    options = tuple(plain_text(option, _OPTION_WIDTH) for option in part.options)
    reminder = plain_text(part.reminder) if part.reminder else ""
    return HandoutPart(part.id, prompt, guide, part.points, part.shape, options, reminder)
