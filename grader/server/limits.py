"""Rate limits: a student has one job at a time, and a quota of requests and marking time."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from threading import BoundedSemaphore, Lock

from grader.server.refusals import Refusal

BODY_LIMIT = 200_000  # bytes
ANSWERS_AN_EXERCISE = 1000
WAITING_LIMIT = 32  # of one person's requests at once


@dataclass(slots=True)
class Bucket:
    size: float
    refill: float  # a second
    spent: float = 0
    since: float = field(default_factory=time.monotonic)

    def spend(self, amount: float) -> None:
        moment = time.monotonic()
        self.spent = max(0, self.spent - self.refill * (moment - self.since)) + amount
        self.since = moment

    def check(self) -> None:
        self.spend(0)
        if self.spent > self.size:
            raise _too_many(1 + int((self.spent - self.size) / self.refill))


class Quota:
    def __init__(self) -> None:
        self.requests = Bucket(2000, 20)
        self.marking = Bucket(5, 0.25)  # seconds of CPU
        self._waiting = BoundedSemaphore(WAITING_LIMIT)
        self._turn = Lock()

    @contextmanager
    def turn(self) -> Iterator[None]:
        if not self._waiting.acquire(blocking=False):
            raise _too_many(1)
        try:
            with self._turn:
                self.requests.check()
                self.marking.check()
                self.requests.spend(1)
                yield
        finally:
            self._waiting.release()


def _too_many(seconds: int) -> Refusal:
    message = f"That was too much at once, so nothing was done. Try again in {seconds} s."
    return Refusal(HTTPStatus.TOO_MANY_REQUESTS, message, {"retry_after": seconds})
