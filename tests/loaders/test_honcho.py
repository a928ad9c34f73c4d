import json
import shlex

import pytest

import memlens
from memlens.reading.collector import Collector
from memlens.reports import labels
from memlens.reports.trail import trail
from memlens.store.inventory import inventory
from tests.support.fixes import plan_for
from tests.support.helpers import (
    DATA,
    SAMPLES,
    claim,
    column,
    flagged,
    json_server,
    source_message,
    texts,
    warnings,
    with_models,
)

# Pulled from Honcho 3.0.12, where Odile and the assistant Nova each observe both.
TWO_OBSERVERS = DATA / "honcho" / "two-observers.zip"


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


def said(*peers, session="s", **fields):
    common = {"session_id": session, "workspace_id": "w", "content": "I keep goats."} | fields
    return [{"id": f"{session}{n}", "peer_id": peer} | common for n, peer in enumerate(peers)]


def peer(name, **fields):
    return {"id": name, "workspace_id": "w", "configuration": {}} | fields


def workspace(turns, *peers, assistant="nova"):
    """The assistant has more conclusions than Ada."""
    own = {"observer_id": assistant, "observed_id": assistant}
    rows = [conclusion(f"n{n}", f"Tells joke {n}.", **own) for n in range(3)]
    files = {"c.json": page(conclusion("c", "Keeps bees."), *rows), "m.json": page(*turns)}
    return files | ({"p.json": page(*peers)} if peers else {})


def person_and_options(snapshot):
    [person] = column(snapshot, "SELECT DISTINCT person FROM views WHERE layout = 'honcho'")
    return person, list(map(json.loads, column(snapshot, "SELECT options FROM choices")))


def test_another_peers_words_are_not_the_persons(load):
    other = conclusion("c9", "Keeps goats.", observed_id="bo", session_id="s")
    files = {
        "c.json": page(conclusion("c", "Keeps bees."), other),
        "m.json": page(*said("bo")),
        "p.json": page(peer("ada", metadata={"role": "user"}), peer("assistant")),
        "m2.json": page(*said("ada", "assistant", session="t", content="Hello.")),
    }
    row = claim(load(files), "Keeps goats")
    assert (row["origin"], row["about"], row["writer"]) == ("evidence", "bo", "ada")


@pytest.mark.parametrize(
    "files",
    [
        workspace(said("nova", "ada"), peer("ada", metadata={"role": "user"})),
        workspace(said("ada", "nova"), peer("nova", metadata={"type": "agent"})),
        workspace(said("ada", "nova"), peer("nova", configuration={"observe_me": False})),
        workspace([*said("nova", metadata={"role": "assistant"}), *said("ada", session="t")]),
        workspace(said("ada", "hermes"), assistant="hermes"),
        workspace(said("nova", "ada"))
        | {"honcho.json": {"peerName": "ada", "hosts": {"hermes": {"workspace": "w"}}}},
    ],
)
def test_structure_settles_who_the_person_is(load, files):
    assert person_and_options(load(files)) == ("ada", [])


@pytest.mark.parametrize(
    ("files", "options"),
    [
        (workspace(said("ada", "nova")), ["ada", "nova", "None of these"]),
        (workspace(said("nova", "ada", "nova")), ["None of these", "nova", "ada"]),
        (workspace([]), ["None of these", "nova", "ada"]),
        (
            workspace([], peer("ada")) | {"honcho.json": {"workspace": "x", "peerName": "nova"}},
            ["None of these", "nova", "ada"],
        ),
    ],
)
def test_a_doubt_is_asked_and_the_busiest_peer_is_not_taken_for_the_person(load, files, options):
    assert person_and_options(load(files)) == ("ada" if options[0] == "ada" else None, [options])


def test_the_persons_answer_gives_each_peer_its_role(load, monkeypatch):
    files = workspace(said("nova", "ada", "nova"))
    [choice] = column(load(files), "SELECT id FROM choices")
    answers = property(lambda _: {choice: "ada"}, lambda *_: None)
    monkeypatch.setattr(Collector, "answers", answers, raising=False)
    snapshot = load(files | {"p.json": page(peer("ada"))})
    speakers = column(snapshot, "SELECT speaker FROM messages ORDER BY position")
    assert speakers == ["assistant", "user", "assistant"]


def test_a_key_in_the_settings_is_not_kept(load):
    settings = {"peerName": "ada", "workspace": "w", "apiKey": "plain-words"}
    snapshot = load(workspace(said("ada", "nova")) | {"honcho.json": settings})
    assert column(snapshot, "SELECT text FROM files WHERE path = 'honcho.json'") == [None]


def test_only_facts_about_the_person_are_misfiled_under_the_assistant(load):
    facts = ["Ada lives in Tromsø.", "ada asked hermes for a poem.", "hermes met ada.", "Adam ran."]
    own = {"observer_id": "hermes", "observed_id": "hermes"}
    rows = [conclusion(f"c{n}", text, **own) for n, text in enumerate(facts)]
    snapshot = load({"c.json": page(*rows), "m.json": page(*said("ada", "hermes"))})
    assert flagged(snapshot, "misfiled") == ["Ada lives in Tromsø."]


def test_each_observer_has_its_own_card_and_its_copies_are_no_repeats():
    snapshot = memlens.load(TWO_OBSERVERS)
    query = """SELECT "view", writer FROM claims WHERE text = 'Name: Odile' ORDER BY 1"""
    cards = [tuple(row.values()) for row in snapshot.rows(query)]
    assert cards == [("observer's card", "nova"), ("peer card", None)]
    assert set(flagged(snapshot, "misfiled")) == {"odile lives in Nantes."}
    assert flagged(snapshot, "duplicate") == []


def steps_of(plan):
    [steps] = plan.steps.values()
    return steps


def test_a_fix_reaches_every_observer_and_each_card():
    plan = plan_for(TWO_OBSERVERS, "odile lives in Nantes.", "odile lives in Brest.")
    calls = [shlex.split(step.call) for step in steps_of(plan) if step.call]
    assert [call[2] for call in calls] == [*["DELETE"] * 4, "POST", "PUT", "PUT"]
    added = json.loads(calls[4][-1])["conclusions"]
    pairs = sorted((row["observer_id"], row["observed_id"]) for row in added)
    assert pairs == [("nova", "odile"), ("odile", "odile")]
    cards = {call[3].partition("/peers/")[2]: json.loads(call[-1]) for call in calls[5:]}
    both = ["IDENTITY: Name: Odile", "ATTRIBUTE: odile lives in Brest."]
    assert cards["odile/card?target=odile"]["peer_card"] == both
    assert cards["nova/card?target=odile"]["peer_card"][:-1] == both


def test_a_conclusion_without_an_id_gets_no_call(folder):
    shown = {"peer_id": "ada", "representation": "## Explicit Observations\n\nAda keeps bees.\n"}
    steps = steps_of(plan_for(folder({"r.json": shown}), "Ada keeps bees."))
    assert ([step.call for step in steps], "lacks its id" in steps[1].text) == ([None, None], True)


def test_pull_finds_a_card_that_has_no_conclusions_behind_it(cli):
    def respond(request):
        route = request["path"].removeprefix("/v3/workspaces/w/")
        if route.startswith("peers/list"):
            return 200, page(peer("ada"), peer("assistant"))
        if route == "peers/assistant/card?target=ada":
            return 200, {"peer_card": ["Keeps bees."]}
        return 200, page() if "/list" in route else {}

    with json_server(respond) as (address, _):
        cli("pull", "honcho", "--workspace", "w", "--base-url", address, "--name", "pulled")
    row = claim(memlens.load("pulled"), "Keeps bees")
    assert (row["writer"], row["about"]) == ("assistant", None)


def test_while_the_person_is_unknown_the_last_word_makes_no_assistant(load):
    watched = conclusion("c", "Keeps goats.", observer_id="nova")
    snapshot = load({"c.json": page(watched), "m.json": page(*said("nova", "ada"))})
    assert person_and_options(snapshot)[0] is None
    assert column(snapshot, "SELECT speaker FROM messages ORDER BY position") == [
        "assistant",
        "tool",
    ]
