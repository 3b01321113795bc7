"""A student's commands as clients of the server: fetching a handout, and handing answers in."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from grader.cli.output import counted, say
from grader.errors import GraderError
from grader.files import write_file
from grader.handout.answers import ANSWERS_FILE
from grader.handout.check import Checked, check_folder
from grader.handout.folder import HandoutFolder, find_handout
from grader.handout.identity import sheets_named
from grader.handout.record import handouts_in
from grader.platforms.served.answers import typed_digest
from grader.platforms.served.client import Login, ServerError, read_logins

Json = Mapping[str, Any]

COLOURS = {"correct": "green", "incorrect": "red", "received": "cyan"}


def set_lines(sets: Sequence[Json]) -> Iterator[str]:
    for each in sets:
        facts = [
            each["title"] != each["name"] and each["title"],
            each["opens"] and f"opens {each['opens']}",
            "on paper" if each.get("paper") else each["closed"] and "closed",
            not each["closed"] and each["due"] and f"due {each['due']}",
            "parts" in each and f"{each['answered']} of {each['parts']} parts handed in",
            each.get("score") is not None and f"mark {each['score']:g}/{each['max']:g}",
        ]
        yield f"  {each['name']}: {', '.join(fact for fact in facts if fact)}"


def reply_line(reply: Json) -> str:
    """The verdict on one answer, or that it is handed in."""
    is_judged = reply["outcome"] in ("correct", "follows", "incorrect", "reviewed")
    heading = f"{reply['heading']}, {reply['score']:g}/{reply['max']:g}." if is_judged else ""
    said = reply["message"].removeprefix(f"{reply['heading']}." if is_judged else "")
    left = reply.get("attempts_left") if reply["outcome"] not in ("received", "correct") else None
    sentences = heading, said.strip(), left is not None and f"{counted(left, 'attempt')} left."
    return " ".join(sentence for sentence in sentences if sentence)


def handout_folder(path: Path) -> Path:
    """The handout at this path. After a login, a set that is named or open is fetched."""
    logins = read_logins()
    if path.is_file() or handouts_in(path) or not logins:
        if not path.exists():
            raise click.BadParameter(f"Path '{path}' does not exist.", param_hint="[DIR]")
        return find_handout(path)
    with closing(logins[0]) as login:
        sets = login.ask("sets")["sets"]
        if path.exists():
            names = [s["name"] for s in sets if not (s["opens"] or s["closed"])]
            if len(names) != 1:
                fix = "Name a set after the command. `grader login` lists them."
                raise GraderError(f"There is no handout here, and {len(names)} sets are open.", fix)
            path /= Path(names[0]).name
        else:
            path = _named_set(path, sets)
        fetch_handout(login, path.name, path)
    say(f"Fetched {path.name} into {path}. Its sheet.html has the questions typeset.")
    return path


def _named_set(path: Path, sets: Sequence[Json]) -> Path:
    """The browser shows a set's title, so that names it as well as its name does."""
    if any(each["name"] == path.name for each in sets):
        return path
    titled = [each for each in sets if str(Path(each["title"])).casefold() == str(path).casefold()]
    if len(titled) != 1:
        fix = "\n".join(["Your sets are:", *set_lines(sets)]) if sets else "You have none yet."
        raise GraderError(f"There is no set or folder '{path}'.", fix)
    return Path(Path(titled[0]["name"]).name)


def fetch_handout(login: Login, set_name: str, folder: Path) -> None:
    """Any answer file that is there stays."""
    for name, content in login.ask("sets", set_name, "handout")["files"].items():
        path = folder / Path(name).name
        if name != ANSWERS_FILE or not path.exists():
            write_file(path, base64.b64decode(content))


def catch_up(login: Login, folder: HandoutFolder) -> Json:
    """Bring into the file what has been handed in elsewhere since. Gives each part's state."""
    reply = login.ask("sets", folder.handout.set_name)
    if folder.handout.sheet not in ("", reply["sheet"]):
        fix = f"Move this folder aside, and run `grader answer {folder.handout.set_name}`."
        raise ServerError("You have been given a new sheet.", fix)
    states: Json = reply["parts"]
    for exercise, parts in folder.answers().items():
        for part, typed in parts.items():
            state = states.get(f"{exercise}/{part}", {})
            is_old = typed_digest(typed) in state.get("superseded", ())
            if state.get("handed_in") and (is_old or not typed):
                folder.save(exercise, part, state["handed_in"])
            if is_old:
                say(f"{part}: your file now has the later answer that you handed in elsewhere.")
    return states


def submit_to_server(login: Login, checked: Checked) -> None:
    """Hand in each answer of the file, in order."""
    handout, folder = checked.handout, HandoutFolder(checked.path.parent)
    if any(str(named) != handout.sheet for named in sheets_named(folder.text()) if handout.sheet):
        raise GraderError(
            f"{checked.path} is for another sheet.", "`grader check` says what to do."
        )
    try:
        catch_up(login, folder)
    except ServerError as error:
        raise GraderError(str(error), "Your answers are saved here, but NOT handed in.") from None
    checked, sent, shown = check_folder(folder.path.parent), 0, ""
    for part in (part for part in checked.parts if part.typed):
        if shown != (shown := part.exercise):
            say(f"[{part.exercise}]", bold=True)
        try:
            reply = login.submit(handout, part.exercise, part.part, part.typed)
            line, colour = reply_line(reply), COLOURS.get(reply["outcome"], "yellow")
            sent += 1
        except ServerError as error:
            if "attempts_left" not in error.reply and "not_marked" not in error.reply:
                rest = f"{part.part} and the answers after it are saved here, but NOT handed in."
                raise GraderError(str(error), rest) from None
            line, colour = refusal_line(error), None
        say(f"  {part.part}: {line}", fg=colour)
    say(f"\nReceipt: {login.url} has {counted(sent, 'answer')} from this file.", bold=True)


def refusal_line(error: ServerError) -> str:
    reply = error.reply
    return (
        f"{error} Your best is {reply['best']:g}/{reply['max']:g}."
        if "best" in reply
        else str(error)
    )
