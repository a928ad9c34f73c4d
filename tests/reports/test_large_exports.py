"""What the reports do when there is more than they can show or compare."""

from memlens.reports.compare.agreement import agreement
from memlens.reports.findings import MOST_OF_A_RULE, most_pressing, problems
from memlens.store.inventory import inventory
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
    assert [ours.text for [ours], _ in (*compared.disagree, *compared.agree)] == [
        "Lives in Leeds.",
        "Keeps bees.",
    ]
    assert "The other 2 were only matched word for word" in compared.note
    assert agreement(first, second).note is None
