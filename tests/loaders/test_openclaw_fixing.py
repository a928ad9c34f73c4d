"""OpenClaw's record of its own writes, and its lock. tests/integration runs the real program."""

import hashlib
import json
import os
import shlex
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from memlens.errors import MemlensError
from memlens.fixing.undoing import undo_fix
from memlens.fixing.writing import write_fix
from memlens.vendor import locking
from tests.support.fixes import plan_for, tree
from tests.support.helpers import write_files

OLD, NEW = "Sells Olav's honey at 90 kroner.", "Sells Olav's honey at 120 kroner."
FILES = {"AGENTS.md": "- Be brief.\n", "SOUL.md": "Calm.\n", "MEMORY.md": f"- {OLD}\n"}


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setattr(locking, "WAIT_SECONDS", 0.2)
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(tmp_path / "far/named"))
    monkeypatch.setenv("OPENCLAW_HOME", str(tmp_path / "far/home"))
    return write_files(tmp_path / "near/workspace", FILES).resolve()


def sha(data):
    return hashlib.sha256(data).hexdigest()


def add_row(state, *row):
    (state / "state").mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(state / "state/openclaw.sqlite", isolation_level=None)) as store:
        store.execute("PRAGMA journal_mode = WAL")
        columns = "plugin_id, namespace, entry_key PRIMARY KEY, value_json"
        store.execute(f"CREATE TABLE IF NOT EXISTS plugin_state_entries ({columns})")
        insert = "INSERT OR REPLACE INTO plugin_state_entries VALUES (?, ?, ?, ?)"
        store.execute(insert, [*row[:3], json.dumps(row[3])])


def record(state, workspace, name="MEMORY.md", **fields):
    value = {
        "workspaceKey": sha(bytes(workspace)),
        "relativePath": name,
        "fileHash": sha((workspace / name).read_bytes()),
        "originClass": "agent",
    }
    add_row(state, "core:memory-artifact-provenance", "workspace-files", name, value | fields)


def is_written(workspace):
    write_fix(plan_for(workspace, OLD, NEW))
    return (workspace / "MEMORY.md").read_text() == f"- {NEW}\n"


@pytest.mark.parametrize(
    "state",
    ["near", "near/any", "far/named", "far/home/.openclaw", "user/.openclaw", "user/.openclaw-job"],
)
def test_the_record_is_found_wherever_the_state_lies(tmp_path, workspace, state):
    record(tmp_path / state, workspace)
    before = tree(tmp_path / state)
    plan = plan_for(workspace, OLD, NEW)
    assert plan.edits == [] and "last wrote MEMORY.md" in plan.warnings[0]
    [step] = plan.steps["OpenClaw"]
    *call, words = shlex.split(step.call)
    assert call == ["openclaw", "agent", "--agent", "main", "--message"]
    assert f"In MEMORY.md, change “{OLD}” (line 1) to “{NEW}”" in words
    assert tree(tmp_path / state) == before


@pytest.mark.parametrize("name", ["USER.md", "memory/people/olav.md"])
def test_only_the_recorded_file_is_left_to_the_agent(workspace, name):
    record(workspace.parent, write_files(workspace, {name: f"- {OLD}\n"}), name)
    plan = plan_for(workspace, OLD, None)
    assert [edit.path for edit in plan.edits] == ["MEMORY.md"]
    assert f"In {name}, remove" in plan.steps["OpenClaw"][0].call


def test_a_container_knows_the_workspace_by_another_path(workspace):
    record(workspace.parent, workspace, workspaceKey=sha(b"/home/node/.openclaw/workspace"))
    assert plan_for(workspace, OLD, NEW).edits == []


@pytest.mark.parametrize(
    "fields", [{"workspaceKey": "another"}, {"originClass": "untrusted"}, {"fileHash": "earlier"}]
)
def test_a_file_with_no_trust_to_lose_is_written(tmp_path, workspace, fields):
    record(tmp_path / "user/.openclaw", workspace, **fields)
    assert is_written(workspace)


def test_a_database_that_cannot_be_read_counts_as_a_record(tmp_path, workspace):
    write_files(tmp_path, {"user/.openclaw/state/openclaw.sqlite": b"damaged" * 99})
    plan = plan_for(workspace, OLD, NEW)
    assert plan.edits == [] and "cannot be read" in plan.warnings[0]


def test_a_record_made_after_the_plan_stops_the_write(workspace):
    plan = plan_for(workspace, OLD, NEW)
    record(workspace.parent, workspace)
    with pytest.raises(MemlensError, match="Nothing was written"):
        write_fix(plan)
    assert (workspace / "MEMORY.md").read_text() == f"- {OLD}\n"


def test_an_undo_is_an_outside_edit_too(workspace):
    def agent_writes(text):
        record(workspace.parent, write_files(workspace, {"MEMORY.md": text}))

    write_files(workspace, {"AGENTS.md": f"- {OLD}\n"})
    write_fix(plan := plan_for(workspace, OLD, None))
    agent_writes("- Keeps bees.\n")
    before = tree(workspace)
    with pytest.raises(MemlensError, match=f"undo again:\n\\+ - {OLD}"):
        undo_fix(plan.source)
    assert tree(workspace) == before
    agent_writes(text := f"- Keeps bees.\n- {OLD}\n")
    undo_fix(plan.source)
    assert tree(workspace) == before | {
        "AGENTS.md": f"- {OLD}\n".encode(),
        "MEMORY.md": text.encode(),
    }


@pytest.mark.parametrize("state", ["near", "user/.openclaw"])
def test_the_lock_row_is_respected_until_it_is_abandoned(tmp_path, workspace, state):
    def lock(owner, age):
        row = {"owner": f"{owner}:x", "acquiredAt": int((time.time() - age) * 1000)}
        add_row(tmp_path / state, "memory-core", "short-term-locks", sha(bytes(workspace)), row)

    with subprocess.Popen(["true"]) as ended:
        pass
    for owner, age in ((os.getpid(), 600), (ended.pid, 1)):
        lock(owner, age)
        with pytest.raises(MemlensError, match=r"is using openclaw\.sqlite"):
            is_written(workspace)
    lock(ended.pid, 600)
    assert is_written(workspace)


def test_a_release_with_a_database_has_no_lock_file(workspace):
    write_files(workspace, {"memory/.dreams/short-term-promotion.lock": f"{os.getpid()}:1\n"})
    add_row(workspace.parent, "memory-core", "other", "key", {})
    assert is_written(workspace)
