import json

import pytest
from streamlit.testing.v1 import AppTest

import memlens
from memlens.reports.dreaming.funnel import funnel
from memlens.reports.history.losses import losses
from tests.loaders.test_muse_dreams import draw
from tests.support.helpers import SAMPLES, warnings
from tests.support.screens import shown

NOTE = "memory/2026-03-02.md"
NOW = "2026-03-09T03:00:00.000Z"
STRONG = {
    "path": NOTE,
    "startLine": 1,
    "endLine": 1,
    "source": "memory",
    "snippet": "Keeps bees in Leeds.",
    "recallCount": 0,
    "dailyCount": 10,
    "totalScore": 7,
    "lastRecalledAt": NOW,
    "queryHashes": list("abcde"),
    "recallDays": ["2026-03-02", "2026-03-04", "2026-03-06", "2026-03-08", "2026-03-09"],
    "conceptTags": ["bees", "leeds", "keeps"],
}
PROMOTED = (
    "<!-- openclaw-memory-promotion:k -->\n"
    f"- Keeps bees in Leeds. [score=0.880 recalls=0 avg=0.700 source={NOTE}:1-1]\n"
)


def events(*rows):
    lines = (json.dumps({"timestamp": NOW} | row) for row in rows)
    return {"memory/.dreams/events.jsonl": "\n".join(lines)}


@pytest.fixture
def dreamt(load):
    def read(entries, files=None, release=None, **deep):
        own = {"SOUL.md": "", "AGENTS.md": "", NOTE: "Keeps bees in Leeds.\n"}
        own |= {"memory/.dreams/short-term-recall.json": {"entries": entries}} | (files or {})
        config = {"config": {"dreaming": {"phases": {"deep": deep}}}}
        settings = {
            "meta": {"lastTouchedVersion": release},
            "plugins": {"entries": {"memory-core": config}},
        }
        return load({f"workspace/{name}": own[name] for name in own} | {"openclaw.json": settings})

    return read


def test_our_scores_equal_those_that_openclaw_gave_the_sample(cli):
    report = json.loads(cli("dreams", SAMPLES / "openclaw", "--json").stdout)
    assert list(report["funnel"].values()) == [6, 6, 3, 3, 3]
    promoted, held = report["candidates"][:3], report["candidates"][3:]
    for one in promoted:
        assert one["score"] == pytest.approx(one["logged_score"], abs=1e-6)
    assert [one["failed"][0] for one in held] == ["Score", "Varied use", "Seen often enough"]
    assert [one["recalls"] for one in report["never_recalled"]] == [0, 0]


def test_a_score_is_six_weighted_parts_and_two_bonuses(dreamt):
    signal = {"remHits": 6, "lastRemAt": "2026-02-23T03:00:00.000Z"}
    files = {"memory/.dreams/phase-signals.json": {"entries": {"k": signal}}}
    [one] = funnel(dreamt({"k": STRONG}, files)).weighed
    points = [0.21, 0.24, 0.15, 0.15, 0.10, 0.03, 0, 0.045]
    assert [part.points for part in one.parts] == pytest.approx(points)
    assert (one.candidate.score, one.outcome) == (pytest.approx(0.925), "Passes the gates")


@pytest.mark.parametrize(
    ("change", "release", "failed"),
    [
        ({"totalScore": 3.5}, "2026.4.15", ["Score"]),
        ({"totalScore": 3.5}, "2026.8.1", []),
        ({}, "2026.9.6", ["Varied use", "Score"]),
        ({"userQueryHashes": list("ab")}, None, ["Varied use"]),
        ({"userQueryHashes": list("abc")}, None, []),
        ({"provenance": {"originClass": "untrusted"}}, None, ["Trusted origin"]),
        ({"path": "memory/bees.md"}, None, ["Dated source"]),
        ({"path": "memory/2026-03-02-bees.md"}, "2026.4.15", ["Dated source"]),
        ({"path": "memory/dreaming/rem/2026-03-02.md"}, None, ["Dated source"]),
        ({"snippet": "User: Keeps bees in Leeds."}, "2026.4.15", []),
        ({"snippet": "User: Keeps bees in Leeds."}, "2026.8.1", ["Not machine output"]),
        ({"snippet": "Reads Welsh."}, None, ["Still in its source"]),
        ({"lastRecalledAt": "2026-02-01T00:00:00Z", "totalScore": 10}, None, ["Recent"]),
    ],
)
def test_the_gates_of_each_release(dreamt, change, release, failed):
    files = events({"type": "memory.dream.completed", "phase": "deep"})
    [one] = funnel(dreamt({"k": STRONG | change}, files, release)).weighed
    assert [gate.name for gate in one.failed] == failed


def test_the_settings_own_thresholds_apply(dreamt):
    entries = {"a": STRONG, "b": STRONG | {"totalScore": 6}, "c": STRONG | {"totalScore": 5}}
    found = funnel(dreamt(entries, minScore=0.84, limit=1))
    assert found.stopped_by == {"Among the best": 1, "Score": 1}
    assert "your own thresholds" in found.rules[0]


def test_a_search_that_returned_the_lines_around_it_is_a_recall(dreamt):
    def never_recalled(query):
        hit = {"path": NOTE, "startLine": 1, "endLine": 9}
        log = events({"type": "memory.recall.recorded", "query": query, "results": [hit]})
        return len(funnel(dreamt({"k": STRONG}, log | {"MEMORY.md": PROMOTED})).never_recalled)

    assert (never_recalled("bees"), never_recalled("__dreaming_daily__:2026-03-02")) == (0, 1)


def test_counters_that_moved_on_are_said_to(dreamt):
    entry = STRONG | {"promotedAt": "2026-03-06T03:00:00Z"}
    [one] = funnel(dreamt({"k": entry}, {"MEMORY.md": PROMOTED})).weighed
    assert "rose after it was promoted" in one.candidate.note


def test_reports_give_a_funnel_without_counters_and_the_diary_gives_none(dreamt):
    light = f"- Candidate: Keeps bees in Leeds.\n  - confidence: 0.62\n  - evidence: {NOTE}:1-1\n"
    reports = {
        "light": light + light.replace("Keeps", "Had").replace("1-1", "2-2"),
        "rem": f"- Keeps bees in Leeds. [confidence=0.58 evidence={NOTE}:1-1]",
        "deep": "- Ranked 2 candidate(s).\n- Promoted 1 candidate(s).",
    }
    files = {f"memory/dreaming/{phase}/2026-03-03.md": text for phase, text in reports.items()} | {
        "DREAMS.md": f"---\n*March 3, 2026 at 3:00 AM UTC*\n\n{light.replace('1-1', '7-7')}",
        "MEMORY.md": PROMOTED,
    }
    found = funnel(dreamt({}, files))
    assert list(found.stages.values()) == [2, 2, 1, 1]
    assert [(one.candidate.score, one.outcome) for one in found.weighed] == [
        (None, "Promoted"),
        (None, "Not scored"),
    ]
    [night], [entry] = found.nights, found.diary
    assert (*night.considered.values(), night.promoted) == (2, 1, 2, 1)
    assert entry.day == night.day


def test_a_promotion_that_left_long_term_memory_is_a_loss(dreamt):
    snapshot = dreamt({"k": STRONG | {"promotedAt": NOW}}, {"MEMORY.md": "- Reads Welsh."})
    assert funnel(snapshot).weighed[0].outcome == "Promoted, and gone since"
    [loss] = losses(snapshot)
    assert (loss.kind, loss.saved.path) == ("dropped", f"workspace/{NOTE}")


@pytest.mark.parametrize("odd", [None, -1, 1e999, 10**400, "x", [[]], {"a": 1}, True])
def test_counters_of_any_shape_are_read(dreamt, odd):
    entry = dict.fromkeys([*STRONG, "promotedAt", "provenance"], odd) | {"path": NOTE}
    log = events({"type": "memory.promotion.applied", "candidates": odd, "timestamp": odd})
    snapshot = dreamt({"k": entry}, log, minScore=odd, limit=odd)
    assert warnings(snapshot) == ""
    assert funnel(snapshot).weighed[0].failed[0].name == "Seen often enough"


def test_the_page_shows_both_scores_and_the_diary_as_no_evidence():
    text = shown(AppTest.from_function(draw, args=[SAMPLES / "openclaw"], default_timeout=60).run())
    assert "Our score: 0.855. Logged: 0.855, so they agree" in text
    assert "never evidence" in text


def test_each_workspace_has_its_own_funnel(folder):
    own = {"SOUL.md": "", "AGENTS.md": "", NOTE: "Keeps bees in Leeds."}
    files = {f"{root}/{name}": text for root in "ab" for name, text in own.items()}
    snapshot = memlens.load(folder(files | {"a/MEMORY.md": PROMOTED}))
    assert [len(funnel(snapshot, owner).weighed) for owner in "ab"] == [1, 0]
