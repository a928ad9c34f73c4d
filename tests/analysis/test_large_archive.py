"""The shortcuts that a large archive takes still find the source."""

import pytest

from memlens.analysis import archive
from tests.support.helpers import hermes_session

SOURCES = """
    SELECT c.text, m.text FROM claims c
    JOIN links l ON l.src = c.id AND l.kind = 'source' AND l.rank = 1
    JOIN messages m ON m.id = l.dst
"""
SAID = "I keep three beehives on the allotment."


def sources(load, monkeypatch):
    monkeypatch.setattr(archive, "LARGE", 2)
    turns = [
        ("user", "The allotment needs weeding."),
        ("user", SAID),
        ("assistant", "So you keep three beehives on the allotment."),
        ("user", "Which train goes to Leeds?"),
    ]
    notes = "Keeps three beehives on the allotment.\n§\nPlays the oboe."
    return load({"s.jsonl": hermes_session(turns), "memories/USER.md": notes})


def test_on_words(load, monkeypatch):
    assert [said for _, said in sources(load, monkeypatch).query(SOURCES).rows] == [SAID]


@pytest.mark.model
def test_with_the_models(load, monkeypatch, models):
    assert [said for _, said in sources(load, monkeypatch).query(SOURCES).rows] == [SAID]
