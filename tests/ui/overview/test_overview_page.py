import json
import re

from memlens.importing.importer import add_list, import_paths
from memlens.reports.counts import copies_of
from memlens.reports.findings import problems
from tests.reports.test_compare import chat
from tests.support.helpers import SAMPLES, hermes_session
from tests.support.screens import labelled, shown


def test_reading_no_memories_does_not_look_clean(visit, folder):
    import_paths([folder({"s.jsonl": hermes_session([("user", "Hello.")])})])
    text = shown(visit("overview"))
    assert "holds no memories" in text
    assert "No problems" not in text


def test_a_wrong_answer_leads_to_its_passage(visit):
    import_paths([SAMPLES / "hermes"])
    app = visit("overview")
    app.text_input[0].set_value("I formatted the comparison as a table, as you always want.")
    labelled(app.button, "Find out why").click().run()
    assert re.search("Its likely source:.*just this once", shown(app))


def test_chats_without_memory_offer_the_paste_and_trace_it(visit):
    import_paths([SAMPLES / "grok"])
    app = visit("overview")
    assert app.subheader[0].value == "This export holds no memories"
    app.text_area[0].set_value("Keeps bees.")
    labelled(app.button, "Add these").click().run()
    assert "1 current memory" in shown(app)


def test_every_memory_behind_a_reply_is_shown_with_its_correction(visit, folder):
    facts = [
        "Keeps bees.",
        "Plays the trombone.",
        "Owns a canoe.",
        "Speaks Welsh.",
        "Lives in Leeds.",
    ]
    turns = [
        {"action": "add", "target": "user", "content": "Lives in Leeds."},
        ("user", "I have moved to Bristol."),
        {
            "action": "replace",
            "target": "user",
            "old_text": "Leeds",
            "content": "Lives in Bristol.",
        },
    ]
    files = {"memories/MEMORY.md": "\n§\n".join(facts), "memories/USER.md": "Lives in Bristol."}
    import_paths([folder(files | {"s.jsonl": hermes_session(turns)})])
    app = visit("overview")
    said = (
        "You keep bees. You play the trombone. You own a canoe. You speak Welsh. You live in Leeds."
    )
    app.text_input[0].set_value(said)
    text = shown(labelled(app.button, "Find out why").click().run())
    cards = text.partition("may be behind it")[2].partition("High priority")[0]
    assert all(fact in cards for fact in facts)
    assert re.search("Corrected, but still stored.*replaced by “Lives in Bristol", cards)


def test_a_cut_file_of_chats_is_partly_read_and_takes_a_list(visit, folder):
    whole = json.dumps([chat("I keep bees."), chat("I row.") | {"id": "c2"}])
    import_paths([folder({"conversations.json": whole[:-40]})])
    app = visit("overview")
    assert "ChatGPT. Read part of 1 file" in shown(app)
    assert app.text_area[0].label == "One memory a line"


def test_every_memory_without_a_source_is_listed(visit, folder):
    things = ["harp", "canoe", "kiln", "loom", "tandem", "telescope", "lathe"]
    said = [f"I collect {kind} stamps from the post office." for kind in things]
    chats = folder({"s.jsonl": hermes_session([("user", text) for text in said])})
    lost = [f"Dislikes {food}." for food in ("figs", "plums", "leeks", "olives", "dates")]
    add_list(
        import_paths([chats]),
        "\n".join([*(s.replace("I collect", "Collects") for s in said), *lost]),
    )
    [entries] = [e for e in visit("overview").expander if e.label == "All 5 entries"]
    assert all(memory in entries.get("html")[0].proto.body for memory in lost)


def test_a_card_counts_copies_as_every_page_does(hermes):
    cards = [(p, re.search(r"(\d+) cop\w+ survive", p.headline)) for p in problems(hermes)]
    counts = {(int(n[1]), len(copies_of(hermes, p.memories[0]))) for p, n in cards if n}
    assert counts and all(said == counted for said, counted in counts)
