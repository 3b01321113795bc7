"""Practice: a variant of one's own, marked at once, with hints and the worked solution."""

import random
from collections import Counter

from grader.cli.output import inert
from grader.cli.output.attachments import write_attached
from grader.cli.terminal.dialogue import Dialogue
from grader.cli.terminal.keyboard import read_line
from grader.document.results import Outcome, PartResult, PartSolution
from grader.exercise.prepared import Prepared
from grader.exercise.scoring.marks import mark_answers
from grader.exercise.solution.worked import worked_solution
from grader.exercise.variant.drawing import draw_key
from grader.exercise.variant.sheets import sheet_of
from grader.files import cache_folder, read_record, write_record
from grader.handout.record import Handout
from grader.render.documents import Cover, Paper, for_marker
from grader.render.handouts import make_handout
from grader.render.text import plain_text, solution_text

PRACTICE_FORMAT = 1

_VERDICTS = {
    Outcome.CORRECT: ("Correct.", "green"),
    Outcome.FOLLOWS: ("This follows from your earlier answer, which is wrong.", "yellow"),
    Outcome.INCORRECT: ("Incorrect.", "red"),
}


class Practising(Dialogue):
    legend = "Enter mark · Tab next · Shift-Tab back · ? hint · :solution · :new · :help"

    def __init__(self, prepared: Prepared, variant: str | None, resume: bool) -> None:
        self.prepared = prepared
        self.path = cache_folder() / "practice" / f"{prepared.exercise.name}.json"
        earlier = read_record(self.path, PRACTICE_FORMAT) if resume and self.path.exists() else {}
        super().__init__(self.draw(earlier.get("variant", variant)))
        self.answers.update(earlier.get("answers", {}))
        self.go_to_first_blank()
        self.commands |= {
            ":hint": (lambda _: self.hint(), "show the next hint; so does ?"),
            ":solution": (lambda _: self.show_solution(), "show the worked solution"),
            ":new": (lambda _: self.begin(self.draw(None)), "start on another variant"),
        }

    def draw(self, variant: str | None) -> Handout:
        self.variant = variant or str(random.randrange(1, 1_000_000))
        self.key = draw_key(self.prepared, ("practice", self.variant))
        self.sheet = sheet_of(self.key)
        self.answers: dict[str, str] = {}
        self.hints_shown: Counter[str] = Counter()
        return make_handout(Paper(Cover("", "", ""), (self.sheet,)))

    def show_exercise(self) -> None:
        super().show_exercise()
        for line in write_attached(self.sheet):
            self.console.print(inert(line), soft_wrap=True)

    def saved(self, exercise: str, part: str) -> str:
        return self.answers.get(part, "")

    def save(self, typed: str) -> None:
        self.answers[self.part.id] = typed
        write_record(self.path, PRACTICE_FORMAT, {"variant": self.variant, "answers": self.answers})

    def results(self) -> tuple[PartResult, ...]:
        return mark_answers(self.key, self.answers)

    def marked(self) -> list[PartResult]:
        """The results that count here, where there is no person to mark written answers."""
        return [x for x in self.results() if not self.key.part(x.part).kind.needs_person]

    def respond(self, typed: str) -> bool:
        if not super().respond(typed):
            return False
        result = self.results()[self.position]
        if result.outcome is Outcome.BLANK:
            return True
        if result.outcome is Outcome.AWAITING:
            self.say("A person marks this part. Compare yours with the model answer:", "bold")
            self.say(plain_text(for_marker(self.solved, None), self.width))
            return True
        verdict, colour = _VERDICTS.get(result.outcome, ("Unreadable.", "yellow"))
        if result.outcome is Outcome.INCORRECT and result.score:
            verdict, colour = "Partly right.", "yellow"
        self.say(f"{verdict} {result.score:g}/{result.points:g}", f"bold {colour}")
        if result.outcome is Outcome.CORRECT:
            return True
        example = result.mark.counter_example if result.mark else None
        self.say(" ".join(filter(None, (result.message, example))))
        if self.keyboard:
            self.say("Try again, type ? for a hint, or press Enter to go on.", "dim")
        return False

    def hint(self) -> None:
        hints = self.solved.hints
        shown = self.hints_shown[self.part.id]
        if shown == len(hints):
            self.say("There are no more hints. Type :solution for the worked solution.", "dim")
            return
        self.hints_shown[self.part.id] += 1
        self.say(f"Hint {shown + 1} of {len(hints)}", "bold magenta")
        self.say(plain_text(hints[shown], self.width))

    def show_solution(self) -> None:
        self.heading("Worked solution")
        self.say(solution_text(worked_solution(self.key), self.sheet, self.width))

    @property
    def solved(self) -> PartSolution:
        return worked_solution(self.key).parts[self.position]

    @property
    def width(self) -> int:
        return min(self.console.width - 1, 100)

    def after_last_part(self) -> None:
        self.show_solution()
        self.heading("Your marks")
        for result in self.marked():
            self.say(f"  {result.score:g}/{result.points:g}  {result.part}: {result.outcome}")
        self.show_score()
        if read_line("Another variant? [y/N] ", "").typed.lower() in ("y", "yes"):
            self.begin(self.draw(None))
        else:
            super().leave()

    def leave(self) -> None:
        super().leave()
        self.show_score()
        if self.answers:
            self.say("Your answers are saved. To go on, run the same command with --resume.")

    def show_score(self) -> None:
        results = self.marked()
        score, points = sum(r.score for r in results), sum(r.points for r in results)
        self.say(f"Score: {score:g}/{points:g} on variant {self.variant}.", "bold")
