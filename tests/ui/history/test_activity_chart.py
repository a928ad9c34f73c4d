from memlens.reports.history.timeline import timeline
from memlens.ui.history.activity_chart import MOST_BARS, activity


def test_years_of_changes_share_bars_and_none_is_lost(load):
    days = [f"{y}-{m:02}-{d:02}" for y in (2023, 2025) for m in range(1, 13) for d in range(1, 9)]
    snapshot = load({"list.txt": "".join(f"[{day}] Owns lot {day}x.\n" for day in days)})
    events = timeline(snapshot).events
    [added] = activity(events, events[-1].time.date()).data
    assert (sum(added.y), max(added.x)) == (len(days), days[-1])
    assert len(added.x) <= MOST_BARS
