"""Typing the answers to a graded handout."""

from pathlib import Path

from grader.cli.terminal.dialogue import Dialogue
from grader.files import write_file
from grader.handout.answers import ANSWERS_FILE
from grader.handout.folder import HandoutFolder


class Answering(Dialogue):
    def __init__(self, folder: Path) -> None:
        self.folder = HandoutFolder(folder)
        super().__init__(handout := self.folder.handout)
        due = f", due {handout.due}" if handout.due else ""
        self.say(f"{handout.set_name} for {handout.student_name or handout.student}{due}", "bold")
        self.say(f"Each answer is saved to {ANSWERS_FILE} at once. Type :help for the commands.")
        if self.keyboard:
            self.go_to_first_blank()

    def saved(self, exercise: str, part: str) -> str:
        return self.folder.answers()[exercise][part]

    def save(self, typed: str) -> None:
        self.folder.save(self.exercise.name, self.part.id, typed)

    def set_aside(self, draft: str) -> None:
        super().set_aside(draft)
        note = f"# Unfinished, for {self.exercise.name} {self.part.id}: {draft}"
        write_file(
            self.folder.path, "\n".join([self.folder.text(), "\n# ".join(note.splitlines()), ""])
        )
