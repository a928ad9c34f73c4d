import json

import pytest

import memlens
from memlens.context import context_builder
from memlens.errors import MemlensError
from memlens.eval import build_scenario
from memlens.fixing.plan import plan_fix
from memlens.fixing.tidying.entries import Entries
from memlens.reading.collector import Collector
from tests.support.helpers import SAMPLES, claim, column, flagged, texts, warnings, with_models

SAMPLE = SAMPLES / "mcp-memory"


def entity(name, *observations, kind="person"):
    fields = {"type": "entity", "name": name, "entityType": kind, "observations": observations}
    return json.dumps(fields)


def relation(start, verb, end):
    return json.dumps({"type": "relation", "from": start, "to": end, "relationType": verb})


GLUED = (
    f"{entity('Odile', 'Lives in Nantes', 'Keeps bees', 'Lives in Ghent')}\n"
    f"{relation('Odile', 'works_with', 'Petra')}{entity('Petra', 'Is a bookbinder')}"
)


def calls(snapshot, old, new):
    """The tools and arguments that a fix prints for an approved edit."""
    edit = {"at": claim(snapshot, old.strip())["id"], "was": old, "text": new}
    scenario = {"id": "test", "claim": old, "apply": "forget", "edits": [edit]}
    plan = plan_fix(build_scenario(scenario), snapshot)
    assert not plan.edits
    said = [step.say for steps in plan.steps.values() for step in steps if step.say]
    return [(words.split()[4], json.loads(words[words.index("{") :])) for words in said]


def test_each_statement_is_tied_to_its_entity():
    snapshot = memlens.load(SAMPLE)
    assert claim(snapshot, "Is a bookbinder")["about"] == "Petra"
    assert claim(snapshot, "prints labels for Honey stall")["about"] == "Petra"
    assert flagged(snapshot, "broken-reference") == ["works at Mill Lane Depot"]
    assert not warnings(snapshot)


@with_models
def test_a_glued_line_is_reported_and_read_and_the_two_homes_conflict(load):
    snapshot = load({"memory.jsonl": GLUED})
    assert texts(snapshot)[3:] == ["works with Petra", "Is a bookbinder"]
    assert column(snapshot, "SELECT line FROM warnings") == [2]
    assert flagged(snapshot, "withheld")
    assert flagged(snapshot, "conflict") == ["Lives in Nantes", "Lives in Ghent"]


def test_a_record_after_a_broken_one_is_still_read(load):
    snapshot = load({"memory.jsonl": entity("Odile", "Keeps bees")[:-9] + entity("Petra", "Sews")})
    assert texts(snapshot) == ["Sews"]
    assert "not valid JSON" in warnings(snapshot)


@pytest.mark.parametrize(("start", "text"), [("\ufeff", "Keeps bees"), ("", "Keeps\tbees")])
def test_a_byte_order_mark_or_a_raw_tab_stops_the_server(load, start, text):
    snapshot = load({"memory.jsonl": start + entity("Odile", "TEXT").replace("TEXT", text)})
    assert flagged(snapshot, "withheld") == [text]


def test_a_repeated_entity_is_searched_apart_and_gets_no_call_that_would_miss(load):
    snapshot = load({"memory.jsonl": f"{entity('Bo', 'Rows')}\n{entity('Bo', 'Sews')}"})
    [part] = context_builder(snapshot).build("sews").parts
    assert [memory.text for memory in part.memories] == ["Sews"]
    assert [len(calls(snapshot, text, None)) for text in ("Rows", "Sews")] == [1, 0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("memory.json", f"{entity('Odile', 'Keeps bees')}\r\n\r\n{entity('Petra')}"),
        ("work.jsonl", json.dumps(json.loads(entity("Odile", "Keeps bees")), sort_keys=True)),
        ("reply.json", json.dumps({"entities": [json.loads(entity("O", "Keeps bees"))]}, indent=2)),
    ],
)
def test_other_names_and_a_saved_reply_are_read(load, name, text):
    snapshot = load({name: text})
    assert (snapshot.layouts, texts(snapshot)) == (["mcp-memory"], ["Keeps bees"])
    assert not warnings(snapshot)


def test_a_log_that_only_holds_a_record_is_not_a_graph(load):
    log = json.dumps({"event": "call", "input": json.loads(entity("Odile", "Keeps bees"))})
    try:
        layouts = load({"log.jsonl": log}).layouts
    except MemlensError:
        layouts = []
    assert "mcp-memory" not in layouts


def test_odd_records_are_reported(load):
    lines = [entity("Odile", "Keeps bees", 7), relation("Odile", "knows", None), '{"type":"note"}']
    snapshot = load({"memory.jsonl": "\n".join(lines)})
    assert texts(snapshot) == ["Keeps bees"]
    assert sorted(column(snapshot, "SELECT line FROM warnings")) == [1, 2, 3]


def test_the_person_is_the_default_user_or_whom_they_chose(load, monkeypatch):
    snapshot = load({"memory.jsonl": f"{entity('default_user', 'Sews')}\n{entity('Bo', 'Rows')}"})
    assert column(snapshot, "SELECT about FROM claims ORDER BY position") == [None, "Bo"]
    monkeypatch.setattr(Collector, "choose", lambda *arguments: arguments[-1][1])
    chosen = memlens.load(SAMPLE)
    assert [claim(chosen, text)["about"] for text in ("Keeps", "Is a book")] == [None, "Petra"]


@pytest.mark.parametrize(
    ("question", "returned"),
    [
        # What the real server returned for the first two.
        ("BOOKBIND", {"Is a bookbinder", "Lives in Leipzig", "prints labels for Honey stall"}),
        ("delivery van", {"Drives the delivery van", "works at Mill Lane Depot"}),
        ("Who drives?", {"Drives the delivery van", "works at Mill Lane Depot"}),
        ("Depot", set()),
    ],
)
def test_a_search_returns_whole_entities_with_their_relations(question, returned):
    parts = context_builder(memlens.load(SAMPLE)).build(question).parts
    assert {memory.text for part in parts for memory in part.memories} == returned


def test_a_fix_adds_and_then_deletes_the_exact_text(load):
    old = 'Says "hi" at  the $HOME stall '
    snapshot = load({"memory.jsonl": entity("default_user", old, "Keeps bees")})
    name = {"entityName": "default_user"}
    assert calls(snapshot, old, "Waves") == [
        ("add_observations", {"observations": [name | {"contents": ["Waves"]}]}),
        ("delete_observations", {"deletions": [name | {"observations": [old]}]}),
    ]


def test_a_relation_is_replaced_by_a_relation():
    ends = {"from": "Tobias", "relationType": "works_at"}
    assert calls(memlens.load(SAMPLE), "works at Mill Lane Depot", "works at Honey stall") == [
        ("create_relations", {"relations": [ends | {"to": "Honey stall"}]}),
        ("delete_relations", {"relations": [ends | {"to": "Mill Lane Depot"}]}),
    ]


def test_a_fix_never_offers_a_whole_line():
    scenario = {"id": "test", "claim": "Odile lives in Nantes", "apply": "forget"}
    plan = plan_fix(build_scenario(scenario), memlens.load(SAMPLE))
    offered = [copy.memory.text for copy in plan.copies] + [p.was for p in plan.proposed]
    assert offered == ["Lives in Nantes"]


def test_tidying_one_observation_leaves_the_entitys_others(load):
    entries = Entries(load({"memory.jsonl": entity("Odile", "Keeps bees", "Rows on Sundays")}))
    assert [len(entries.of(memory).memories) for memory in entries.texts.held.memories] == [1, 1]
