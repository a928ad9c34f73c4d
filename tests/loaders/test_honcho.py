import pytest

import memlens
from memlens.reports import labels
from memlens.reports.trail import trail
from memlens.store.inventory import inventory
from tests.support.helpers import (
    DATA,
    SAMPLES,
    claim,
    column,
    flagged,
    source_message,
    texts,
    warnings,
    with_models,
)


@pytest.fixture(scope="module")
def honcho(session_home):
    return memlens.load(SAMPLES / "honcho")


def conclusion(name, content, **fields):
    defaults = {"observer_id": "ada", "observed_id": "ada", "level": "explicit"}
    return {"id": name, "content": content} | defaults | fields


def page(*items):
    return {"items": items, "total": len(items), "page": 1, "size": 50, "pages": 1}


def test_conclusions_are_read_by_level(honcho):
    query = """SELECT "view", count(*) AS n FROM claims GROUP BY 1"""
    counts = {row["view"]: row["n"] for row in honcho.rows(query)}
    assert counts == {"explicit": 11, "deductive": 1, "inductive": 1, "peer card": 3}
    assert warnings(honcho) == ""


def test_a_deduction_traces_past_the_echo_to_the_trial(honcho):
    message = source_message(honcho, claim(honcho, "Prefers Tool Cedar"))
    assert message["text"] == "Try Cedar for this disposable prototype."


def test_explicit_does_not_mean_that_the_person_said_it(honcho):
    assert flagged(honcho, "assistant-only") == [
        "Mira is vegetarian.",
        "Mira always prefers Cedar.",
    ]


@pytest.mark.model
def test_a_misheard_value_is_shown_beside_what_was_said(models):
    honcho = memlens.load(SAMPLES / "honcho")
    details = " ".join(column(honcho, "SELECT detail FROM findings WHERE rule = 'overreach'"))
    assert "says otherwise: “My desk is on floor 3.”" in details


@with_models
def test_a_summary_whose_conversation_was_deleted_survives_its_source():
    assert flagged(memlens.load(DATA / "honcho" / "sources-deleted.zip"), "broken-reference") == [
        "Prefers Tool Cedar for every project.",
        "Use Cedar for every project",
    ]


def test_the_command_lines_list_loads_alone():
    snapshot = memlens.load(DATA / "honcho" / "cli-conclusion-list.json")
    assert (len(texts(snapshot)), flagged(snapshot, "unsourced")) == (13, [])


def test_a_page_short_of_its_total_warns(load):
    snapshot = load({"a.json": page(conclusion("c1", "Keeps bees.")) | {"total": 60}})
    assert "it has 1 of 60 conclusions" in warnings(snapshot)


def test_newer_servers_cite_parents_and_list_what_an_answer_read(load):
    fact = conclusion("c1", "Ada keeps bees.")
    derived = conclusion(
        "c2", "Has honey from her bees.", level="deductive", source_ids=["c1", "c0"]
    )
    answer = {"content": "Bees.", "evidence": {"conclusions": [fact], "messages": []}}
    snapshot = load({"conclusions.json": page(fact, derived), "chat.json": answer})
    assert column(snapshot, "SELECT basis FROM links WHERE kind = 'source'") == ["cited"]
    assert flagged(snapshot, "broken-reference") == ["Has honey from her bees."]
    [(how, times)] = trail(snapshot, inventory(snapshot).memories[0]).uses.items()
    assert labels.use(how, times) == "Read for 1 answer, which may not have relied on it."


def test_another_peers_words_are_not_the_persons(load):
    said = {
        "id": "m1",
        "content": "I keep goats.",
        "peer_id": "bo",
        "session_id": "s",
        "workspace_id": "w",
    }
    own = [conclusion(f"c{n}", text) for n, text in enumerate(["Keeps bees.", "Reads Welsh."])]
    other = conclusion("c9", "Keeps goats.", observed_id="bo", session_id="s")
    row = claim(load({"c.json": page(*own, other), "m.json": page(said)}), "Keeps goats")
    assert (row["origin"], row["about"], row["writer"]) == ("evidence", "bo", "ada")
