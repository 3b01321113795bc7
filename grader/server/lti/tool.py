"""This server as an LTI tool: its address, its key, and its client of the course's platform."""

from functools import lru_cache
from http import HTTPStatus

from grader.course.config.lti import LtiRegistration
from grader.server.lti.client import PlatformClient
from grader.server.lti.keys import ToolKey
from grader.server.lti.ledger import Ledger
from grader.server.lti.matching import RosterIndex
from grader.server.refusals import Refusal
from grader.server.service import Service


class Tool:
    """Each property follows edits to the course."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.ledger = Ledger(service.database)
        self._key = lru_cache(1)(lambda secret: ToolKey(service.database, secret))
        self._client = lru_cache(1)(PlatformClient)
        self._index = lru_cache(1)(RosterIndex)

    @property
    def roster_index(self) -> RosterIndex:
        return self._index(self.service.served.get().course.roster)

    @property
    def key(self) -> ToolKey:
        return self._key(self.service.served.get().access.secret)

    @property
    def registration(self) -> LtiRegistration:
        if registration := self.service.served.get().course.lti:
            return registration
        message = "This course has no platform yet. Its instructor must add 'lti' to course.yaml."
        raise Refusal(HTTPStatus.NOT_FOUND, message)

    @property
    def client(self) -> PlatformClient:
        return self._client(self.registration)

    def address(self, path: str) -> str:
        """A request's own host and scheme are not to be trusted behind a proxy."""
        if url := self.service.served.get().access.url:
            return url + path
        message = (
            "This server does not know its own address. Its instructor must run "
            "`grader links --url https://… --staff`."
        )
        raise Refusal(HTTPStatus.NOT_FOUND, message)
