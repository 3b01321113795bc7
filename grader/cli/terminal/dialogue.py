"""Walks a student through the parts of a handout."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from rich.console import Console
from rich.text import Text

from grader.cli.output import inert
from grader.cli.terminal.keyboard import Reply, has_keyboard, read_keys, read_line
from grader.handout.check import Readability, check_answer
from grader.handout.record import Handout, HandoutExercise, HandoutPart, part_letter

_COMMAND_WORDS = {"back", "exit", "help", "hint", "list", "next", "q", "quit", "solution"}


class Dialogue(ABC):
    legend = "Enter save · Tab next · Shift-Tab back · Ctrl-C leave · :help"
    shown_exercise: str
    shown_position: int

    def __init__(self, handout: Handout) -> None:
        self.console = Console(markup=False, highlight=False, emoji=False)
        self.keyboard = has_keyboard()
        self.leaving = False
        self.draft = ""  # what was entered here, if it is unreadable and the saved answer is not
        self.commands: dict[str, tuple[Callable[[str], None], str]] = {
            ":next": (lambda _: self.move(1), "go to the next part"),
            ":back": (lambda _: self.move(-1), "go to the part before"),
            ":go": (self.go, "go to a part, by number or name: ':go 3'"),
            ":list": (lambda _: self.list_parts(), "list the parts and your answers"),
            ":text": (lambda _: self.show_again(), "show the exercise again"),
            ":quit": (lambda _: self.leave(), "leave; every answer is already saved"),
            ":help": (lambda _: self.show_help(), "list these commands"),
        }
        self.begin(handout)

    @abstractmethod
    def saved(self, exercise: str, part: str) -> str:
        """The answer held for a part."""

    @abstractmethod
    def save(self, typed: str) -> None:
        """Store an answer to the current part, for good."""

    def set_aside(self, draft: str) -> None:
        """Keep an unfinished edit of an answer without letting it replace that answer."""
        self.say(f"Your earlier answer stands. You had begun to type: {draft}", "yellow")

    def respond(self, typed: str) -> bool:
        """Say what became of an answer, and whether the student is done with the part."""
        check = check_answer(typed, self.part.shape)
        if check.status is Readability.READABLE:
            self.say("\n  ".join(check.lines), "cyan")
        elif check.status is Readability.UNREADABLE:
            self.say(f"Unreadable. {check.message}", "yellow")
        return check.status is not Readability.UNREADABLE

    def after_last_part(self) -> None:
        self.leave()

    @property
    def exercise(self) -> HandoutExercise:
        return self.parts[self.position][0]

    @property
    def part(self) -> HandoutPart:
        return self.parts[self.position][1]

    def begin(self, handout: Handout) -> None:
        self.parts = handout.parts
        self.position = 0
        self.show_again()

    def go_to_first_blank(self) -> None:
        blank = (n for n, (e, part) in enumerate(self.parts) if not self.saved(e.name, part.id))
        self.position = next(blank, 0)

    def run(self) -> None:
        while self.parts and not self.leaving:
            self.show_question()
            saved = self.saved(self.exercise.name, self.part.id)
            if self.keyboard:
                self.take(read_keys(self.part, self.draft or saved, self.legend), saved)
            else:
                self.take(read_line(f"{self.part.id} = ", saved), saved)
            if self.position == len(self.parts):
                self.position -= 1
                self.after_last_part()

    def take(self, reply: Reply, saved: str) -> None:
        typed, command = reply.typed, reply.command
        is_unreadable = self.readability(typed) is Readability.UNREADABLE
        if self.keyboard and is_unreadable and not command and typed.lower() in _COMMAND_WORDS:
            self.say("A command starts with a colon:", "yellow")
            self.show_help()
            return
        if self.draft and not (typed or command):  # it is the draft that was cleared
            self.draft = ""
            return
        # Piped lines are one a part, so asking again would shift every later answer.
        may_stay = self.keyboard and not command and typed != (self.draft or saved)
        would_spoil = is_unreadable and self.readability(saved) is Readability.READABLE
        self.draft = typed if would_spoil and may_stay else ""
        if typed != saved and not self.draft:
            if would_spoil or (saved and command == ":quit"):
                self.set_aside(typed)
            elif typed or not command:
                self.save(typed)
        if command:
            self.run_command(*command.partition(" ")[::2])
        elif self.respond(typed) or not may_stay:
            self.move(1)
        elif is_unreadable:
            self.say("Mend it, or press Ctrl-U to clear the line, or Enter to go on.", "dim")

    def readability(self, typed: str) -> Readability:
        return check_answer(typed, self.part.shape).status

    def run_command(self, name: str, argument: str) -> None:
        start = ":hint" if name == "?" else name.lower()
        matches = [known for known in self.commands if known.startswith(start)]
        if matches:
            self.commands[matches[0]][0](argument.strip())
        else:
            self.show_help()

    def say(self, text: str, style: str = "") -> None:
        self.console.print(inert(text), style=style)

    def heading(self, text: str) -> None:
        self.console.print()
        self.console.rule(Text(inert(text), "bold"), align="left", style="dim")

    def show_exercise(self) -> None:
        self.heading(self.exercise.title)
        self.say(self.exercise.text)

    def show_question(self) -> None:
        if self.shown_exercise != self.exercise.name:
            self.show_exercise()
        if self.shown_position != self.position:
            points = f"{self.part.points:g} mark{'' if self.part.points == 1 else 's'}"
            self.say(f"\nPart {self.position + 1} of {len(self.parts)} ({points})", "bold")
            if self.part.reminder and self.shown_position != self.position - 1:
                self.say(self.part.reminder)
            letter = part_letter(self.exercise.parts.index(self.part))
            self.say("\n".join([f"({letter}) {self.part.prompt}", *self.part.lettered_options]))
            self.say(self.part.guide, "dim")
        self.shown_exercise, self.shown_position = self.exercise.name, self.position

    def show_again(self) -> None:
        self.shown_exercise, self.shown_position = "", -1

    def show_help(self) -> None:
        for name, (_, meaning) in self.commands.items():
            self.say(f"  {name:10} {meaning}")

    def list_parts(self) -> None:
        for number, (exercise, part) in enumerate(self.parts, 1):
            first, _, more = self.saved(exercise.name, part.id).partition("\n")
            self.say(f"{number:3}  [{exercise.name}] {part.id} = {first}{' …' * bool(more)}")

    def move(self, step: int) -> None:
        self.position = max(0, self.position + step)

    def go(self, target: str) -> None:
        found = [n for n, (_, part) in enumerate(self.parts) if target in (str(n + 1), part.id)]
        if found:
            # A name that several exercises use means the one in this exercise.
            self.position = min(found, key=lambda n: self.parts[n][0] is not self.exercise)
        else:
            self.list_parts()

    def leave(self) -> None:
        self.leaving = True
