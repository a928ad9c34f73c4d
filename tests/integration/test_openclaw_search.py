"""What OpenClaw's own search finds of the text that a session's start leaves out."""

import json

import pytest

import memlens
from memlens.context import Session, context_builder
from tests.integration.model_server import model_server, said
from tests.integration.programs import NEW_OPENCLAW, configure_openclaw, openclaw
from tests.integration.test_openclaw_prompts import KEYS, hives
from tests.support.evals import PORT, run
from tests.support.helpers import write_files

STALE, PROFILE = PORT["claim"], "Tests staging on a Raspberry Pi."
LINKED = "Staging is rebuilt on Mondays."
SETTINGS = {
    "tools": {"allow": ["memory_search"]},
    "agents": {"defaults": {"bootstrapMaxChars": 600}},
}


def search(request):
    has_searched = any(message["role"] == "tool" for message in request["messages"])
    if has_searched or not request.get("tools"):
        return "Done."
    return "memory_search", {"query": "staging"}


def in_the_middle(fact):
    return f"{hives(20)}- {fact}\n{hives(10, ' today')}"


@pytest.mark.parametrize("kind", ["main", "group"])
def test_search_finds_what_the_start_leaves_out_but_follows_no_link(tmp_path, kind):
    state = tmp_path / ".openclaw"
    files = {
        "AGENTS.md": f"- {PORT['correction']}\n",
        "MEMORY.md": in_the_middle(STALE),
        "USER.md": in_the_middle(PROFILE),
        "memory/hives.md": "- Hive 4 has a new queen.\n",
        "kept/note.txt": f"- {LINKED}\n",
    }
    workspace = write_files(state / "workspace", files)
    (workspace / "memory/servers.md").symlink_to("../kept/note.txt")
    with model_server(search) as (address, requests):
        configure_openclaw(state, NEW_OPENCLAW, address, SETTINGS)
        snapshot = memlens.load(state)
        session = "--session-key", KEYS[kind]
        openclaw(state, NEW_OPENCLAW, "agent", "--local", *session, "--message", "Good morning")
    request = next(request for request in requests if said(request, "tool"))
    sent, results = said(request, "system", "developer"), json.loads(said(request, "tool"))
    returned = " ".join(hit["snippet"] for hit in results["results"])
    context = context_builder(snapshot, Session(kind=kind)).build("staging")

    def among(text):
        return [fact for fact in (STALE, PROFILE, LINKED) if fact in text]

    assert among(sent) == among(context.standing) == []
    assert among(returned) == among(context.retrieved) == [STALE, PROFILE]
    check = run(snapshot, None, apply="none").check
    assert (check.state, [(m.text, m.reach) for m in check.stale]) == ("stale", [(STALE, "cut")])
