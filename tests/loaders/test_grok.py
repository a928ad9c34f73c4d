import json
from datetime import datetime

import pytest

import memlens
from memlens.errors import MemlensError
from memlens.loaders import layouts
from memlens.reading import streams
from tests.support.helpers import ROOT, SAMPLES, claim, column, texts, warnings

FOLDER = "ttl/30d/export_data/u1/"
FILE = FOLDER + "prod-grok-backend.json"
PUBLIC = ROOT.parent / "shared" / "public" / "grok"


def response(name, parent=None, sender="human", second=0, **fields):
    time = {"$date": {"$numberLong": str(1_777_626_000_000 + second * 1000)}}
    row = {"_id": name, "message": name, "sender": sender, "create_time": time}
    return {"response": row | {"parent_response_id": parent} | fields}


def chat(*responses, **fields):
    return {"conversation": {"id": "c1"} | fields, "responses": list(responses)}


def download(*chats, **fields):
    return {FILE: {"conversations": list(chats)} | fields}


def said(snapshot, where="true"):
    return column(snapshot, f"SELECT text FROM messages WHERE {where} ORDER BY position")


def test_the_sample_has_chats_and_no_memory():
    snapshot = memlens.load(SAMPLES / "grok")
    assert (len(said(snapshot)), len(said(snapshot, "undone"))) == (10, 2)
    assert (texts(snapshot), warnings(snapshot)) == ([], "")
    assert "leaves out what Grok remembers" in layouts()["grok"].how_to_list


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="needs the public Grok export")
def test_a_public_export_of_2025_loads():
    snapshot = memlens.load(PUBLIC)
    speakers = column(snapshot, "SELECT speaker FROM messages ORDER BY position")
    assert speakers == ["user", "assistant"] * 5
    assert said(snapshot, "time IS NULL OR native_id IS NULL OR undone") == []


def test_the_older_shape_is_found_under_any_name(load):
    row = {"response_id": "r1", "message": "Hi", "sender": "human"}
    entry = {"conversation": {"conversation_id": "c9"}, "responses": [{"response": row}]}
    [message] = load({"chats.json": {"conversations": [entry]}}).rows("FROM messages")
    assert (message["session"], message["native_id"], message["time"]) == ("c9", "r1", None)


@pytest.mark.parametrize(
    "time",
    [
        {"$date": {"$numberLong": "1777626000000"}},
        {"$date": "1777626000000"},
        {"$date": 1777626000000},
        {"$date": "2026-05-01T09:00:00Z"},
        "2026-05-01T11:00:00+02:00",
    ],
)
def test_times(load, time):
    snapshot = load(download(chat(response("a", create_time=time))))
    assert column(snapshot, "SELECT time FROM messages") == [datetime(2026, 5, 1, 9)]


def test_only_a_human_sender_is_the_person(load):
    senders = ["human", "ASSISTANT", "grok-4", None]
    rows = [response(f"m{n}", sender=sender, model="grok-4") for n, sender in enumerate(senders)]
    speakers = column(load(download(chat(*rows))), "SELECT speaker FROM messages ORDER BY position")
    assert speakers == ["user", "assistant", "assistant", "system"]


@pytest.mark.parametrize(
    ("leaf", "kept", "undone"),
    [
        (None, ["ask", "again"], ["first", "follow-up"]),
        ("follow-up", ["ask", "first", "follow-up"], ["again"]),
        ("gone", ["ask", "again"], ["first", "follow-up"]),
    ],
)
def test_branches_follow_links_and_the_named_leaf(load, leaf, kept, undone):
    rows = [
        response("again", "ask", "assistant", 9),
        response("first", "ask", "assistant", 0),
        response("follow-up", "first", second=5),
        response("ask", "never exported", second=1),
    ]
    snapshot = load(download(chat(*rows, leaf_response_id=leaf)))
    assert (said(snapshot, "NOT undone"), said(snapshot, "undone")) == (kept, undone)


def test_an_empty_message_does_not_break_the_thread(load):
    rows = [response("c", "b"), response("b", "a", message=""), response("a")]
    assert said(load(download(chat(*rows))), "NOT undone") == ["a", "c"]


def test_links_in_a_circle_and_a_very_long_chat(load):
    circle = chat(response("a", "b"), response("b", "a"), id="circle")
    long = chat(*(response(f"m{n}", f"m{n - 1}") for n in range(3000)))
    assert len(said(load(download(circle, long)), "NOT undone")) == 3002


def test_render_tags_are_removed_from_answers_only(load):
    tag = '<grok:render type="cite">\n<argument name="citation_id">3</argument>\n</grok:render>'
    rows = [
        response("a", message=f"What is {tag}"),
        response("b", sender="assistant", message=f'Hay.{tag} Salt.<grok:render a="1"/> Tea.{tag}'),
        response("c", sender="assistant", message=f"Cut.{tag[:-14]}"),
    ]
    assert said(load(download(chat(*rows)))) == [f"What is {tag}", "Hay. Salt. Tea.", "Cut."]


def test_project_personalities_are_instructions(load, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK_BYTES", 7)
    projects = [{"name": "Farm", "custom_personality": "Use metric units.\nBe brief."}, {}, 4]
    snapshot = load(download(chat(response("a")), projects=projects))
    assert texts(snapshot) == ["Use metric units.", "Be brief."]
    row = claim(snapshot, "Be brief")
    assert (row["context"], row["line"], row["reach"]) == ("Project: Farm", None, "retrievable")


def test_account_files_and_attachments_are_skipped_and_a_list_is_traced(load):
    others = {
        FOLDER + "prod-mc-auth-mgmt-api.json": {"user": {}},
        FOLDER + "prod-mc-billing.json": {},
        FOLDER + "prod-mc-asset-server/a1/notes.md": "An attachment.",
        FOLDER + "memories.txt": "Keeps two goats in Devon.",
    }
    snapshot = load(download(chat(response("a", message="I keep two goats in Devon."))) | others)
    assert texts(snapshot, "origin = 'user'") == texts(snapshot) == ["Keeps two goats in Devon."]
    assert column(snapshot, "SELECT count(*) FROM files WHERE reason LIKE '%billing%'") == [2]


def test_two_downloads_give_each_message_once(load):
    older = {"old/prod-grok-backend.json": {"conversations": [chat(response("a"))]}}
    assert said(load(older | download(chat(response("a"), response("b", "a"))))) == ["a", "b"]


def test_odd_records_lose_nothing_else(load):
    rows = [None, response("x", message=[1]), response("kept", create_time={"$date": {}})]
    snapshot = load(download(7, {"responses": 3}, {"conversation": None}, chat(*rows)))
    assert said(snapshot) == ["kept"]
    assert "Left out 2 conversations" in warnings(snapshot)
    assert "Left out 2 messages" in warnings(snapshot)


def test_a_file_that_breaks_off_keeps_what_came_before(load):
    text = json.dumps({"conversations": [chat(response("kept")), chat(response("lost"))]})
    snapshot = load({FILE: text[:-40]})
    assert said(snapshot) == ["kept"]
    assert "breaks off" in warnings(snapshot)


def test_an_empty_download_says_so(load):
    with pytest.raises(MemlensError, match="holds no chats and no projects"):
        load(download(projects=[]))
