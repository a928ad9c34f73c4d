import json
import shutil
from datetime import datetime

import pytest

import memlens
from memlens.errors import MemlensError
from memlens.loaders import layouts
from tests.support.helpers import claim, column, flagged, source_message, texts, warnings

TRANSCRIPT = "Conversation with Muse AI_03-03-2026_1.txt"
LINK = "https://muse.ai/files/12/34/k3yk3yk3y/plan.pdf"
TEXT = """Conversation with Muse AI

[2026-03-02 09:00:01] You: I keep bees.
[2026-01-01 00:00:00] ERROR: a pasted log
[2026-03-02 09:00:02] Muse AI:
[2026-03-02 09:00:03] Muse AI: Noted.
[[hatch_widget:widget-1]]
"""
SAID = ["I keep bees.\n[2026-01-01 00:00:00] ERROR: a pasted log", "Noted."]


def turn(turn_id, content, second=0):
    return {
        "turn_id": turn_id,
        "role": "assistant" if turn_id.startswith("assistant") else "user",
        "content": content,
        "created_at": f"2026-03-02T18:00:{second:02}.5+09:00",
        "channels": ["main"],
        "transcript_file": TRANSCRIPT,
    }


TURNS = [
    turn("u1", SAID[0], 1),
    turn("assistant-msg-0", "", 2),
    turn("assistant-msg-1", "Noted.\n[[hatch_widget:widget-1]]", 3),
]


def manifest(*turns):
    return {"exported_at": "2026-03-03T00:00:00Z", "workspace_files": [], "turns": list(turns)}


def note(sources, text="The user keeps bees."):
    return {
        "memory/2026-03-02.md": (
            f"## Verified extraction — 09:14 UTC (run sirun_1)\n\n- [fact|high] {text}\n"
            f'  - claim: {"a" * 32}\n  - quote: "I keep bees"\n  - sources: {sources}\n'
        )
    }


def said(snapshot):
    return column(snapshot, "SELECT text FROM messages ORDER BY position")


@pytest.mark.parametrize(
    "files",
    [
        {"manifest.json": manifest(*TURNS)},
        {TRANSCRIPT: TEXT},
        {"renamed.txt": TEXT.replace("\n", "\r\n").encode("utf-16")},
        {"manifest.json": manifest(*TURNS), TRANSCRIPT: TEXT},
        {"manifest.json": manifest(*TURNS), "renamed.txt": TEXT},
        {"manifest.json": {"exported_at": "", "workspace_files": []}, TRANSCRIPT: TEXT},
        {"a/manifest.json": manifest(TURNS[0]), "b/manifest.json": manifest(*TURNS)},
    ],
)
def test_either_file_or_both_give_the_chat_once(load, files):
    snapshot = load(files)
    assert said(snapshot) == SAID
    assert column(snapshot, "SELECT speaker FROM messages ORDER BY time") == ["user", "assistant"]
    assert column(snapshot, "SELECT date_trunc('second', min(time)) FROM messages") == [
        datetime(2026, 3, 2, 9, 0, 1)
    ]
    assert (texts(snapshot), warnings(snapshot)) == ([], "")


def test_the_transcript_completes_a_manifest_that_breaks_off(load):
    snapshot = load({"manifest.json": json.dumps(manifest(*TURNS))[:-50], TRANSCRIPT: TEXT})
    assert said(snapshot) == SAID
    assert column(snapshot, "SELECT native_id FROM messages ORDER BY position") == ["u1", None]
    assert "breaks off" in warnings(snapshot)


def test_odd_turns_lose_nothing_else(load):
    injected = turn("u2", "A reminder fired.") | {"role": "runtime", "channels": 3}
    snapshot = load({"manifest.json": manifest(TURNS[0], None, turn("u3", [1]), injected)})
    assert column(snapshot, "SELECT speaker FROM messages ORDER BY position") == ["user", "system"]
    assert "Left out 2 turns" in warnings(snapshot)


def test_an_empty_download_says_so(load):
    with pytest.raises(MemlensError, match="holds no messages"):
        load({"manifest.json": manifest()})


def test_a_citation_leads_to_its_turn(load):
    snapshot = load(note("message:u1") | {"manifest.json": manifest(*TURNS)})
    row = claim(snapshot, "The user keeps bees.")
    assert (row["origin"], row["trail_end"], row["basis"]) == ("user", "message", "cited")
    assert source_message(snapshot, row)["native_id"] == "u1"


def test_a_citation_of_a_side_chat_still_ends_at_its_quotation(load):
    files = {"MEMORY.md": "- Plays the cello.\n", "manifest.json": manifest(*TURNS)}
    snapshot = load(note("message:elsewhere") | files)
    assert claim(snapshot, "The user keeps bees.")["trail_end"] == "quote"
    assert flagged(snapshot, "unsourced") == []


@pytest.mark.parametrize("own", ["u1", "elsewhere"])
def test_the_persons_turn_outranks_the_assistants_closer_wording(load, own):
    turns = [turn("u1", "I keep bees."), turn("assistant-msg-1", "You keep bees on the roof.")]
    files = note(f"message:{own}, message:assistant-msg-1", "The user keeps bees on the roof.")
    assert claim(load(files | {"manifest.json": manifest(*turns)}), "The user")["origin"] == "user"


def test_the_zip_is_opened_beside_a_workspace(folder):
    download = folder({"manifest.json": manifest(*TURNS), "workspace/user/USER.md": "- A draft.\n"})
    workspace = folder(note("message:u1"))
    shutil.make_archive(workspace / "EYI Package_03-03-2026_1", "zip", download)
    snapshot = memlens.load(workspace)
    assert texts(snapshot, "trail_end = 'message'") == texts(snapshot) == ["The user keeps bees."]


def test_attachments_are_not_memory_but_a_list_and_a_backup_are(load):
    backup = {f"workspace/your_files/backup/{path}": text for path, text in note("x:y").items()}
    files = {
        "manifest.json": manifest(*TURNS),
        "workspace/your_files/plan.md": "An attachment.",
        "files/a.txt": "Another.",
        "memories.txt": "Plays the cello.",
    }
    assert texts(load(files | backup)) == ["The user keeps bees.", "Plays the cello."]


def test_links_that_work_without_signing_in_are_in_no_table(load):
    text = (
        f"See [plan]({LINK}), https://example.com/a?X-Amz-Signature=k3y or https://example.com/b."
    )
    files = note("message:u1", f"The plan is at {LINK}.") | {
        "manifest.json": manifest(turn("u1", text) | {"resources": [{"url": LINK}]}),
        "other.txt": f"{TEXT}{LINK}\n",
        "dreams/ALIGNMENT_STATE.yaml": f"plan: It is kept at {LINK}\n",
    }
    snapshot = load(files)
    assert [name for name in snapshot.tables() if "k3y" in str(snapshot.rows(f"FROM {name}"))] == []
    assert said(snapshot)[0] == (
        "See [plan](<private link removed>), <private link removed> or https://example.com/b."
    )
    assert "The plan is at <private link removed>." in texts(snapshot)


def test_the_layout_describes_every_view_that_is_read(muse):
    described = {view.name: view.kept_in for view in layouts()["muse"].views}
    assert set(column(muse, "SELECT name FROM views")) < set(described)
    assert len(set(described.values())) == len(described)
