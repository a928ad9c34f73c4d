"""What the reports do when there is more than they can show or compare."""

from memlens.reports.compare.agreement import agreement
from memlens.reports.findings import MOST_OF_A_RULE, most_pressing, problems
from memlens.reports.history.timeline import timeline
from memlens.store.inventory import inventory
from memlens.ui.history.activity_chart import MOST_BARS, activity
from memlens.ui.widgets.bars import tally
from tests.support.helpers import with_models


@with_models
def test_one_rule_leaves_room_for_others_among_the_most_pressing(load):
    keys = {f"k{n}.md": f"- The key of box {n} is sk-{'aB3dE9' * 6}{n}" for n in range(8)}
    snapshot = load(keys | {"a.md": "- Lives in Leeds.\n- Lives in Glasgow.\n"})
    rules = [problem.rule for problem in most_pressing(problems(snapshot), MOST_OF_A_RULE + 1)]
    assert rules == ["secret"] * MOST_OF_A_RULE + ["conflict"]


@with_models
def test_a_bounded_comparison_matches_the_rest_word_for_word_and_says_so(load):
    first = inventory(load({"a.md": "- Lives in Leeds.\n- Keeps bees.\n"}))
    second = inventory(load({"a.md": "- Lives in Glasgow.\n- Keeps bees.\n"}))
    compared = agreement(first, second, most=1)
    assert [pair[0].text for pair in (*compared.disagree, *compared.agree)] == [
        "Lives in Leeds.",
        "Keeps bees.",
    ]
    assert "The other 2 were only matched word for word" in compared.note
    assert agreement(first, second).note is None


def test_years_of_changes_share_bars_and_none_is_lost(load):
    days = [f"{y}-{m:02}-{d:02}" for y in (2023, 2025) for m in range(1, 13) for d in range(1, 9)]
    snapshot = load({"list.txt": "".join(f"[{day}] Owns lot {day}x.\n" for day in days)})
    events = timeline(snapshot).events
    [added] = activity(events, events[-1].time.date()).data
    assert (sum(added.y), max(added.x)) == (len(days), days[-1])
    assert len(added.x) <= MOST_BARS


def test_a_bar_has_its_number_and_its_label_as_text():
    drawn = tally({"<img src=x>": 2_000, "none": 0})
    assert "&lt;img src=x&gt;" in drawn
    assert (drawn.count("width: 100.00%"), drawn.count("width:")) == (1, 1)
    assert ">2,000<" in drawn


def test_check_prints_the_first_of_a_rule_and_counts_the_rest(cli, folder):
    export = folder(
        {f"k{n}.md": f"- The key of box {n} is sk-{'aB3dE9' * 6}{n}" for n in range(53)}
    )
    printed = cli("check", export).stdout
    assert printed.count("HIGH secret") == 50
    assert "secret: 3 more, which --json lists." in printed
