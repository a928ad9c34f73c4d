from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from memlens.loaders.gemini.local_time import UnclearTimeError, read_stamp

from memlens.language.dates import day, moment, to_utc

MOMENT = datetime(2026, 4, 3, 14, 5)
SECONDS = int(MOMENT.replace(tzinfo=UTC).timestamp())


@pytest.mark.parametrize(
    "value",
    [
        *(kind(SECONDS * 1000**power) for power in range(4) for kind in (int, float)),
        str(SECONDS),
        f" {SECONDS}000 ",
        "2026-04-03T14:05:00Z",
        "2026-04-03t14:05:00z",
        "2026-04-03 16:05:00 +0200",
        "2026-04-03 14:05 UTC",
        "2026/4/3 14:05",
        "3 April 2026, 14:05:00",
        "Apr 3, 2026 at 2:05 PM",
        "Fri, 03 Apr 2026 09:05:00 -0500",
        MOMENT.replace(tzinfo=UTC),
    ],
)
def test_every_spelling_of_a_time_is_that_time(value):
    assert to_utc(value) == MOMENT


@pytest.mark.parametrize(
    "value",
    [
        "01/02/2024",
        "3 April",
        "3 April 2026 14:05 CST",
        "0001-01-01T00:00:00Z",
        "2026-02-30",
        float("nan"),
        -1e30,
        10**400,
        True,
        [],
    ],
)
def test_an_unclear_time_stays_missing(value):
    assert to_utc(value) is None


def test_a_takeout_date_with_an_impossible_year_is_unclear():
    with pytest.raises(UnclearTimeError, match="not one that memlens can read"):
        read_stamp(f"Apr 3, {'9' * 30}, 2:05:09 PM UTC", None)


def test_a_day_is_its_midnight():
    assert to_utc(date(2026, 4, 3)) == to_utc("3rd of April 2026") == datetime(2026, 4, 3)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.datetimes(datetime(1980, 1, 1), datetime(2200, 1, 1)))
def test_a_time_survives_being_written(time):
    whole = time.replace(microsecond=0)
    seconds = whole.replace(tzinfo=UTC).timestamp()
    assert to_utc(f"{time.isoformat()}Z") == time
    assert to_utc(seconds) == to_utc(int(seconds) * 1000) == whole
    assert to_utc(f"{whole:%d %B %Y %I:%M:%S %p}") == whole


def test_an_evening_is_dated_by_the_local_clock_and_a_bare_day_stays(in_new_york):
    assert moment(to_utc("2026-01-16T02:30:00Z")) == "15 January 2026, 21:30 EST"
    assert moment(datetime(2026, 7, 16, 2, 30, tzinfo=UTC)) == "15 July 2026, 22:30 EDT"
    assert day(to_utc("2026-01-16T02:30:00Z")) == "15 January 2026"
    assert day(to_utc("2026-01-16")) == moment(to_utc("2026-01-16")) == "16 January 2026"
