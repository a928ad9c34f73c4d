from datetime import datetime

import pytest

from memlens.language.timing import event_time, last_day
from memlens.reports.search import filter_memories
from memlens.store.inventory import inventory
from tests.support.helpers import claim, flagged

THURSDAY = datetime(2026, 4, 9, 15, 30)


def iso(time):
    return time and time.date().isoformat()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Adopted a cat on 3 April.", "2026-04-03"),
        ("Broke an ankle on 20 August.", "2025-08-20"),
        ("Will move house on 2 January.", "2027-01-02"),
        ("Saw the dentist last Tuesday.", "2026-04-07"),
        ("Met Ida on Monday.", "2026-04-06"),
        ("Has an interview on Monday.", "2026-04-13"),
        ("Flies to Oslo tomorrow.", "2026-04-10"),
        ("Resigned three days ago.", "2026-04-06"),
        ("Married on June 4, 2019.", "2019-06-04"),
        ("4月3日搬到了上海。", "2026-04-03"),
        ("어제 이사했다.", "2026-04-08"),
        ("Likes tea.", None),
        ("Standup is on Monday.", None),
        ("Birthday is 3 April.", None),
        ("Moved last year.", None),
        ("No deployments until 20 April.", None),
        ("See notes/2026-04-01.md for the plan.", None),
        ("Step 2 may fail.", None),
    ],
)
def test_event_time_comes_from_the_words(text, expected):
    period = event_time(text, THURSDAY)
    assert iso(period and period.first) == expected


def test_a_missing_time_stays_missing(load):
    lines = ["Met Ida yesterday.", "Met Tom on 3 April.", "[2026-04-09] Met Ada yesterday."]
    snapshot = load({"list.txt": "\n".join(lines)})
    times = [claim(snapshot, f"Met {name}")["event_time"] for name in ("Ida", "Tom", "Ada")]
    assert times == [None, None, datetime(2026, 4, 8)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No deployments until 20 April.", "2026-04-20"),
        ("Deployments are frozen until Monday 20 April.", "2026-04-20"),
        ("Office closed until 20 April.", "2026-04-20"),
        ("The report is due Friday.", "2026-04-10"),
        ("Must file the return by April 30th.", "2026-04-30"),
        ("Deadline: 2026-05-01", "2026-05-01"),
        ("The deadline for the grant is 1 May.", "2026-05-01"),
        ("Passport expires in June 2026.", "2026-06-30"),
        ("On leave through the end of May.", "2026-05-31"),
        ("Is travelling to Lisbon next week.", "2026-04-19"),
        ("Has a dentist appointment tomorrow.", "2026-04-10"),
        ("In Lisbon 12-15 May.", "2026-05-15"),
        ("Away from 12 May to 2 June.", "2026-06-02"),
        ("The launch is scheduled for 5 May.", "2026-05-05"),
        ("Avoid dairy for the next two weeks.", "2026-04-23"),
        ("4月20日之前不要部署。", "2026-04-20"),
        ("Lived in Leeds until March 2024.", None),
        ("Was on leave until 2 April.", None),
        ("The report was due on 20 April.", None),
        ("Submitted the form before 20 April.", None),
        ("Has been vegan since 3 April.", None),
        ("Timesheets are due by Friday every week.", None),
        ("Birthday is on 20 April.", None),
        ("Will use tabs from 1 May.", None),
    ],
)
def test_the_last_day_of_a_deadline_or_plan(text, expected):
    assert iso(last_day(text, THURSDAY)) == expected


def test_a_plan_expires_by_the_exports_own_last_date(load):
    lines = [
        "[2026-04-01] Flies to Oslo tomorrow.",
        "[2026-04-01] Flew to Rome yesterday.",
        "[2026-04-16] The thesis is due 1 June.",
    ]
    assert flagged(load({"list.txt": "\n".join(lines)}), "expired") == ["Flies to Oslo tomorrow."]


def test_live_facts_are_marked_and_lasting_ones_are_not(load):
    reasons = {
        "Staging Postgres listens on port 5544.": "port",
        "The API runs Python 3.11.": "version",
        "The NAS is at 192.0.2.14.": "address",
        "Ticket 4417 is still open.": "ticket",
        "The hosting plan costs $12 a month.": "price",
        "The sync service is running.": "service",
        "Prefers Python 3 to Perl.": None,
        "Is 1.82 metres tall.": None,
        "Paid a fee of $40 for the visa.": None,
        "Likes port with cheese.": None,
    }
    snapshot = load({"list.txt": "\n".join(reasons)})
    assert {row["text"]: row["recheck"] for row in snapshot.rows("FROM claims")} == reasons
    assert snapshot.rows("FROM findings") == []
    [memory] = filter_memories(inventory(snapshot), rechecks=["ticket"])
    assert memory.text == "Ticket 4417 is still open."
