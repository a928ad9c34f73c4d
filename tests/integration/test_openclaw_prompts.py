"""What memlens predicts for an OpenClaw workspace, against what OpenClaw sends."""

import re
import time

import pytest

import memlens
from memlens.context import Session, context_builder
from tests.integration.model_server import model_server, said
from tests.integration.programs import (
    MIDDLE_OPENCLAW,
    NEW_OPENCLAW,
    OLD_OPENCLAW,
    configure_openclaw,
    openclaw,
)
from tests.support.helpers import write_files

KEYS = {
    "main": "agent:main:main",
    "group": "agent:main:telegram:group:7",
    "cron": "agent:main:cron:nightly",
    "subagent": "agent:main:subagent:helper",
}
# No file below has such a heading or comment, so one starts OpenClaw's own text.
AFTER_THE_FILES = r"\n(?:<!-- /?(?i:openclaw)|## [A-Z]|# Dynamic Project)"


def hives(number, mark=""):
    return "".join(f"- Hive {n} was inspected and is calm{mark}.\n" for n in range(number))


def rules(number):
    return "".join(
        f"Apiary {n} lies by the fjord.\n- Never open hive {n} in rain.\n\nIt is windy.\n\n"
        f"1. Weigh   hive {n}{' again' * 50 * (n == 3)}.\n\n"
        for n in range(number)
    )


SMALL = {
    "AGENTS.md": "- Be brief.\n",
    "SOUL.md": "Calm and exact.\n",
    "TOOLS.md": "- The scale is in the shed.\n",
    "IDENTITY.md": "- Name: Humle\n",
    "USER.md": "- Name: Marit\n",
    "HEARTBEAT.md": "- Weigh the hives.\n",
    "BOOTSTRAP.md": "Ask the person's name.\n",
    "MEMORY.md": "# Memory\n\n\n\n- Keeps bees. <!-- importance: 8 -->\n\n",
}
WORKSPACES = {
    "small": (SMALL, {}),
    "over the default budgets": (
        SMALL | {"USER.md": hives(150), "MEMORY.md": hives(700, " 🐝")},
        {},
    ),
    "starved by the total": (
        SMALL | {"AGENTS.md": rules(12), "SOUL.md": hives(40), "MEMORY.md": hives(60)},
        {"bootstrapMaxChars": 1100, "bootstrapTotalMaxChars": 2750},
    ),
    "missing files and nothing left": (
        {"AGENTS.md": rules(2), "USER.md": hives(9), "MEMORY.md": hives(9)},
        {"bootstrapMaxChars": 100, "bootstrapTotalMaxChars": 480},
    ),
    "saved on Windows": (
        SMALL
        | {"MEMORY.md": ("\ufeff# Hives\n\n\n\n" + hives(90, "🐝" * 9)).replace("\n", " \r\n")},
        {"bootstrapMaxChars": 1000},
    ),
    "linked": (SMALL, {}),
}
# The folder that each of that workspace's links leads to.
LINKS = {"SOUL.md": "kept", "USER.md": "kept", "IDENTITY.md": "../kept", "MEMORY.md": "../kept"}
CASES = [
    *((NEW_OPENCLAW, name, "main") for name in WORKSPACES),
    *((NEW_OPENCLAW, "small", kind) for kind in ("group", "cron", "subagent")),
    (MIDDLE_OPENCLAW, "starved by the total", "main"),
    (MIDDLE_OPENCLAW, "over the default budgets", "group"),
    (MIDDLE_OPENCLAW, "small", "subagent"),
    (MIDDLE_OPENCLAW, "linked", "main"),
    (OLD_OPENCLAW, "linked", "main"),
    (OLD_OPENCLAW, "starved by the total", "main"),
    (OLD_OPENCLAW, "over the default budgets", "cron"),
]


def session_options(state, version, kind):
    if version == NEW_OPENCLAW:
        return "--session-key", KEYS[kind]
    # Older releases take no key on the command line, but find it from the session's id.
    listed = {KEYS[kind]: {"sessionId": "asked", "updatedAt": int(time.time() * 1000)}}
    write_files(state, {"agents/main/sessions/sessions.json": listed})
    return "--session-id", "asked"


@pytest.mark.parametrize(("version", "name", "kind"), CASES)
def test_the_files_that_open_a_session(tmp_path, version, name, kind):
    files, budgets = WORKSPACES[name]
    state = tmp_path / ".openclaw"
    workspace = write_files(state / "workspace", files)
    for file, folder in LINKS.items() if name == "linked" else ():
        (workspace / folder).mkdir(exist_ok=True)
        (workspace / file).rename(workspace / folder / f"{file}.orig")
        (workspace / file).symlink_to(f"{folder}/{file}.orig")
    with model_server() as (address, requests):
        configure_openclaw(state, version, address, {"agents": {"defaults": budgets}})
        context = context_builder(memlens.load(state), Session(kind=kind)).build()
        options = session_options(state, version, kind)
        openclaw(state, version, "agent", "--local", *options, "--message", "Good morning")
    prompt = said(requests[0], "system", "developer")
    _, *sections = re.split(rf"\n(?=## {re.escape(str(workspace))}/)", prompt)
    sent = [re.split(AFTER_THE_FILES, section)[0].rstrip("\n") for section in sections]
    assert sent
    assert [part.text for part in context.parts if part.text] == sent
