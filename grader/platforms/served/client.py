"""A student's login to a course's server, and what the command line asks of it."""

import re
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from platformdirs import user_config_path

from grader.errors import GraderError, Place
from grader.files import damaged, read_record, write_record
from grader.handout.record import Handout

if TYPE_CHECKING:
    import httpx

LOGINS_FORMAT = 1

_LINK = re.compile(r"\s*<?(https?://[^\s?#]+?)/s/([A-Za-z0-9]+)(?:[/?#]\S*?)?>?\s*")


class ServerError(GraderError):
    def __init__(self, cause: str, fix: str = "", reply: dict[str, Any] | None = None) -> None:
        super().__init__(cause, fix)
        self.reply = reply or {}


@dataclass
class Login:
    url: str
    token: str = field(repr=False)
    course: str = ""
    student: str = ""
    course_id: str = ""  # as its sheets name it

    @classmethod
    def from_link(cls, link: str) -> "Login":
        if not (written := _LINK.fullmatch(link)):
            fix = "Give the whole link that you were sent, which has /s/ in it."
            raise GraderError("That is not a link to a grader server.", fix)
        return cls(*written.groups())

    def serves(self, handout: Handout) -> bool:
        """Sheets with the same title are told apart by their course's id, where both have one."""
        course_id = handout.sheet.partition("/")[0]
        same = course_id == self.course_id if course_id and self.course_id else None
        return handout.student == self.student and (
            same if same is not None else handout.course == self.course
        )

    @cached_property
    def _client(self) -> "httpx.Client":
        import httpx

        headers = {"Authorization": f"Bearer {self.token}"}
        return httpx.Client(headers=headers, timeout=httpx.Timeout(60, connect=10))

    def ask(self, *path: str, body: dict[str, str] | None = None) -> dict[str, Any]:
        import httpx

        address = "/".join((self.url, "api", *(quote(piece, safe="") for piece in path)))
        try:
            response = self._client.request("POST" if body else "GET", address, json=body)
            reply = dict(response.json())
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            fix = "Check the network, and try again."
            raise ServerError(f"Cannot reach {self.url}: {error}.", fix) from None
        except (TypeError, ValueError):
            raise ServerError(f"{self.url} did not answer as a grader server does.") from None
        if not response.is_success:
            raise ServerError(str(reply.get("message", response.reason_phrase)), reply=reply)
        return reply

    def submit(self, handout: Handout, exercise: str, part: str, typed: str) -> dict[str, Any]:
        body = {"answer": typed, "sheet": handout.sheet}
        return self.ask("sets", handout.set_name, exercise, part, "submit", body=body)

    def close(self) -> None:
        if "_client" in vars(self):
            self._client.close()


def _logins_file() -> Path:
    return user_config_path("mle-grader", appauthor=False) / "logins.json"


def read_logins() -> list[Login]:
    """The latest first."""
    if not (path := _logins_file()).exists():
        return []
    try:
        return [Login(**fields) for fields in read_record(path, LOGINS_FORMAT)["logins"]]
    except (KeyError, TypeError):
        raise damaged(Place(str(path))) from None


def write_logins(logins: list[Login]) -> None:
    path = _logins_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.parent.chmod(0o700)
    write_record(path, LOGINS_FORMAT, {"logins": list(map(asdict, logins))})
    path.chmod(0o600)


def login_for(handout: Handout) -> Login | None:
    return next((login for login in read_logins() if login.serves(handout)), None)
