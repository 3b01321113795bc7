"""A handout's folder, for reading and saving its answers one at a time."""

from pathlib import Path

from grader.errors import GraderError, Place
from grader.files import read_text, write_file
from grader.handout.answers import (
    ANSWERS_FILE,
    ANSWERS_LIMIT,
    Answers,
    answers_text,
    read_answers,
    with_answer,
)
from grader.handout.identity import for_latest_draw
from grader.handout.record import HANDOUT_FILE, SHEET_FILE, find_handouts, read_handout


def find_handout(path: Path) -> Path:
    """The one handout in a folder, or the one that this is a file of."""
    if path.is_file() and path.name not in (ANSWERS_FILE, HANDOUT_FILE, SHEET_FILE):
        fix = f"If these are your answers, move this file over the {ANSWERS_FILE} by your sheet."
        raise GraderError(f"This command works only on {ANSWERS_FILE}.", fix, Place(str(path)))
    first, *others = find_handouts(path.parent if path.is_file() else path)
    if others:
        names = ", ".join(str(folder) for folder in [first, *others[:9]])
        raise GraderError("There are several handouts here.", f"Name one of them: {names}.")
    return first


class HandoutFolder:
    def __init__(self, folder: Path) -> None:
        self.handout = read_handout(folder)
        self.path = folder / ANSWERS_FILE
        if not self.path.exists():
            write_file(self.path, answers_text(self.handout))

    def text(self) -> str:
        # Read afresh each time, so that changes made meanwhile in an editor are kept.
        return read_text(self.path, ANSWERS_LIMIT)

    def answers(self) -> Answers:
        return read_answers(self.text(), self.handout.layout, self.handout.multiline).answers

    def save(self, exercise: str, part: str, typed: str) -> None:
        handout = self.handout
        text = with_answer(self.text(), handout.layout, exercise, part, typed, handout.multiline)
        write_file(self.path, for_latest_draw(text, self.handout.sheet))
