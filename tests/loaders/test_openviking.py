import json
import shutil
import zipfile

import pytest

import memlens
from tests.support.helpers import SAMPLES, claim, column, source_message, texts, warnings

PACK = SAMPLES / "openviking" / "ines.ovpack"
CEDAR = "Prefers Tool Cedar for every project."
OWN = "layout = 'openviking'"


def memory(text):
    return f'{text}\n\n<!-- MEMORY_FIELDS\n{{"version": 1}}\n-->'


def manifest(uri, *files):
    entries = [{"kind": "file", "path": path} for path in files]
    return {"kind": "openviking.ovpack", "root": {"uri": uri}, "entries": entries}


def commit(number, said, **operations):
    folder, time = f"sessions/s1/history/archive_00{number}/", f"2026-04-0{number}T10:00:00Z"
    rows = (
        {"id": f"{number}-{n}", "role": role, "parts": [{"text": text}], "created_at": time}
        for n, (role, text) in enumerate(said)
    )
    uri = "viking://user/ada/memories/"
    listed = {kind: [one | {"uri": uri + one["uri"]}] for kind, one in operations.items()}
    return {
        f"{folder}messages.jsonl": "\n".join(map(json.dumps, rows)),
        f"{folder}memory_diff.json": {"extracted_at": time, "operations": listed},
    }


@pytest.mark.parametrize("form", ["packed", "in a folder", "unpacked"])
def test_the_vendors_export_traces_cedar_to_the_trial(form, tmp_path):
    zipfile.ZipFile(PACK).extractall(tmp_path / "out")
    paths = {"packed": PACK, "in a folder": PACK.parent, "unpacked": tmp_path / "out"}
    snapshot = memlens.load(paths[form])
    assert texts(snapshot) == [CEDAR, "Works on Lisbon time."]
    cedar = claim(snapshot, CEDAR)
    assert (cedar["reach"], cedar["basis"]) == ("retrievable", "logged")
    assert source_message(snapshot, cedar)["text"] == "Try Cedar for this disposable prototype."
    assert warnings(snapshot) == ""


def test_inside_a_hermes_home_it_holds_a_stale_copy(tmp_path):
    home = shutil.copytree(SAMPLES / "hermes", tmp_path / "home")
    (home / "config.yaml").write_text("memory:\n  provider: openviking\n")
    assert "ov export" in warnings(memlens.load(home))
    shutil.copy(PACK, home)
    snapshot = memlens.load(home)
    assert "provider" not in warnings(snapshot)
    cedar = claim(snapshot, CEDAR, OWN)
    assert (cedar["owner"], source_message(snapshot, cedar)["native_id"]) == ("default", "32")
    assert cedar["id"] in column(snapshot, "SELECT claim FROM findings WHERE rule = 'stale-copy'")


def test_updates_and_deletes_leave_earlier_wordings(load):
    old, new = "Standup is at 09:30.", "Standup is at 10:00."
    first = [("user", old), ("assistant", "Noted."), ("user", "Is the standup room free?")]
    snapshot = load(
        {"memories/profile.md": memory(f"- {new}")}
        | commit(1, first, adds={"uri": "profile.md", "after": f"- {old}"})
        | commit(
            2,
            [("user", "Standup moved to 10:00."), ("assistant", "Noted.")],
            updates={"uri": "profile.md", "before": f"- {old}", "after": f"- {new}"},
            deletes={"uri": "preferences/van.md", "deleted_content": "Owns a van."},
        )
    )
    statuses = {row["text"]: row["status"] for row in snapshot.rows("FROM claims")}
    assert statuses == {old: "superseded", new: "current", "Owns a van.": "historical"}
    assert source_message(snapshot, claim(snapshot, old))["text"] == old
    assert claim(snapshot, new)["basis"] == "logged"


def test_each_user_of_a_backup_is_an_owner(load):
    files = {
        "_ovpack/manifest.json": manifest("viking://", "user/ada/memories/lost.md"),
        "files/user/ada/memories/profile.md": memory("Lives in York."),
        "files/user/bo/memories/profile.md": memory("Lives in Leeds."),
        "files/user/bo/privacy/keys.md": "Private.",
        "files/resources/guide.md": "A document.",
    }
    snapshot = load({f"openviking-backup/{path}": text for path, text in files.items()})
    owners = column(snapshot, "SELECT (owner, text) FROM claims")
    assert owners == [("ada", "Lives in York."), ("bo", "Lives in Leeds.")]
    assert "lacks 1 file" in warnings(snapshot)


def test_a_package_of_one_folder_keeps_events_apart_from_their_chat(load):
    event = memory("# Summary\nMet Bo at the fair.\n# 2026-04-03 (Friday) ChatLog:\nHello there.")
    files = {"files/2026/04/03/fair.md": event}
    snapshot = load(files | {"_ovpack/manifest.json": manifest("viking://user/a/memories/events")})
    [row] = snapshot.rows("FROM claims")
    assert (row["text"], row["kind"], row["event_time"].day) == ("Met Bo at the fair.", "event", 3)


def test_recalled_text_is_not_the_persons(load):
    said = [("user", "<memory-context>Keeps bees.</memory-context>Hello.")]
    snapshot = load({"memories/profile.md": memory("Keeps bees.")} | commit(1, said))
    assert column(snapshot, "SELECT text FROM messages WHERE speaker = 'user'") == ["Hello."]
    assert claim(snapshot, "Keeps bees")["origin"] == "unknown"


@pytest.mark.parametrize("damage", ["{", "[]", '{"operations": 3}', b"\x00\x01\x00\x00"])
def test_damage_loses_nothing_else(load, damage):
    archive = "files/sessions/s1/history/archive_001/"
    snapshot = load(
        {
            "_ovpack/manifest.json": damage,
            f"{archive}memory_diff.json": damage,
            f"{archive}messages.jsonl": '{\n[]\n{"role": "user", "parts": [3, {"text": "Hi."}]}',
            "files/memories/profile.md": 'Keeps bees.\n\n<!-- MEMORY_FIELDS\n{"vers',
        }
    )
    assert texts(snapshot) == ["Keeps bees."]
    assert column(snapshot, "SELECT text FROM messages") == ["Hi."]
    assert len(snapshot.rows("FROM files WHERE outcome = 'damaged'")) == 2
