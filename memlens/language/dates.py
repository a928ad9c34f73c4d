"""Dates and times as exports spell them. Every datetime in memlens is UTC, without a zone."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, date, datetime, timedelta
from datetime import time as time_of_day

from memlens.language.lexicon import MONTHS

_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS) + "|sept"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
# Day-first and month-first numbers (01/02/2026) cannot be told apart, so they are not dates here.
DATE = (
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?(?!\d)"
    rf"|{_DAY} (?:of )?(?:{_MONTH})\b(?:\.?,? \d{{4}})?"
    rf"|(?:{_MONTH})\.? {_DAY}\b(?:,? \d{{4}})?)"
)
# Programs write the years 1 and 9999 for "no time".
_YEARS = range(1900, 3000)
_DATE = re.compile(rf"(?<![^\W_]){DATE}", re.IGNORECASE)
_EPOCH, _SECOND = datetime(1970, 1, 1), timedelta(seconds=1)
_MOST_SECONDS = (datetime(_YEARS.stop, 1, 1) - _EPOCH).total_seconds()
_UNITS = (1, 10**3, 10**6, 10**9)
_EPOCH_TEXT = re.compile(r"\d{9,}(\.\d+)?")
# A zone's name other than these can mean several offsets, so such a time is not read.
_SPELLED = re.compile(
    rf"(?:[a-z]{{3,9}},? )??(?P<date>{DATE})"
    r"(?:(?:T|,? (?:at )?)(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:\.\d+)?)?)"
    r"(?:\s?(?P<half>[ap])m)? ?(?:Z|UTC|GMT)? ?(?P<offset>[+-]\d\d(?::?\d\d)?)?)?",
    re.IGNORECASE,
)
_unread: ContextVar[list[str] | None] = ContextVar("unread times", default=None)


def find_date(text: str, year: int | None = None) -> datetime | None:
    """The first date in a text. One that lacks a year counts only if `year` supplies it."""
    match = _DATE.search(text)
    if not match:
        return None
    numbers = [int(digits) for digits in re.findall(r"\d+", match[0])]
    month = re.search(_MONTH, match[0], re.IGNORECASE)
    try:
        if month:
            number = [name[:3] for name in MONTHS].index(month[0][:3].lower()) + 1
            numbers = [numbers[1] if len(numbers) > 1 else year or 0, number, numbers[0]]
        return datetime(numbers[0], numbers[1], numbers[2]) if numbers[0] in _YEARS else None
    except ValueError:
        return None


def to_utc(value: object) -> datetime | None:
    """Reads an epoch in any unit, a text or a date as UTC. None if it is no clear time."""
    try:
        # The two common cases come first and alone, since this runs for every message.
        if type(value) is float and 0 <= value < _MOST_SECONDS:
            return _EPOCH + _SECOND * value
        if type(value) is str and value[-1:] == "Z" and "19" < value < "3" and value[10:11] == "T":
            time = datetime.fromisoformat(value[:-1])
        else:
            time = _any_time(value)
        if time.tzinfo:
            time = time.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return None
    return time if time.year in _YEARS else None


@contextmanager
def unread_times() -> Iterator[list[str]]:
    """Gathers the texts that `to_utc` cannot read meanwhile, such as the ambiguous 01/02/2026."""
    unread: list[str] = []
    token = _unread.set(unread)
    try:
        yield unread
    finally:
        _unread.reset(token)


def _any_time(value: object) -> datetime:
    if isinstance(value, str):
        value = float(value) if _EPOCH_TEXT.fullmatch(value := value.strip()) else _spelled(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        # As seconds, a count of milliseconds or smaller would be millennia away.
        per_second = next((unit for unit in _UNITS if value < unit * _MOST_SECONDS), 1)
        return _EPOCH + _SECOND * (value / per_second)
    if not isinstance(value, date):
        raise ValueError("not a time")
    return value if isinstance(value, datetime) else datetime(value.year, value.month, value.day)


def _spelled(text: str) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    match = _SPELLED.fullmatch(text)
    if not (match and (midnight := find_date(match["date"]))):
        if (unread := _unread.get()) is not None and re.search(r"\d", text):
            unread.append(text)
        raise ValueError("not a time")
    clock = time_of_day.fromisoformat(f"{match['hour'] or 0:0>2}{match['rest'] or ''}")
    if match["half"]:
        clock = clock.replace(hour=clock.hour % 12 + 12 * (match["half"] in "pP"))
    return datetime.fromisoformat(f"{midnight.date()}T{clock}{match['offset'] or ''}")


def is_only_a_day(time: datetime) -> bool:
    return time.tzinfo is None and time.time() == time_of_day.min


def local(time: datetime) -> datetime:
    """On this computer's clock. A day without a time is the same day everywhere."""
    if is_only_a_day(time):
        return time
    time = time if time.tzinfo else time.replace(tzinfo=UTC)
    # Windows knows no local time before 1970.
    with suppress(OSError):
        time = time.astimezone()
    return time


def day(time: datetime) -> str:
    time = local(time)
    return f"{time.day} {time:%B %Y}"


def moment(time: datetime | None) -> str:
    if not time:
        return "time not recorded"
    return day(time) if is_only_a_day(time) else f"{day(time)}, {local(time):%H:%M %Z}"
