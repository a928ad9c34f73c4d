"""Every sample's planted faults, as a person gets them: with the models."""

import pytest

import memlens
from memlens.reports.findings import problems
from tests.support.helpers import SAMPLES

pytestmark = [pytest.mark.model, pytest.mark.usefixtures("models")]

# For each rule, words of a memory on each of its cards.
PLANTED = {
    "agent-rules": {"conflict": ["staging server"]},
    "apple": {},
    "codex": {"stale-copy": ["with Fly"]},
    "byterover": {"stale-copy": ["09:30"], "overreach": ["Cedar"]},
    "chatgpt": {
        "stale-copy": ["Sheffield"],
        "overreach": ["in a table"],
        "assistant-only": ["screen glare"],
        "expired": ["commissions"],
    },
    "claude-ai": {
        "stale-copy": ["Fellgate", "mortgage"],
        "overreach": ["sepia"],
        "unsourced": ["kayak"],
    },
    "claude-code": {
        "stale-copy": ["npm"],
        "overreach": ["browser tests"],
        "assistant-only": ["tide table"],
        "expired": ["deployments"],
    },
    "claude-mem": {"stale-copy": ["SQLite"], "duplicate": ["Lisbon"]},
    "gemini": {"overreach": ["as a table"], "assistant-only": ["low iron"]},
    "grok": {},
    "grok-bot": {"conflict": ["flour order"]},
    "hermes": {
        "stale-copy": ["Cedar", "09:30", "deployments"],
        "overreach": ["Cedar", "as a table"],
        "assistant-only": ["nightly import"],
        "duplicate": ["British spelling"],
        "unsourced": ["Office plants"],
        "expired": ["deployments"],
    },
    "hermes-hindsight": {},
    "hindsight": {
        "stale-copy": ["Cedar", "Porto"],
        "overreach": ["Cedar"],
        "assistant-only": ["vegetarian"],
        "broken-reference": ["Cedar"],
    },
    "honcho": {
        "stale-copy": ["Cedar", "Porto"],
        "overreach": ["Cedar", "Ticket 4417", "floor 8"],
        "assistant-only": ["vegetarian"],
    },
    "list": {"conflict": ["Standup"], "duplicate": ["British spelling"]},
    "mcp-memory": {"conflict": ["Nantes"], "duplicate": ["candles"], "broken-reference": ["Depot"]},
    "mem0": {"stale-copy": ["Cedar", "Porto"], "assistant-only": ["Cedar"]},
    "muse": {
        "stale-copy": ["Bergen", "Tuesdays"],
        "overreach": ["window seat"],
        "assistant-only": ["wrist pain"],
        "expired": ["commissions"],
        "duplicate": ["metric"],
        "broken-reference": ["glaze"],
    },
    "openclaw": {
        "stale-copy": ["Tuesdays"],
        "cut": ["08:00"],
        "junk": ["Candidate"],
        "overreach": ["as a table"],
        "assistant-only": ["weak starter"],
        "expired": ["wholesale"],
    },
    "openviking": {"overreach": ["Cedar"]},
    "retaindb": {"stale-copy": ["09:30"], "expired": ["deployments"]},
}

# The reader's known false alarms. Any other fails the test.
FALSE_ALARMS = {
    "claude-code": "rebooted on Sundays",
    "chatgpt": "freelance commissions",
    "muse": "lesson is on Thursdays",
}


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.iterdir()))
def test_each_is_found_and_no_other_is_high_or_misread(name):
    planted = {(rule, words) for rule, own in PLANTED[name].items() for words in own}
    reported, false = set(), []
    for problem in problems(memlens.load(SAMPLES / name)):
        said = " ".join(memory.text for memory in problem.memories)
        own = {(rule, words) for rule, words in planted if rule == problem.rule and words in said}
        reported |= own
        if not own and (problem.severity == "high" or problem.rule in ("overreach", "conflict")):
            false.append(problem.headline)
    known = [card for card in false if name in FALSE_ALARMS and FALSE_ALARMS[name] in card]
    assert (planted - reported, false) == (set(), known)
