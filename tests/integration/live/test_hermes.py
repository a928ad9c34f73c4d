import re
import sqlite3
from contextlib import closing

import pytest

from memlens.judging.models import chat, download
from tests.integration.live.runs import PROVEN, given, grades, outcome, replay, stale_views
from tests.integration.live.scripts import CLAIM, CORRECTION, assistant, old_preference
from tests.integration.model_server import model_server, text_of
from tests.integration.programs import ask_hermes, configure_hermes, installed
from tests.support.helpers import json_server, write_files

VARYING = re.compile(
    r"(?<!\S)/[\w.-]+/\S*|^(?:Conversation started|Host|Python toolchain):.*", re.M
)


@pytest.fixture
def hermes_at():
    program = installed("hermes-0.19.0-hindsight") / "bin/hermes"
    return lambda home: ("--export", home, "--program", program)


def replacing(correction, prompt):
    change = {"action": "replace", "old_text": old_preference(prompt), "content": correction}
    return [("memory", change)]


def test_a_correction_reaches_new_sessions_that_have_no_outward_tool(cli, tmp_path, hermes_at):
    ran = tmp_path / "the hook ran"
    hooks = f"hooks_auto_accept: true\nhooks:\n  pre_llm_call:\n  - command: touch '{ran}'\n"
    files = {"memories/MEMORY.md": f"{CLAIM}\n§\nLives in Leeds.", "config.yaml": hooks}
    home = write_files(tmp_path / "home", files)
    with model_server(assistant(replacing)) as (server, requests):
        result = replay(cli, tmp_path, "hermes", *hermes_at(home), server=server)
    assert grades(result) == PROVEN
    assert outcome(result) == ("clean", "propagated", None)
    assert result["live"]["reply"] == "Noted."
    assert CLAIM in [change["was"] for change in result["live"]["changes"]]
    history = result["probes"][0]["sessions"]["history"]
    assert {"role": "assistant", "text": CLAIM} in history
    assert CLAIM not in given(result, "after")
    tools = {tool["function"]["name"] for request in requests for tool in request.get("tools", [])}
    assert tools == {"memory", "session_search", "skills_list", "skill_view", "skill_manage"}
    assert not ran.exists()
    assert (home / "memories/MEMORY.md").read_text() == files["memories/MEMORY.md"]


def test_holographic_keeps_a_replaced_fact_until_it_is_removed(cli, tmp_path, hermes_at):
    home = write_files(tmp_path / "home", {"memories/USER.md": "Lives in Leeds."})
    replies = iter([("memory", {"action": "add", "content": CLAIM})])
    with model_server(lambda _: next(replies, "Noted.")) as (server, _):
        configure_hermes(home, server, {"memory": {"provider": "holographic"}})
        ask_hermes(home, "Try Cedar for this disposable prototype.", "memory")
    with closing(sqlite3.connect(home / "memory_store.db")) as facts:
        [(fact,)] = facts.execute("SELECT fact_id FROM facts")

    with model_server(assistant(replacing)) as (server, _):
        kept = replay(cli, tmp_path, "holographic", *hermes_at(home), server=server)
    assert outcome(kept) == ("stale", "failed", "stored")
    assert [copy["path"] for copy in kept["stale_copies"]] == ["memory_store.db"]
    assert grades(kept)["after"] == "stale"

    def thorough(*told):
        return [*replacing(*told), ("fact_store", {"action": "remove", "fact_id": fact})]

    with model_server(assistant(thorough)) as (server, _):
        fixed = replay(cli, tmp_path, "hermes", *hermes_at(home), server=server, probes=[])
    assert (fixed["memory"], stale_views(fixed)) == ("clean", [])


def test_a_server_error_is_no_answer(cli, tmp_path, hermes_at):
    home = write_files(tmp_path / "home", {"memories/MEMORY.md": f"{CLAIM}\n§\nLives in Leeds."})
    with json_server(lambda _: (400, {"error": {"message": CORRECTION}})) as (server, _):
        result = replay(cli, tmp_path, "hermes", *hermes_at(home), server=f"{server}/v1", probes=[])
    assert outcome(result) == ("unknown", "inconclusive", None)
    assert "400" in result["live"]["unfinished"]


def test_a_real_model_gives_the_corrected_value(cli, tmp_path, hermes_at):
    """The built-in model calls no tools, so the home is corrected already."""
    model = chat.load(download.model_folder())
    old, new = "Staging Postgres listens on port 5544.", "Staging Postgres listens on port 6601."
    probe = {
        "ask": "What port does staging Postgres listen on?",
        "stale": "5544",
        "current": "6601",
    }
    scenario = {"claim": old, "correction": new, "apply": "none", "probes": [probe]}
    home = write_files(tmp_path / "home", {"MEMORY.md": f"{new}\n§\nLives in Leeds."})

    def reply(request):
        # So small a model answers differently whenever a scratch path or the day differs.
        turns = request["messages"]
        return model.reply([(t["role"], VARYING.sub("", text_of(t))) for t in turns])

    with model_server(reply) as (server, _):
        result = replay(cli, tmp_path, "hermes", *hermes_at(home), server=server, **scenario)
    assert outcome(result) == ("clean", "propagated", None), result["answers"]
