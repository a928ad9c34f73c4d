"""When a claim can have been written, given how loosely its export dates it."""

from dataclasses import replace
from datetime import datetime, timedelta

from memlens.analysis.message_index import ANY_TIME, Window, seconds
from memlens.records import Claim, Message

# A date says nothing of its time zone, nor of how late in the day it was.
_BEFORE_ITS_DAY, _AFTER_ITS_DAY = timedelta(hours=14), timedelta(hours=38)
# A vendor's clock for memory and its clock for messages are not read at the same instant.
_CLOCK_SLACK = timedelta(seconds=5)


def is_dated_by_day(claim: Claim) -> bool:
    return claim.time_basis in ("day", "claimed")


def its_day(claim: Claim) -> Window:
    if not (claim.written_at and is_dated_by_day(claim)):
        return ANY_TIME
    day = seconds(claim.written_at)
    return day - _BEFORE_ITS_DAY.total_seconds(), day + _AFTER_ITS_DAY.total_seconds()


def is_on_its_day(claim: Claim, message: Message) -> bool | None:
    """Whether a message is from a claim's day. None unless it has a day and the message a time."""
    day, time = claim.written_at, message.time
    if not (day and time and is_dated_by_day(claim)):
        return None
    return -_BEFORE_ITS_DAY <= time - day <= _AFTER_ITS_DAY


def latest_time(claim: Claim) -> datetime | None:
    """The latest moment at which a claim can have been written."""
    slack = _AFTER_ITS_DAY if is_dated_by_day(claim) else _CLOCK_SLACK
    return min(claim.written_at, datetime.max - slack) + slack if claim.written_at else None


def could_precede(earlier: Claim, later: Claim) -> bool:
    limit = latest_time(later)
    return not (earlier.written_at and limit and earlier.written_at > limit)


def trusted_date(claim: Claim) -> Claim:
    """The claim without a date that a model gave it, which only says where to look first."""
    return replace(claim, written_at=None) if claim.time_basis == "claimed" else claim
