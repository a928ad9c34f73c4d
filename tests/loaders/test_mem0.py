import pytest

import memlens
from memlens.eval import build_scenario, check_memory
from memlens.fixing.plan import plan_fix
from tests.support.helpers import (
    DATA,
    SAMPLES,
    claim,
    column,
    flagged,
    texts,
    warnings,
    with_models,
)


@pytest.fixture(scope="module")
def mem0(session_home):
    return memlens.load(SAMPLES / "mem0")


def row(name, text, **fields):
    return {"id": name, "memory": text, "user_id": "ada"} | fields


@with_models
def test_history_gives_edits_and_deletions():
    mem0 = memlens.load(SAMPLES / "mem0")
    assert len(texts(mem0, "status = 'current'")) == 11
    assert set(texts(mem0, "status = 'superseded'")) == {
        "Mira's desk is on floor 8.",
        "Prefers Tool Cedar for every project.",
    }
    assert texts(mem0, "status = 'historical'") == ["Ticket 4417 is closed."]
    assert "Mira always prefers Cedar." in flagged(mem0, "stale-copy")


@with_models
def test_the_old_city_is_corrected_by_the_move():
    mem0 = memlens.load(SAMPLES / "mem0")
    assert flagged(mem0, "stale-copy") == ["Mira lives in Porto.", "Mira always prefers Cedar."]
    [move] = mem0.rows("FROM corrections WHERE kind = 'contradicted'")
    assert "Lisbon" in move["new_text"] and "Lisbon" in move["passage"]


def test_the_messages_outrank_the_extractors_attribution(mem0):
    assert claim(mem0, "Mira always")["origin"] == "assistant"
    assert claim(mem0, "Mira wants Cedar")["origin"] == "user"


def test_a_trimmed_message_is_unavailable_not_invented(mem0):
    starts = ("Mira is vegetarian", "Mira works as", "Prefers Tool Cedar")
    assert {claim(mem0, start)["origin"] for start in starts} == {"unknown"}
    assert flagged(mem0, "unsourced") == []


def test_the_history_alone_gives_the_current_texts(mem0):
    alone = memlens.load(SAMPLES / "mem0" / "history.db")
    assert sorted(texts(alone, "status = 'current'")) == sorted(texts(mem0, "status = 'current'"))


def test_exactly_twenty_rows_or_a_short_page_is_probably_cut_short(load, mem0):
    twenty = memlens.load(DATA / "mem0" / "get_all-default-limit-20-of-25.json")
    assert "exactly 20 rows" in warnings(twenty)
    paged = load({"a.json": {"count": 300, "results": [row("m1", "Keeps bees.")]}})
    assert ("it has 1 of 300" in warnings(paged), warnings(mem0)) == (True, "")


def test_a_verbatim_row_keeps_its_real_speaker():
    snapshot = memlens.load(DATA / "mem0" / "get_all-infer-false.json")
    assert [claim(snapshot, start)["origin"] for start in ("Try", "I set up")] == [
        "user",
        "assistant",
    ]


def test_hosted_rows_supersede_and_keep_their_messages(load):
    rows = [row("m1", "Lives in Oslo.", replaced_by="m2"), row("m2", "Lives in Turin.")]
    change = {"id": "h", "memory_id": "m2", "event": "ADD", "new_memory": "Lives in Turin."}
    change["input"] = [{"role": "user", "content": "I live in Turin now."}]
    snapshot = load({"list.json": {"count": 2, "results": rows}, "history.json": [change]})
    old = claim(snapshot, "Lives in Oslo")
    assert (old["status"], old["reach"]) == ("superseded", "retrievable")
    assert claim(snapshot, "Lives in Turin")["origin"] == "user"


def test_users_are_separate_owners(load):
    rows = [row("m1", "Lives in Oslo."), row("m2", "Lives in Turin.", user_id="bo")]
    snapshot = load({"a.json": {"results": rows}})
    assert column(snapshot, "SELECT owner FROM claims ORDER BY 1") == ["ada", "bo"]
    assert flagged(snapshot, "conflict") == []


def test_an_id_does_not_depend_on_the_files_name(load):
    saved = {"results": [row("m1", "Keeps bees.")]}
    assert len({claim(load({name: saved}), "Keeps")["id"] for name in ("a.json", "b.json")}) == 1


def test_two_saves_of_one_store_give_the_later_wording(load):
    saves = {
        "1.json": {"results": [row("m1", "Keeps bees.", updated_at="2026-01-01T00:00:00Z")]},
        "2.json": {"results": [row("m1", "Keeps hens.", updated_at="2026-02-01T00:00:00Z")]},
    }
    assert texts(load(saves)) == ["Keeps hens."]


def test_a_list_that_was_cut_short_is_never_clean(load):
    snapshot = load({"a.json": {"count": 300, "results": [row("m1", "Lives in Turin.")]}})
    moved = build_scenario({"id": "x", "claim": "Lives in Oslo.", "correction": "Lives in Turin."})
    check = check_memory(moved.model_copy(update={"checked": True}), snapshot)
    assert check.state == "unsure" and "probably cut short" in check.unread[0].why


def steps_for(snapshot, old, **change):
    scenario = build_scenario({"id": "a", "claim": old} | change)
    return plan_fix(scenario, snapshot).steps["Mem0"]


def test_an_edit_names_its_text_as_the_hosted_client_needs(load):
    snapshot = load({"a.json": {"results": [row("m1", "Lives in Oslo.")]}})
    [step] = steps_for(snapshot, "Lives in Oslo.", correction="Lives in Turin.")
    assert step.call.startswith("memory.update('m1', text='Lives in Turin.')")
    assert step.known == "ran"


def test_a_hosted_delete_warns_that_a_replaced_memory_can_return(load):
    rows = [row("m1", "Lives in Oslo.", replaced_by="m2"), row("m2", "Has moved to Turin.")]
    snapshot = load({"a.json": {"results": rows}})
    warning, run = steps_for(snapshot, "Has moved to Turin.", apply="forget")
    assert "delete_linked=True" in warning.text
    assert (run.call.partition("  #")[0], run.known) == ("memory.delete('m2')", "source")
    assert len(steps_for(snapshot, "Lives in Oslo.", apply="forget")) == 1
