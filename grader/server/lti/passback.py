"""Keeping the platform's gradebook equal to what students may be told.

Nothing is queued. What each cell should hold is computed from the record and compared with what
it was sent, so a kill loses nothing, and a retry sends the newest mark and never an old one.
"""

import json
import secrets
import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from threading import Event, Thread

from grader.course.config.roster import Roster, Student
from grader.course.config.times import now
from grader.errors import GraderError
from grader.platforms.served.accounts import PlatformAccount
from grader.server import Json
from grader.server.lti.client import PlatformFault
from grader.server.lti.ledger import LineItem, ScoreDelivery
from grader.server.lti.scores import BLANK, GradebookEntry, gradebook_entry
from grader.server.lti.tool import Tool
from grader.server.refusals import NotReady, Refusal, log
from grader.server.reloading import Reloader, ServedCourse, ServedSet

ROUND_SECONDS = 3
LONGEST_WAIT = 900  # seconds between tries


class _Interrupted(Exception):
    """The server is stopping, another has taken over, or the platform is down."""


@dataclass(eq=False)
class _SetCache:
    """What is known of a set for as long as none of its files changes."""

    closings: list[datetime]  # at which a mark may be released with no other change
    entries: dict[str, tuple[object, GradebookEntry]] = field(default_factory=dict)
    settled: object = None  # the state of things when nothing was last left to send


class Passback:
    def __init__(self, tool: Tool) -> None:
        self._tool, self._service, self._ledger = tool, tool.service, tool.ledger
        self._server = secrets.token_hex(8)
        self._stopping = Event()
        self._course: ServedCourse | None = None
        self._caches: dict[str, Reloader[_SetCache]] = {}

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = Thread(target=self._run, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            thread.join()
            if self._course:
                with suppress(GraderError):
                    self._ledger.lease(self._server, seconds=0)

    def _run(self) -> None:
        logged = ""
        while not self._stopping.wait(ROUND_SECONDS):
            try:
                self.send_changes()
                logged = ""
            except Exception as error:  # passback must outlive any one fault
                if str(error) != logged:
                    trace = None if isinstance(error, GraderError) else error
                    log.error("Marks cannot be sent: %s", logged := str(error), exc_info=trace)

    def send_changes(self) -> None:
        served = self._service.served.get()
        registration = served.course.lti
        items = self._ledger.line_items(registration.issuer) if registration else []
        if not (registration and items and self._ledger.lease(self._server)):
            self._course = None
            return
        if served is not self._course:
            self._course, self._caches = served, {}
        accounts = self._service.accounts.of(registration.issuer)
        with suppress(_Interrupted):
            for name in (each.stored_name for each in served.course.sets.values()):
                own = [
                    i for i in items if i.set_name == name and i.context in registration.contexts
                ]
                if own:
                    self._send_set(served.set_named(name), served.course.roster, own, accounts)

    def _cache(self, served: ServedSet, roster: Roster) -> _SetCache:
        problem_set = served.problem_set
        if problem_set.name not in self._caches:
            paths = [*served.sources, problem_set.received, problem_set.returned, problem_set.draws]
            closings = sorted(set(filter(None, map(problem_set.deadlines.closes_for, roster))))
            self._caches[problem_set.name] = Reloader(lambda: _SetCache(closings), lambda: paths)
        return self._caches[problem_set.name].get()

    def _send_set(
        self,
        served: ServedSet,
        roster: Roster,
        items: list[LineItem],
        accounts: Sequence[PlatformAccount],
    ) -> None:
        cache = self._cache(served, roster)
        closed = bisect_left(cache.closings, now())
        counts = self._service.database.entry_counts(served.problem_set.stored_name)
        state = closed, counts, items, accounts
        if state == cache.settled:
            return
        cache.settled, is_settled = None, True
        for item in items:
            deliveries = self._ledger.deliveries(item)
            for account in accounts:
                delivery = deliveries.get(account.id)
                student = roster.find(account.student) if account.student else None
                # The mark of someone who has left the roster stays as it is.
                if (account.student and not student) or not (
                    delivery or account.context == item.context
                ):
                    continue
                delivery = delivery or ScoreDelivery(item.url, account.id)
                if delivery.retry > time.time():
                    is_settled = False
                    continue
                try:
                    basis = closed, counts.get(account.student or "")
                    entry = self._entry(served, cache, student, basis) if student else BLANK
                except (GraderError, Refusal) as error:
                    cause = error.message if isinstance(error, Refusal) else str(error)
                    is_logged, is_settled = isinstance(error, NotReady), False
                    self._failed(delivery, f"It cannot be marked. {cause}", is_logged)
                else:
                    is_settled &= self._deliver(delivery, account, entry)
        cache.settled = state if is_settled else None

    def _entry(
        self, served: ServedSet, cache: _SetCache, student: Student, basis: object
    ) -> GradebookEntry:
        known = cache.entries.get(student.key)
        if known is None or known[0] != basis:
            if self._stopping.is_set():
                raise _Interrupted
            student_set = self._service.student_set(served.problem_set, student)
            entry, _ = self._service.pool.run(student_set.set_name, gradebook_entry, student_set)
            cache.entries[student.key] = known = basis, entry
        return known[1]

    def _deliver(
        self, delivery: ScoreDelivery, account: PlatformAccount, entry: GradebookEntry
    ) -> bool:
        """Whether the platform now holds it."""
        text = json.dumps(entry.json())
        if text == delivery.sent or (entry == BLANK and not delivery.stamp):
            if delivery.fault:
                self._ledger.put(replace(delivery, failures=0, fault=""))
            return True
        client, before = self._tool.client, delivery.sent
        try:
            token = client.access_token(self._tool.key)
            self._keep_lease()
            # Moodle compares whole seconds, and refuses a score that is no later than the last.
            # Until the platform has answered, nobody knows what it holds.
            delivery = replace(delivery, sent="", stamp=max(time.time(), int(delivery.stamp) + 1))
            self._ledger.put(delivery)
            score = _score(entry, account, delivery.stamp, before)
            client.post_score(token, delivery.line_item, score)
        except PlatformFault as fault:
            self._failed(delivery, str(fault))
            if fault.status is None:
                raise _Interrupted from None
            return False
        self._ledger.put(replace(delivery, sent=text, failures=0, retry=0, fault=""))
        return True

    def _keep_lease(self) -> None:
        if self._stopping.is_set():
            raise _Interrupted
        if not self._ledger.lease(self._server):
            self._course = None
            raise _Interrupted

    def _failed(self, delivery: ScoreDelivery, fault: str, is_logged: bool = False) -> None:
        self._keep_lease()
        if fault != delivery.fault and not is_logged:
            log.warning("A mark was not sent, and will be tried again. %s", fault)
        wait = min(ROUND_SECONDS * 2 ** min(delivery.failures, 20), LONGEST_WAIT)
        failures, retry = delivery.failures + 1, time.time() + wait
        self._ledger.put(replace(delivery, failures=failures, retry=retry, fault=fault))


def _score(entry: GradebookEntry, account: PlatformAccount, stamp: float, before: str) -> Json:
    """Canvas would take each score for a new submission, made now, and so late after the close."""
    score = entry.json() | {
        "userId": account.sub,
        "timestamp": _timestamp(datetime.fromtimestamp(stamp, UTC)),
    }
    has_moved_on = not before or json.loads(before)["activityProgress"] != entry.activity
    canvas: Json = {"new_submission": bool(entry.submitted and has_moved_on)}
    if entry.submitted:
        score["submission"] = {"submittedAt": _timestamp(entry.submitted)}
        canvas["submitted_at"] = _timestamp(entry.submitted)
    return score | {"https://canvas.instructure.com/lti/submission": canvas}


def _timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds")
