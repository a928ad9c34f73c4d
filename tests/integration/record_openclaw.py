"""Has the real OpenClaw hold a scripted conversation: the source of tests/data/openclaw/.

Usage: python -m tests.integration.record_openclaw HOME TARGET
HOME is an empty folder, whose path ends up in the sample. MEMLENS_PROGRAMS is as `run` sets it.
"""

import json
import re
import shutil
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.integration.model_server import model_server, said, text_of
from tests.integration.programs import NEW_OPENCLAW, configure_openclaw, gateway, openclaw, wait_for
from tests.support.helpers import write_files

NOTE = f"memory/{datetime.now(UTC).date()}.md"
OLD, NEW = "- Sells honey at 90 kroner a jar.", "- Sells honey at 120 kroner a jar."
WORKSPACE = {
    "AGENTS.md": "- Write lasting facts to MEMORY.md.\n",
    "SOUL.md": "Calm and exact.\n",
    "IDENTITY.md": "- Name: Humle\n",
    "USER.md": "- Name: Marit Engen\n",
}
MEMORY = f"# Memory\n\n- Keeps twelve hives near Bodø.\n{OLD}\n"
# The session, what the person says, the tool that the model calls, and its reply.
SCRIPT = [
    (
        "main",
        "Remember that I keep twelve hives near Bodø and sell honey at 90 kroner a jar.",
        ("write", {"path": "MEMORY.md", "content": MEMORY}),
        "Saved.",
    ),
    (
        "main",
        "Note for today: the extractor is borrowed from Olav until spring.",
        (
            "write",
            {"path": NOTE, "content": "- The extractor is borrowed from Olav until spring.\n"},
        ),
        "Noted in today's log.",
    ),
    (
        "prices",
        "I raised the price. I sell honey at 120 kroner a jar now.",
        ("edit", {"path": "MEMORY.md", "edits": [{"oldText": OLD, "newText": NEW}]}),
        "Updated to 120 kroner.",
    ),
    (
        "prices",
        "Whose extractor do I have?",
        ("memory_search", {"query": "extractor borrowed"}),
        "It is Olav's.",
    ),
]
# Other tables hold the install's own keys, paths and catalogues.
KEPT_TABLES = (
    "transcript_events",
    "session_nodes",
    "session_windows",
    "session_transcript_archives",
    "trajectory_runtime_events",
    "memory_entry_origins",
    "memory_index_chunks",
    "plugin_state_entries",
    "workspace_setup_state",
)


def record(state):
    write_files(state / "workspace", WORKSPACE)
    steps, answered = {words: rest for _, words, *rest in SCRIPT}, []

    def reply(request):
        for message in reversed(request["messages"]):
            words = next((words for words in steps if words in text_of(message)), None)
            if message["role"] == "user" and words and request.get("tools"):
                later = request["messages"][request["messages"].index(message) :]
                if all(one["role"] != "tool" for one in later):
                    return steps[words][0]
                answered.append(words)
                return steps[words][1]
        return "Hives and honey"

    tools = {"tools": {"allow": ["read", "write", "edit", "memory_search"]}}
    with model_server(reply) as (address, _), gateway(state, address, tools) as send:
        for session, words, *_ in SCRIPT:
            send(words, f"agent:main:{session}")
            wait_for(lambda words=words: words in answered)
        # The reply has been sent, but not yet stored.
        openclaw(state, NEW_OPENCLAW, "gateway", "call", "health", "--timeout", "300000")


def follow_up(state):
    """The person writes a note by hand, and asks about it. OpenClaw then promotes what it found."""
    yesterday = datetime.now(UTC).date() - timedelta(days=1)
    write_files(
        state / "workspace", {f"memory/{yesterday}.md": "- The queen of hive 4 is marked blue.\n"}
    )

    def reply(request):
        return "Blue." if said(request, "tool") else ("memory_search", {"query": "queen marked"})

    with model_server(reply) as (address, _):
        own = {
            "tools": {"allow": ["memory_search"]},
            "agents": {"defaults": {"heartbeat": {"every": "0m"}}},
        }
        configure_openclaw(state, NEW_OPENCLAW, address, own)
        openclaw(state, NEW_OPENCLAW, "memory", "index")
        turn = ("--session-key", "agent:main:queen", "--message", "How is the queen marked?")
        openclaw(state, NEW_OPENCLAW, "agent", "--local", *turn)
    gates = ("--min-score", "0", "--min-recall-count", "1", "--min-unique-queries", "1")
    openclaw(state, NEW_OPENCLAW, "memory", "promote", "--apply", *gates)


def keep(state, target):
    shutil.copytree(
        state / "workspace", target / "workspace", ignore=shutil.ignore_patterns(".git")
    )
    settings = json.loads((state / "openclaw.json").read_text())
    kept = {key: settings[key] for key in ("meta", "agents", "memory")}
    write_files(target, {"openclaw.json": json.dumps(kept, indent=2) + "\n"})
    for name in ("state/openclaw.sqlite", "agents/main/agent/openclaw-agent.sqlite"):
        (target / name).parent.mkdir(parents=True)
        with (
            closing(sqlite3.connect(state / name)) as old,
            closing(sqlite3.connect(target / name)) as new,
        ):
            # The schema's checks use a function that Python's SQLite may be too old to have.
            new.create_function("octet_length", 1, _bytes_in, deterministic=True)
            for table, schema in old.execute("SELECT name, sql FROM sqlite_master").fetchall():
                if table in KEPT_TABLES:
                    new.execute(schema)
                    for row in _rows(old, table):
                        new.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row)
            new.commit()


def _bytes_in(value):
    return value and len(value.encode() if isinstance(value, str) else value)


def _rows(database, table):
    """Traces and sessions also describe the install, so only what bears on memory is kept."""
    database.row_factory = sqlite3.Row
    for row in map(dict, database.execute(f"SELECT * FROM {table}")):
        if table == "session_nodes":
            report = json.loads(row["entry_json"]).get("systemPromptReport", {})
            own = {key: value for key, value in report.items() if key not in ("skills", "tools")}
            row["entry_json"] = json.dumps({"systemPromptReport": own})
        elif table == "trajectory_runtime_events":
            if (event := json.loads(row["event_json"]))["type"] != "context.compiled":
                continue
            prompt = event["data"]["systemPrompt"]
            files = re.search(r"# Project Context.*## Temporal Context", prompt, re.DOTALL)
            data = {"systemPrompt": files[0] if files else prompt}
            row["event_json"] = json.dumps(event | {"data": data})
        yield list(row.values())


if __name__ == "__main__":
    home, target = map(Path, sys.argv[1:])
    record(home / ".openclaw")
    follow_up(home / ".openclaw")
    keep(home / ".openclaw", target)
