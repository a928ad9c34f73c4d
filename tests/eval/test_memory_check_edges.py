"""Copies in code, copies among very common words, and exports with nothing in them."""

import pytest

from memlens.eval import build_scenario, check_memory, planned_sessions
from memlens.fixing.writing import write_fix
from tests.support.evals import PORT, outcome, run
from tests.support.fixes import plan_for
from tests.support.helpers import hermes_session, with_models

CLAIM = PORT["claim"]
NOTES = f"- {CLAIM}\n\n```\nexport STAGING_POSTGRES_PORT=5544\n```\n"
WORKSPACE = {"SOUL.md": "Be kind.\n", "AGENTS.md": "- Mind the gap.\n", "MEMORY.md": NOTES}


def test_a_line_of_code_is_a_copy_only_once_it_is_confirmed(load):
    snapshot = load(WORKSPACE)
    [line] = check_memory(build_scenario(PORT), snapshot).possible
    check = check_memory(build_scenario(PORT | {"copies": [line.text]}), snapshot)
    assert [memory.line for memory in check.fixed] == [1, 4]
    sessions = planned_sessions(check)[0].sessions
    assert "PORT=5544" in sessions["before"][0].text and "5544" not in sessions["after"][0].text


def test_code_is_offered_a_changed_value_but_no_sentence(folder):
    export = folder(WORKSPACE)
    [line] = plan_for(export, CLAIM, "Ask Noor for the port.", copies=["MEMORY.md:4"]).proposed
    assert line.text is None
    correction = CLAIM.replace("5544", "7001")
    [line] = plan_for(export, CLAIM, correction, copies=["MEMORY.md:4"]).proposed
    write_fix(plan_for(export, CLAIM, correction, edits=[line.to_json()]))
    assert (export / "MEMORY.md").read_text() == NOTES.replace("5544", "7001")


@with_models
def test_a_copy_is_found_though_each_of_its_words_is_common(load):
    others = [f"- Shop {n} has a Postgres port.\n- Order {n} costs 5544.\n" for n in range(201)]
    snapshot = load({"a.md": "".join([*others, "- Postgres for staging is on port 5544.\n"])})
    [copy] = check_memory(build_scenario(PORT), snapshot).fixed
    assert copy.text.startswith("Postgres for staging")


@pytest.mark.parametrize("changes", [{"apply": "none"}, {}, {"apply": "forget"}])
def test_an_export_with_no_memories_is_never_propagated(load, changes):
    snapshot = load({"sessions.jsonl": hermes_session([("user", "Hello.")])})
    result = run(snapshot, lambda _session: "7001", **changes)
    assert (outcome(result), result.status) == (("unknown", "inconclusive", None), 3)


def test_the_kind_before_a_name_is_not_the_old_value(load):
    correction = "Keep Quill out of the next draft."
    snapshot = load({"a.md": f"- {correction}\n- The style guide is kept by the editor."})
    fields = {"id": "a", "claim": "Prefers Editor Quill for every draft.", "correction": correction}
    assert check_memory(build_scenario(fields), snapshot).possible == []
