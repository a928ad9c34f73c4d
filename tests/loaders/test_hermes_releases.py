"""Hermes after 0.19.0. These homes are made by hand, after its source."""

import json
import shlex
import sqlite3
import sys
from contextlib import closing

import pytest

import memlens
from memlens.context import Session, context_builder
from memlens.errors import MemlensError
from memlens.loaders import layouts
from memlens.reports.checkup import checkup
from tests.support.helpers import claim, column, flagged, hermes_session, texts, write_files

MEMORY, USER = "memories/MEMORY.md", "memories/USER.md"
LEEDS, YORK = "Lives in Leeds and is a nurse.", "Lives in York and is a nurse."
ADD = {"action": "add", "content": LEEDS}
PATCH = {"action": "patch", "old_text": "Leeds", "content": "York"}
SUMMARY = "[CONTEXT COMPACTION] A rota was planned."
START = 1_790_000_000
TABLES = """
CREATE TABLE schema_version (version);
CREATE TABLE state_meta (key, value);
CREATE TABLE sessions (id, system_prompt, started_at);
CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, content, timestamp, active, compacted,
    session_id DEFAULT 's', role DEFAULT 'user', tool_call_id);
"""


@pytest.fixture
def with_database(tmp_path):
    """A home whose rows are (text, seconds, active, compacted)."""

    def load(files, rows=(), schema=31, then=""):
        home = write_files(tmp_path / "hermes", files)
        with closing(sqlite3.connect(home / "state.db")) as database, database:
            database.executescript(f"{TABLES} INSERT INTO schema_version VALUES ({schema});")
            database.executemany(
                f"INSERT INTO messages (content, timestamp, active, compacted) "
                f"VALUES (?, {START} + ?, ?, ?)",
                rows,
            )
            database.executescript(then)
        return memlens.load(home)

    return load


def context(snapshot, **session):
    return context_builder(snapshot, Session(**session)).build()


def unchecked(snapshot):
    return " ".join(gap.text for gap in checkup(snapshot).unchecked)


@pytest.mark.parametrize(
    "calls",
    [
        [ADD, PATCH],
        [ADD, {"operations": [{"action": "patch", "old_text": " Leeds ", "new_text": " York "}]}],
        [ADD, {"action": "replace", "old_text": "Leeds", "new_text": YORK}],
        [PATCH | {"result": {"success": True, "patched_entry_before": LEEDS}}],
        [{"operations": [PATCH], "result": {"success": True, "patched_entries": {"1": LEEDS}}}],
        [
            ADD,
            {"action": "replace", "old_text": "in  Leeds", "content": YORK}
            | {"result": {"success": True, "replaced_entry": LEEDS}},
        ],
    ],
    ids=["patch", "with spaces", "new_text", "quoted", "quoted in a batch", "loosely matched"],
)
def test_an_edit_supersedes_the_whole_entry(load, calls):
    snapshot = load({MEMORY: YORK, "sessions.jsonl": hermes_session(calls)})
    old, new = claim(snapshot, LEEDS), claim(snapshot, YORK)
    assert (old["status"], new["time_basis"]) == ("superseded", "logged")
    assert snapshot.rows("SELECT text, claim, old_claim FROM writes WHERE action = 'replace'") == [
        {"text": YORK, "claim": new["id"], "old_claim": old["id"]}
    ]


def test_a_patch_of_an_unknown_entry_makes_no_memory_of_its_words(load):
    assert texts(load({MEMORY: YORK, "sessions.jsonl": hermes_session([PATCH])})) == [YORK]


def test_a_waiting_patch_is_staged_and_not_declined(load):
    staged = PATCH | {"result": {"success": True, "staged": True}}
    queue = {"pending/memory/a.json": {"payload": PATCH | {"matched_entry": LEEDS}}}
    snapshot = load({MEMORY: LEEDS, "sessions.jsonl": hermes_session([staged])} | queue)
    assert column(snapshot, "SELECT text FROM writes WHERE view = 'pending'") == [YORK]
    assert column(snapshot, "SELECT declined FROM writes") == [False, False]


@pytest.mark.parametrize(
    ("rows", "undone"),
    [
        ([("Hi", 0, 0, 0), (SUMMARY, 600, 1, 0), ("Hi", 0, 1, 0)], [False]),
        ([("Hi", 0, 0, 0), (SUMMARY, 600, 1, 0), ("Hi", 601, 1, 0)], [False]),
        ([("Hi", 0, 0, 1), ("Hi", 0, 1, 0), (SUMMARY, 600, 1, 0)], [False]),
        ([("Hi", 0, 0, 0), (SUMMARY, 600, 0, 1), ("Hi", 0, 0, 0), ("Hi", 0, 0, 1)], [False]),
        ([("Hi", 0, 0, 0), (SUMMARY, 600, 1, 0), ("Hi", 0, 0, 0)], [True]),
        ([("Hi", 0, 0, 0), ("Hi", 30, 1, 0), (SUMMARY, 600, 1, 0)], [True, False]),
    ],
    ids=["tail", "restamped", "head", "twice", "undone afterwards", "undone and typed again"],
)
def test_a_message_that_compaction_carried_over_is_one_message(with_database, rows, undone):
    snapshot = with_database({USER: LEEDS}, rows)
    said = snapshot.rows("FROM messages WHERE text = 'Hi' ORDER BY position")
    assert [message["undone"] for message in said] == undone
    assert said[0]["native_id"] == "1"


@pytest.mark.parametrize(
    ("schema", "config", "release", "is_assumed"),
    [
        (0, "none", "0.22.2", True),
        (22, 33, "0.19.0", False),
        (0, 33, "0.19.0", True),
        (26, 37, "0.20.1", True),
        (26, 39, "0.21.0", True),
        (31, 11, "0.22.2", False),
        (0, 50, "0.22.2", False),
    ],
)
def test_the_release_is_worked_out_or_said_to_be_assumed(
    with_database, schema, config, release, is_assumed
):
    files = {USER: LEEDS, "config.yaml": f"_config_version: {config}"}
    snapshot = with_database(files, schema=schema)
    [note] = [note for note in context(snapshot).notes if release in note]
    assert ("assumed" in note) == (f"{release} is assumed" in unchecked(snapshot)) == is_assumed


@pytest.mark.parametrize(("success", "release"), [(True, "0.22.2"), (False, "0.19.0")])
def test_a_patch_that_worked_outweighs_old_settings(load, success, release):
    session = hermes_session([ADD, PATCH | {"result": {"success": success}}])
    snapshot = load({USER: YORK, "sessions.jsonl": session, "config.yaml": "_config_version: 33"})
    assert release in " ".join(context(snapshot).notes)


def test_a_scheduled_job_gets_memory_and_recall_in_later_releases(hermes):
    def layouts_sent(**session):
        parts = context_builder(hermes, Session(kind="cron", **session)).build("Cedar").parts
        return {p.view.layout for p in parts if p.text and p.view.role != "instructions"}

    assert layouts_sent() == layouts_sent(version="0.20.1") == set()
    assert layouts_sent(version="0.22.2") == {"hermes", "holographic"}
    with pytest.raises(MemlensError, match="not a release"):
        layouts_sent(version="new")


KEY, COPY = "The key is ~/.ssh/nas.", "Run cp key ~/.ssh/ first."
CAFE = "Runs a café in Orléans, près de la gare."


@pytest.mark.parametrize(
    ("version", "schema", "user", "withheld"),
    [
        ("0.19.0", 22, LEEDS.encode("utf-8-sig"), {KEY, COPY, LEEDS}),
        ("0.20.1", 26, LEEDS.encode("utf-8-sig"), {KEY, COPY}),
        ("0.22.2", 31, LEEDS.encode("utf-8-sig"), {COPY}),
        ("0.19.0", 22, CAFE.encode("cp1252"), {KEY, COPY, CAFE, "Keeps bees."}),
        ("0.22.2", 31, CAFE.encode("cp1252"), {COPY, CAFE}),
    ],
)
def test_what_is_withheld_follows_the_release(with_database, load, version, schema, user, withheld):
    files = {MEMORY: f"Keeps bees.\n§\n{KEY}\n§\n{COPY}", USER: user}
    snapshot = with_database(files, schema=schema)
    assert set(flagged(snapshot, "withheld")) == withheld
    for built in (context(snapshot), context(load(files), version=version)):
        assert {text for text in texts(snapshot) if text not in built.standing} == withheld


def test_a_fix_is_told_which_release_would_withhold_it():
    hermes = layouts()["hermes"]
    view = next(view for view in hermes.views if view.name == "memory")
    assert hermes.fixing.objections(view, LEEDS, KEY)[0].startswith("An older Hermes would")
    assert hermes.fixing.objections(view, KEY, COPY)[0].startswith("Hermes would")
    assert hermes.fixing.objections(view, KEY, KEY.replace("nas", "pi")) == []


SWEEP = "INSERT INTO state_meta VALUES ('last_auto_prune', '1');"
DELETION = "DELETE FROM messages WHERE id = 1;"


@pytest.mark.parametrize(
    ("then", "is_pruned"), [(SWEEP + DELETION, True), (SWEEP, False), (DELETION, False)]
)
def test_a_memory_is_not_blamed_for_a_chat_that_was_pruned(with_database, then, is_pruned):
    rows = [("Hello.", 0, 1, 0), ("I live in Leeds and I am a nurse.", 9, 1, 0)]
    snapshot = with_database({USER: f"{LEEDS}\n§\nKeeps eleven beehives."}, rows, then=then)
    assert flagged(snapshot, "unsourced") == ([] if is_pruned else ["Keeps eleven beehives."])
    assert ("auto_prune" in unchecked(snapshot)) == is_pruned


# Like a later Hermes, it answers whether or not its home has the provider's plug-in.
STAND_IN = """
import json, os, pathlib
home = pathlib.Path(os.environ["HERMES_HOME"])
plugin = home / "plugins/holographic/__init__.py"
tools = [{"function": {"name": "fact_store"}}] * plugin.exists()
body = {"messages": [{"role": "user", "content": "Where?"}], "tools": tools}
(home / "sessions").mkdir(exist_ok=True)
(home / "sessions/request_dump_1.json").write_text(json.dumps({"request": {"body": body}}))
print(plugin.read_text() if tools else "In York.")
"""


@pytest.mark.parametrize("is_installed", [True, False])
def test_a_live_run_needs_the_plug_in_and_never_takes_the_exports(
    cli, tmp_path, monkeypatch, is_installed
):
    plugin = "plugins/holographic/__init__.py"
    probe = {"ask": "Where do I live?", "stale": "Leeds", "current": "York"}
    scenario = {"claim": LEEDS, "correction": YORK, "apply": "none", "probes": [probe]}
    files = {f"export/{USER}": YORK, f"export/{plugin}": "In York, says the export."}
    files |= {"hermes.py": STAND_IN, "moved.yaml": scenario | {"checked": True}}
    write_files(
        tmp_path, files | ({f"own/{plugin}": "In York, says ours."} if is_installed else {})
    )
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "own"))
    program = shlex.join([sys.executable, "-IS", str(tmp_path / "hermes.py")])
    output = cli(
        *("eval", tmp_path / "moved.yaml", "--export", tmp_path / "export", "--json"),
        *("--answerer", "holographic", "--program", program),
        *("--base-url", "http://127.0.0.1:1/v1", "--model", "m"),
    ).stdout
    assert "says the export" not in output
    assert ("says ours" in output) == is_installed
    assert ("hermes plugins install holographic" in output) != is_installed
    assert is_installed or json.loads(output)[0]["verdict"] == "inconclusive"
