"""Times as instructors write them. One that could mean two moments is refused."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from grader.errors import GraderError, Place, did_you_mean

_EXAMPLE = "2027-02-01 17:00 Europe/London"
_TIME = re.compile(
    r"(?P<date>\d{4}-\d\d-\d\d)[T ]+(?P<clock>\d\d?:\d\d(?::\d\d(?:\.\d+)?)?) *(?P<zone>\S*)"
)
_OFFSET = re.compile(r"[+-]\d\d(:?\d\d)?")
_DURATION = re.compile(r"(\d{1,4}(?:\.\d+)?) *(m|min|minute|h|hour|d|day|w|week)s?", re.IGNORECASE)
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def now() -> datetime:
    return datetime.now(UTC)


def parse_time(text: str, place: Place | None = None) -> datetime:
    written = _TIME.fullmatch(text.strip())
    if not written:
        fix = f"Write the date, the time and the time zone, as in {_EXAMPLE}."
        raise GraderError(f"'{text}' is not a time.", fix, place)
    if not written["zone"]:
        raise GraderError(f"'{text}' has no time zone.", f"Add one, as in {_EXAMPLE}.", place)
    hour, _, rest = written["clock"].partition(":")
    try:
        local = datetime.fromisoformat(f"{written['date']}T{hour:0>2}:{rest}")
        moment = local.replace(tzinfo=_zone(written["zone"], place))
        moment.astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise GraderError(f"'{text}' is not a time: {error}.", "Correct it.", place) from None
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        cause = f"The clocks change at '{text}', so that time happens twice or not at all."
        raise GraderError(cause, "Choose another time, or give it in UTC.", place)
    return moment


def _zone(name: str, place: Place | None) -> tzinfo | None:
    if name.upper() in ("Z", "UTC", "GMT"):
        return UTC
    if _OFFSET.fullmatch(name):
        return datetime.fromisoformat(f"2000-01-01T00:00{name}").tzinfo
    # An abbreviation such as EST or BST names several zones, or ignores summer time.
    if "/" in name:
        try:
            return ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            pass
    cities = (zone for zone in available_timezones() if "/" in zone)
    fix = did_you_mean(name, cities, "Use a name such as America/New_York, or UTC, or +01:00.")
    raise GraderError(f"'{name}' does not name one time zone.", fix, place)


@dataclass(frozen=True, slots=True, order=True)
class Delay:
    length: timedelta
    by_clock: bool  # a day ends at the same clock time, though the clocks change

    def after(self, start: datetime) -> datetime:
        end = (start if self.by_clock else start.astimezone(UTC)) + self.length
        # Where that clock time happens twice, the student has until the second.
        return max(end.replace(fold=fold).astimezone(UTC) for fold in (0, 1))


def parse_delay(text: str, place: Place) -> Delay:
    written = _DURATION.fullmatch(text.strip())
    if not written:
        fix = "Write it as in 30 minutes, 12 hours or 2 days."
        raise GraderError(f"'{text}' is not a length of time.", fix, place)
    unit = _UNITS[written[2][0].lower()]
    return Delay(timedelta(**{unit: float(written[1])}), unit in ("days", "weeks"))


def show_time(moment: datetime) -> str:
    """The time in a form that `parse_time` reads."""
    clock = f"{moment:%Y-%m-%d %H:%M:%S}".removesuffix(":00")
    if isinstance(moment.tzinfo, ZoneInfo):
        return f"{clock} {moment.tzinfo.key}"
    return f"{clock} {moment.isoformat()[-6:] if moment.utcoffset() else 'UTC'}"
