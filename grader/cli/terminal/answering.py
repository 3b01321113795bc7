"""Typing the answers to a graded handout."""

from pathlib import Path

from grader.cli.terminal.dialogue import Dialogue
from grader.files import read_text, write_file
from grader.handout.answers import (
    ANSWERS_FILE,
    ANSWERS_LIMIT,
    answers_text,
    read_answers,
    with_answer,
)
from grader.handout.identity import for_latest_draw
from grader.handout.record import read_handout


class Answering(Dialogue):
    def __init__(self, folder: Path) -> None:
        handout = read_handout(folder)
        super().__init__(handout)
        self.layout = handout.layout
        self.multiline = handout.multiline
        self.sheet = handout.sheet
        self.path = folder / ANSWERS_FILE
        if not self.path.exists():
            write_file(self.path, answers_text(handout))
        due = f", due {handout.due}" if handout.due else ""
        self.say(f"{handout.set_name} for {handout.student_name or handout.student}{due}", "bold")
        self.say(f"Each answer is saved to {ANSWERS_FILE} at once. Type :help for the commands.")
        if self.keyboard:
            self.go_to_first_blank()

    def text(self) -> str:
        # Read afresh each time, so that changes made meanwhile in an editor are kept.
        return read_text(self.path, ANSWERS_LIMIT)

    def saved(self, exercise: str, part: str) -> str:
        return read_answers(self.text(), self.layout, self.multiline).answers[exercise][part]

    def save(self, typed: str) -> None:
        text = with_answer(
            self.text(), self.layout, self.exercise.name, self.part.id, typed, self.multiline
        )
        write_file(self.path, for_latest_draw(text, self.sheet))

    def set_aside(self, draft: str) -> None:
        super().set_aside(draft)
        note = f"# Unfinished, for {self.exercise.name} {self.part.id}: {draft}"
        write_file(self.path, "\n".join([self.text(), "\n# ".join(note.splitlines()), ""]))
