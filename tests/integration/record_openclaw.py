"""Has the real OpenClaw hold a scripted conversation: the source of tests/data/openclaw/.

Usage: python -m tests.integration.record_openclaw HOME TARGET
HOME is an empty folder, whose path ends up in the sample. MEMLENS_PROGRAMS is as `run` sets it.
"""

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from tests.helpers import write_files
from tests.integration.model_server import model_server, text_of
from tests.integration.programs import NEW_OPENCLAW, gateway, openclaw, wait_for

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
    steps, answered = {said: rest for _, said, *rest in SCRIPT}, []

    def reply(request):
        for message in reversed(request["messages"]):
            said = next((said for said in steps if said in text_of(message)), None)
            if message["role"] == "user" and said and request.get("tools"):
                later = request["messages"][request["messages"].index(message) :]
                if all(one["role"] != "tool" for one in later):
                    return steps[said][0]
                answered.append(said)
                return steps[said][1]
        return "Hives and honey"

    tools = {"tools": {"allow": ["read", "write", "edit", "memory_search"]}}
    with model_server(reply) as (address, _), gateway(state, address, tools) as send:
        for session, said, *_ in SCRIPT:
            send(said, f"agent:main:{session}")
            wait_for(lambda said=said: said in answered)
        # The reply has been sent, but not yet stored.
        openclaw(state, NEW_OPENCLAW, "gateway", "call", "health", "--timeout", "300000")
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
            for table, schema in old.execute("SELECT name, sql FROM sqlite_master").fetchall():
                if table in KEPT_TABLES:
                    new.execute(schema)
                    for row in _rows(old, table):
                        new.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row)
            new.commit()


def _rows(database, table):
    """Of a trace, only the prompt's workspace files: the rest describes the machine."""
    if table != "trajectory_runtime_events":
        yield from database.execute(f"SELECT * FROM {table}")
        return
    for *key, text, time in database.execute(f"SELECT * FROM {table}"):
        if (event := json.loads(text))["type"] == "context.compiled":
            prompt = event["data"]["systemPrompt"]
            start, end = prompt.index("# Project Context"), prompt.index("## Temporal Context")
            yield *key, json.dumps(event | {"data": {"systemPrompt": prompt[start:end]}}), time


if __name__ == "__main__":
    home, target = map(Path, sys.argv[1:])
    record(home / ".openclaw")
    keep(home / ".openclaw", target)
