"""Typing answers that the course's server marks, or takes in, at once."""

from pathlib import Path

from grader.cli.server_client import COLOURS, catch_up, refusal_line, reply_line
from grader.cli.terminal.answering import Answering
from grader.platforms.served.client import Login, ServerError


class AnsweringOnServer(Answering):
    legend = "Enter hand in · Tab next · Shift-Tab back · Ctrl-C leave · :help"

    def __init__(self, folder: Path, login: Login) -> None:
        super().__init__(folder)
        self.login = login
        self.handed_in: dict[str, str] = {}
        try:
            states = catch_up(login, self.folder)
        except ServerError as error:
            self.say(f"{error} Until then, your answers are only saved here.", "yellow")
            return
        self.handed_in = {name: state["handed_in"] for name, state in states.items()}
        has_attempts = any("max" in state for state in states.values())
        cost = ", and uses an attempt if it is new and readable" if has_attempts else ""
        self.say(f"Enter hands an answer in to {login.url}{cost}.")
        if self.keyboard:
            self.go_to_first_blank()

    def respond(self, typed: str) -> bool:
        if not super().respond(typed) or not typed:
            return not typed
        exercise, part = self.exercise.name, self.part.id
        try:
            reply = self.login.submit(self.folder.handout, exercise, part, typed)
        except ServerError as error:
            self.say(f"Not handed in. {refusal_line(error)}", "yellow")
            if error.reply.get("attempts_left") == 0:
                self.handed_in[f"{exercise}/{part}"] = typed
            return True
        self.handed_in[f"{exercise}/{part}"] = typed
        self.say(reply_line(reply), f"bold {COLOURS.get(reply['outcome'], 'yellow')}")
        return reply["outcome"] in ("correct", "received") or reply.get("attempts_left") == 0

    def unsent(self) -> list[str]:
        """The parts whose saved answers the server does not have."""
        answers = self.folder.answers()
        typed = {f"{e}/{p}": text for e, parts in answers.items() for p, text in parts.items()}
        return [name for name, text in typed.items() if text and text != self.handed_in.get(name)]
