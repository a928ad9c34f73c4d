"""Hermes on a home that memlens has fixed."""

import json
import subprocess

from memlens.fixing.source import SourceFolder
from memlens.fixing.undoing import undo_fix
from memlens.fixing.writing import write_fix
from tests.integration.model_server import model_server
from tests.integration.programs import ask_hermes, configure_hermes, installed
from tests.support.fixes import copy_of, in_store, plan_for, plan_of
from tests.support.helpers import SAMPLES

UPDATE = """
import sys
from plugins.memory.holographic.store import MemoryStore
with MemoryStore(sys.argv[1]) as store:
    store.update_fact(5, content=sys.argv[2])
"""
ADD = """
import sys
from plugins.memory.holographic.store import MemoryStore
from tools import memory_tool
with MemoryStore(sys.argv[1]) as store:
    store.add_fact("Sails.")
notes = memory_tool.MemoryStore()
notes.load_from_disk()
assert notes.add("user", "Sails.")["success"]
"""


def test_hermes_sends_no_stale_claim_and_the_fix_can_still_be_undone(tmp_path, models):
    home = copy_of("hermes", tmp_path)
    plan = plan_of(home)
    write_fix(plan)
    with model_server(lambda request: "Noted.") as (address, requests):
        configure_hermes(home, address, {"memory": {"provider": "holographic"}})
        ask_hermes(home, "Which tool should I use for the next project? Cedar?")
    sent = json.dumps(requests, ensure_ascii=False)
    assert "Keep Cedar out of the next project" in sent and "<memory-context>" in sent
    assert "Tool Cedar" not in sent
    undo_fix(plan.source)
    for edit in plan.edits:
        assert (home / edit.path).read_bytes() == (SAMPLES / "hermes" / edit.path).read_bytes()


def test_a_rewritten_fact_gets_the_entities_that_holographic_would_give_it(tmp_path):
    ours, theirs = copy_of("hermes", tmp_path / "ours"), copy_of("hermes", tmp_path / "theirs")
    text = "Staging Postgres listens on port 6432, behind Pool Guard."
    write_fix(plan_for(ours, "Staging Postgres listens on port 5544.", text))
    python = installed("hermes-0.19.0") / "bin/python"
    own = {"HOME": str(tmp_path), "HERMES_HOME": str(theirs)}
    command = [python, "-c", UPDATE, theirs / "memory_store.db", text]
    subprocess.run(command, env=own, cwd=tmp_path, check=True)
    for query in ("content FROM facts", "* FROM fact_entities", "name FROM entities"):
        assert in_store(ours, f"SELECT {query}") == in_store(theirs, f"SELECT {query}")


def test_an_undo_keeps_what_hermes_has_stored_since(tmp_path):
    def store_more(home):
        python = installed("hermes-0.19.0") / "bin/python"
        own = {"HOME": str(tmp_path), "HERMES_HOME": str(home)}
        subprocess.run([python, "-c", ADD, home / "memory_store.db"], env=own, cwd=home, check=True)

    ours, theirs = copy_of("hermes", tmp_path / "ours"), copy_of("hermes", tmp_path / "theirs")
    [[fact]] = in_store(ours, "SELECT content FROM facts WHERE fact_id = 5")
    entry = (ours / "memories/USER.md").read_text().split("\n§\n")[-1].strip()
    for claim in (fact, entry):
        write_fix(plan_for(ours, claim))
    store_more(ours)
    store_more(theirs)
    undo_fix(SourceFolder.at(ours))
    undo_fix(SourceFolder.at(ours))
    notes = [(home / "memories/USER.md").read_text() for home in (ours, theirs)]
    assert notes[0] == notes[1] and notes[0].endswith(f"{entry}\n§\nSails.")
    for query in ("fact_id, content FROM facts", "bank_name, fact_count FROM memory_banks"):
        assert sorted(in_store(ours, f"SELECT {query}")) == sorted(
            in_store(theirs, f"SELECT {query}")
        )
