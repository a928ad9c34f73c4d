import shutil

import pytest

import memlens
from tests.support.helpers import SAMPLES, claim, column, flagged, source_message, texts, warnings

SAMPLE = SAMPLES / "byterover"
TREE = ".brv/context-tree/"
CEDAR = "Prefers Tool Cedar for every project."


def topic(body):
    dates = "createdAt: '2026-04-03T10:00:00Z'\nupdatedAt: '2026-04-03T10:00:00Z'"
    return f"---\ntitle: A\nsummary: ''\nrelated: []\nkeywords: []\n{dates}\n---\n{body}\n"


def history(*entries):
    return {"command": "curate view", "data": list(entries), "success": True}


def entry(context, number=1, **fields):
    operation = {"type": "ADD", "path": "a/b", "status": "success"} | fields
    operation["filePath"] = "C:\\work\\.brv\\context-tree\\a\\b\\c.md"
    input_ = {"input": {"context": context}, "operations": [operation]}
    return {"id": f"cur-{number}", "startedAt": 1_775_210_000_000} | input_


def test_the_sample_shows_its_planted_faults():
    snapshot = memlens.load(SAMPLE)
    assert flagged(snapshot, "stale-copy") == ["Standup is at 09:30 every weekday."]
    cedar = claim(snapshot, CEDAR)
    assert (cedar["context"], cedar["kind"]) == ("default_tool", "preference")
    assert (cedar["origin"], cedar["basis"]) == ("user", "logged")
    printer = "SELECT (view, status, reach) FROM claims WHERE contains(text, 'printer') ORDER BY 1"
    assert column(snapshot, printer) == [
        ("archive", "historical", "stored"),
        ("stubs", "current", "retrievable"),
    ]
    assert warnings(snapshot) == ""


@pytest.mark.parametrize("inner", [".brv", TREE])
def test_a_tree_is_recognised_without_its_name(inner):
    snapshot = memlens.load(SAMPLE / inner)
    assert set(column(snapshot, "SELECT layout FROM claims")) == {"byterover"}
    assert claim(snapshot, "Standup is at 09:30")["view"] == "summaries"


def test_inside_a_hermes_home_a_shared_turn_counts_once(tmp_path):
    home = shutil.copytree(SAMPLES / "hermes", tmp_path / "home")
    (home / "config.yaml").write_text("memory:\n  provider: byterover\n")
    assert "brv curate view" in warnings(memlens.load(home))
    shutil.copytree(SAMPLE, home / "byterover")
    snapshot = memlens.load(home)
    assert "provider" not in warnings(snapshot)
    cedar = claim(snapshot, CEDAR, "layout = 'byterover'")
    assert (cedar["owner"], source_message(snapshot, cedar)["native_id"]) == ("default", "32")
    assert cedar["id"] in column(snapshot, "SELECT claim FROM findings WHERE rule = 'stale-copy'")


def test_notes_on_the_curation_are_not_memories(load):
    body = (
        "## Reason\nIt came up\n\n## Raw Concept\n**Task:**\nRecord it\n\n**Changes:**\n"
        "- Moved to York.\n\n**Files:**\n- a.py\n\n**Author:** user\n\n"
        "## Narrative\n### Rules\nSign each commit.\n\n## Facts\n- Keeps bees."
    )
    snapshot = load({f"{TREE}a/b/c.md": topic(body), f"{TREE}a/b/c.abstract.md": "Has hives."})
    assert texts(snapshot, "view = 'topics'") == [
        "Moved to York.",
        "Sign each commit.",
        "Keeps bees.",
    ]
    assert texts(snapshot, "view = 'digests'") == ["Has hives."]


@pytest.mark.parametrize("context", ["[User profile] Keeps bees.", "Keeps bees."])
def test_input_without_a_speaker_is_no_source(load, context):
    files = {f"{TREE}a/b/c.md": topic("## Facts\n- Keeps bees."), "h.json": history(entry(context))}
    row = claim(load(files), "Keeps bees")
    assert (row["origin"], row["trail_end"]) == ("unknown", "session")


def test_overlapping_pages_and_failed_operations(load):
    page = history(*(entry("Hello", number, status="failed") for number in range(10)))
    snapshot = load({f"{TREE}a/b/c.md": topic("Keeps bees."), "1.json": page, "2.json": page})
    assert column(snapshot, "SELECT outcome FROM writes") == ["rejected"] * 10
    assert "probably cut short" in warnings(snapshot)


@pytest.mark.parametrize("rest", [",", ', "success": false}', ', "data": [3, {"id": "cur-1"}]}'])
def test_damage_loses_nothing_else(load, rest):
    snapshot = load(
        {
            "h.json": '{"command": "curate view"' + rest,
            f"{TREE}a/bad.md": b"\x00\x01\x00\x00\x02",
            f"{TREE}a/odd.md": "---\nsummary: [1\n---\n## Facts\n- Keeps bees. [personal]",
            ".brv/config.json": {"key": "private"},
        }
    )
    assert texts(snapshot) == ["Keeps bees."]
    assert "binary data" in warnings(snapshot)
    assert "private" not in str(snapshot.rows("FROM files"))
