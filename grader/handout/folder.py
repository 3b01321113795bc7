"""A handout's folder, for reading and saving its answers one at a time."""

from pathlib import Path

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
from grader.handout.record import read_handout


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
