import json
import shutil
from datetime import datetime

import pytest

import memlens
from memlens.errors import MemlensError
from memlens.reading import streams
from tests.support.helpers import SAMPLES, claim, column, flagged, texts, warnings

FOLDER = "Takeout/My Activity/Gemini Apps/"
STAMP = "Jan 5, 2026, 3:04:05\u202fPM PST"


def record(title, *answers, minute=0, chat="0a1b2c", product="Gemini Apps", **fields):
    return {
        "header": product,
        "title": title,
        "time": f"2026-05-01T09:{minute:02}:00.250Z",
        "products": [product],
        "details": [{"url": f"https://gemini.google.com/app/{chat}"}] if chat else [],
        "safeHtmlItem": [{"html": answer} for answer in answers],
    } | fields


def card(title, answer="<p>Noted.</p>", stamp=STAMP, product="Gemini Apps", header=None):
    link = "https://gemini.google.com/app/0a1b2c"
    return (
        '<div class="outer-cell mdl-cell"><div class="mdl-grid">'
        f'<div class="header-cell"><p>{header or product}<br></p></div>'
        f'<div class="content-cell">{title}<br>{stamp}<br>{answer}<br></div>'
        '<div class="content-cell"></div><div class="content-cell mdl-typography--caption">'
        f'<b>Products:</b><br>&emsp;{product}<br><b>Details:</b><br><a href="{link}">{link}</a>'
        "<br><b>Why is this here?</b><br>Gemini Apps Activity was on.</div></div></div>"
    )


def page(*cards):
    style = ".mdl-cell{margin:8px}" * 7000
    return f"<html><head><style>{style}</style></head><body>{''.join(cards)}</body></html>"


def said(snapshot):
    rows = snapshot.rows("SELECT speaker, text FROM messages ORDER BY position")
    return [(row["speaker"], row["text"]) for row in rows]


def test_the_samples_pasted_memories_are_traced_to_its_chats():
    snapshot = memlens.load(SAMPLES / "gemini")
    assert warnings(snapshot) == ""
    assert claim(snapshot, "Is allergic to shellfish")["origin"] == "user"
    assert flagged(snapshot, "assistant-only") == ["Headaches are caused by low iron."]
    assert texts(snapshot, "text LIKE '%Plover%'") == []


def test_prompt_and_answer_load_under_a_german_folder(load):
    german = record(
        "Eingegebener Prompt: Ich halte Ziegen",
        "<p>Schön &amp; gut.</p><ul>\n<li>Heu</li>\n<li>Salz</li>\n</ul><script>x()</script>",
        "<p>Zweiter Versuch.</p>",
        "<p>Zweiter Versuch.</p>",
        product="Gemini-Apps",
    )
    snapshot = load({"Takeout/Meine Aktivitäten/Gemini-Apps/MeineAktivitäten.json": [german]})
    assert said(snapshot) == [
        ("user", "Ich halte Ziegen"),
        ("assistant", "Schön & gut.\n\n- Heu\n- Salz\n\nZweiter Versuch."),
    ]
    assert set(column(snapshot, "SELECT session FROM messages")) == {"0a1b2c"}


@pytest.mark.parametrize(
    "title",
    ["Prompted\xa0goats", "Said goats", "Has dicho: goats", "送信したメッセージ: goats"],
)
def test_a_prompt_without_an_answer_is_still_the_persons(load, title):
    assert said(load({"a.json": [record(title)]})) == [("user", "goats")]


def test_an_unlisted_verb_is_learned_from_the_file(load):
    records = [
        record("Ohjattu: kolme", minute=2),
        record("Ohjattu: kaksi", "<p>b</p>", minute=1),
        record("Ohjattu: yksi", "<p>a</p>"),
    ]
    snapshot = load({"a.json": records})
    assert [text for who, text in said(snapshot) if who == "user"] == ["yksi", "kaksi", "kolme"]


def test_a_verb_that_cannot_be_learned_is_kept_with_a_warning(load):
    snapshot = load({"a.json": [record("Antoi palautetta", minute=1), record("Kysyi vuohi", "a")]})
    assert said(snapshot) == [
        ("user", "Kysyi vuohi"),
        ("assistant", "a"),
        ("system", "Antoi palautetta"),
    ]
    assert "in this language are not known" in warnings(snapshot)


def test_canvas_and_feedback_are_not_speech(load):
    records = [
        record("Gave feedback: Good", minute=2),
        record("Created Gemini Canvas titled Goats", "<p>A plan.</p>", minute=1),
        record("Prompted Plan it"),
    ]
    assert [who for who, _ in said(load({"a.json": records}))] == ["user", "system", "assistant"]


def test_exchanges_without_a_chat_id_are_not_joined(load):
    records = [record("Prompted b", minute=1, chat=None), record("Prompted a", chat=None)]
    assert column(load({"a.json": records}), "SELECT count(DISTINCT session) FROM messages") == [2]


def test_other_products_are_not_taken(load):
    others = {
        "Takeout/My Activity/Search/MyActivity.json": [record("Said Gemini", product="Search")],
        "Takeout/My Activity/Android/MyActivity.json": [
            record("Said x", product="Android", header="Gemini")
        ],
        "Takeout/My Activity/Chrome/MyActivity.html": page(
            card("Said y", product="Chrome", header="Google Gemini")
        ),
    }
    with pytest.raises(MemlensError, match="No memories or conversations"):
        load(others)
    mixed = [record("Said z", product="Assistant"), record("Prompted mine")]
    assert said(load(others | {FOLDER + "MyActivity.json": mixed})) == [("user", "mine")]


@pytest.mark.parametrize("zipped", [False, True])
def test_only_the_persons_own_list_is_read_as_memory(folder, tmp_path, zipped):
    export = folder(
        {
            FOLDER + "MyActivity.json": [record("Prompted a", attachedFiles=["memories.md"])],
            FOLDER + "memories.md": "An attachment.",
            FOLDER + "draft.txt": "Another attachment.",
            FOLDER + "memories.txt": "Keeps goats.",
            "Takeout/Drive/diary.md": "A file of Drive.",
            "Takeout/Google Pay/cards.txt": "A card.",
        }
    )
    snapshot = memlens.load(
        shutil.make_archive(tmp_path / "t", "zip", export) if zipped else export
    )
    assert texts(snapshot) == ["Keeps goats."]
    [reason] = column(snapshot, "SELECT reason FROM files WHERE path LIKE '%cards.txt'")
    assert "account or billing" in reason


def test_notes_beside_a_bare_activity_file_are_read(load):
    files = {
        "MyActivity.json": [record("Prompted a")],
        "about me.md": "Keeps goats.",
        "draft-0123456789abcdef.md": "An attachment.",
    }
    assert texts(load(files)) == ["Keeps goats."]


@pytest.mark.parametrize("chunk", [997, streams.CHUNK_BYTES])
def test_html_gives_prompt_date_answer_and_attachments(load, monkeypatch, chunk):
    monkeypatch.setattr(streams, "CHUNK_BYTES", chunk)
    prompt = (
        "Prompted&nbsp;My log says<br>Feb 2, 2020, 1:00:00 AM UTC<br>Attached 1 file.<br>"
        '-  <a href="my%20log.txt">log.txt</a>'
    )
    html = page(card(prompt, "<p>One<br>two</p><div><p>Open"), card("Prompted First", ""))
    snapshot = load({"MyActivity.html": html, "my log.txt": "An attachment."})
    assert said(snapshot) == [
        ("user", "First"),
        ("user", "My log says\nFeb 2, 2020, 1:00:00 AM UTC"),
        ("assistant", "One\ntwo\n\nOpen"),
    ]
    assert column(snapshot, "SELECT DISTINCT time FROM messages") == [
        datetime(2026, 1, 5, 23, 4, 5)
    ]
    assert column(snapshot, "SELECT DISTINCT session FROM messages") == ["0a1b2c"]
    assert (texts(snapshot), warnings(snapshot)) == ([], "")


@pytest.mark.parametrize(
    "stamp",
    [
        "Jan 5, 2026, 6:04:05 AM PST",
        "5 Jan 2026, 14:04:05 GMT",
        "05.01.2026, 15:04:05 MEZ",
        "5 janv. 2026, 15:04:05 UTC+1",
        "5 ene 2026, 11:04:05 a. m. GMT-03:00",
        "5 de jan. de 2026, 11:04:05 BRT",
        "5 янв. 2026 г., 17:04:05 MSK",
        "2026/01/05 23:04:05 JST",
        "2026年1月5日 下午10:04:05 GMT+8",
        "2026. 1. 5. 오후 11:04:05 KST",
        "5. jan. 2026, 15.04.05 CET",
        "Jan 5, 2026, 7:34:05 PM GMT+5:30",
        "Jan 6, 2026, 12:04:05 AM AEST",
    ],
)
def test_local_dates(load, stamp):
    snapshot = load({"a.html": page(card("Prompted a", "", stamp))})
    assert column(snapshot, "SELECT time FROM messages") == [datetime(2026, 1, 5, 14, 4, 5)]


@pytest.mark.parametrize(
    "stamp",
    [
        "05/01/2026, 15:04:05 CET",
        "Jan 5, 2026, 3:04:05 PM IST",
        "Jan 5, 2026, 3:04:05 PM",
        "Feb 30, 2026, 3:04:05 PM UTC",
        "5. marrask. 2026 15.04.05 EET",
        "15:04:05 GMT+7 5 thg 1, 2026",
        "2569/01/05 15:04:05 GMT+7",
    ],
)
def test_unclear_dates_are_not_guessed(load, stamp):
    snapshot = load({"a.html": page(card("Prompted a", "", stamp))})
    assert snapshot.rows("SELECT text, time FROM messages") == [{"text": "a", "time": None}]
    assert f"The date “{stamp}”" in warnings(snapshot)


def test_an_ambiguous_date_is_reported_unless_another_settles_it(load):
    unclear = card("Prompted a", "", "05/01/2026, 15:04:05 UTC")
    alone = load({"a.html": page(unclear)})
    assert column(alone, "SELECT time FROM messages") == [None]
    assert "“05/01/2026, 15:04:05 UTC” could have its day or its month first" in warnings(alone)
    settled = load({"a.html": page(card("Prompted b", "", "25/01/2026, 15:04:05 UTC"), unclear)})
    assert column(settled, "SELECT day(time) FROM messages ORDER BY position") == [5, 25]


def test_both_formats_of_one_history_give_one_copy(load):
    html = page(card("Prompted&nbsp;a", stamp="May 1, 2026, 11:00:00 AM CEST"))
    snapshot = load({"a.html": html, "b.json": [record("Prompted a", "<p>Noted.</p>")]})
    assert column(snapshot, "SELECT path FROM messages") == ["b.json", "b.json"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps([record("Prompted kept"), record("Prompted lost")])[:-60]),
        ("a.html", page(card("Prompted kept", "")).removesuffix("</body></html>") + card("")[:70]),
    ],
    ids=["json", "html"],
)
def test_a_file_that_breaks_off_keeps_what_came_before(load, name, content):
    snapshot = load({name: content})
    assert said(snapshot) == [("user", "kept")]
    assert column(snapshot, "SELECT outcome FROM files") == ["damaged"]
    assert "breaks off" in warnings(snapshot)


def test_odd_records_lose_nothing_else(load):
    odd = record("Prompted b", time=[], details=7, safeHtmlItem=[None, {"html": "\ud800<b>\0"}])
    snapshot = load({"a.json": [odd, None, {"title": 3}, record("Prompted a", "<div>" * 5000)]})
    assert [text for who, text in said(snapshot) if who == "user"] == ["a", "b"]
    assert "Left out 2 records" in warnings(snapshot)


def test_gems_are_instructions_in_any_language_and_their_links_are_dropped(load):
    html = (
        "<div><b>Nombre:</b>Chef<br><b>Instrucciones:</b>Cook with what I have.<br>"
        '<b>Never</b> use nuts.<br><b>Archivos:</b><br><a href="https://example.com/key">a.pdf</a>'
        "<br><br><b>Nombre:</b>Tutor<br><b>Instrucciones:</b>Quiz me first.<br></div>"
    )
    snapshot = load({"Takeout/Gemini/gemini_gems_data.html": html})
    rows = snapshot.rows("SELECT context, text FROM claims ORDER BY position")
    assert [tuple(row.values()) for row in rows] == [
        ("Gem: Chef", "Cook with what I have."),
        ("Gem: Chef", "Never use nuts."),
        ("Gem: Tutor", "Quiz me first."),
    ]
    assert column(snapshot, "SELECT role FROM views") == ["instructions"]
    assert column(snapshot, "SELECT text FROM files") == [None]
    assert "export My Activity" in warnings(snapshot)


def test_the_wrong_takeout_item_says_which_to_choose(load):
    empty = {"Takeout/Gemini/gemini_gems_data.html": "<div></div>"}
    with pytest.raises(MemlensError, match="export My Activity with Gemini Apps"):
        load(empty)
    assert warnings(load(empty | {FOLDER + "MyActivity.json": [record("Prompted a")]})) == ""


def test_a_workspace_conversation_is_a_chat_and_not_a_note(load):
    turns = [
        {"user_turn": {"prompt": "Hi", "turn_last_modified": "2026-05-01T09:00:00+02:00"}},
        "odd",
        {"system_turn": {"text": [{"preamble": "Sure.", "data": ""}, {"data": "Hello."}]}},
    ]
    snapshot = load({"Conversation History/conversation_1.txt": {"conversation_turns": turns}})
    assert said(snapshot) == [("user", "Hi"), ("assistant", "Sure.\n\nHello.")]
    assert column(snapshot, "SELECT min(time) FROM messages") == [datetime(2026, 5, 1, 7)]
    assert texts(snapshot) == []
    assert "Left out 1 turn" in warnings(snapshot)
