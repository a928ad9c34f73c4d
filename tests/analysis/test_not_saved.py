import json
from dataclasses import replace

import duckdb
import pytest

import memlens
from memlens.importing.importer import import_paths
from memlens.reports.findings import problems
from memlens.reports.history.losses import losses
from memlens.reports.overview import reading
from memlens.store.inventory import inventory
from tests.support.helpers import column, flagged, hermes_session, with_models
from tests.support.screens import choose_tab, shown

FULL = {"success": False, "error": "Memory is full."}
BEES = "Keeps bees in the orchard."
LATER = 1_776_000_000


def add(text, **more):
    return {"action": "add", "content": text, **more}


def swap(old, new, **more):
    return {"action": "replace", "old_text": old, "content": new, **more}


def export(turns, *memory, later=()):
    log = hermes_session(turns) + (hermes_session(later, "s2", LATER) if later else "")
    return {"s.jsonl": log, "memories/MEMORY.md": "\n§\n".join(memory)}


def cards(snapshot, rule="not-saved"):
    return [problem for problem in problems(snapshot) if problem.rule == rule]


@with_models
def test_a_refused_write_is_one_finding_and_no_memory(load):
    turns = [("user", "Remember that I keep bees."), *[add(BEES, result=FULL)] * 3]
    snapshot = load(export(turns, "Reads Welsh."))
    [card] = cards(snapshot)
    assert (card.severity, [memory.text for memory in card.memories]) == ("high", [BEES])
    assert "Memory is full." in card.detail and "3 times" in card.detail
    assert [loss.kind for loss in losses(snapshot)] == ["unsaved", "rejected"]
    assert [memory.text for memory in inventory(snapshot).memories] == ["Reads Welsh."]
    assert "earlier" not in reading(snapshot).sentence()


@pytest.mark.parametrize("page", ["overview", "provenance", "review", "history"])
def test_the_pages_show_what_was_never_saved(folder, visit, page):
    turns = [("user", "I keep bees."), add(BEES, result=FULL)]
    snapshot = import_paths([folder(export(turns, "Reads Welsh."))])
    [card] = cards(snapshot)
    app = visit(page, export=snapshot.name, memory=card.memories[0].id)
    if page == "history":
        choose_tab(app, "What was lost")
        app.run()
    links = [link.proto.label for link in app.get("page_link")]
    assert "Keeps bees in the orchard" in " ".join([shown(app), *links])


def test_a_refusal_is_reported_when_memory_is_empty(load):
    assert flagged(load(export([("user", "Hi."), add(BEES, result=FULL)])), "not-saved") == [BEES]


@pytest.mark.parametrize(
    ("after", "memory"),
    [
        ([add(BEES)], BEES),
        ([add("Orchard: bees.")], "Orchard: bees."),
        ([("user", "Forget about the bees.")], "Reads Welsh."),
    ],
)
def test_a_refusal_that_was_made_good_or_withdrawn_is_no_finding(load, after, memory):
    turns = [("user", "I keep bees."), add(BEES, result=FULL), *after]
    assert cards(load(export(turns, memory))) == []


@pytest.mark.parametrize(
    "result", [{"success": False, "error": "Memory write denied by user. Not saved."}, {}]
)
def test_a_write_that_was_turned_down_or_has_no_result_is_only_listed(load, result):
    snapshot = load(export([("user", "Hello."), add(BEES, result=result)], "Reads Welsh."))
    assert (cards(snapshot), len(losses(snapshot))) == ([], 1)


@with_models
@pytest.mark.parametrize(("result", "kind"), [(FULL, "refused"), ({"success": True}, "undone")])
def test_a_correction_that_did_not_take_can_be_tested(load, cli, result, kind):
    old, new = "The van is parked in bay 4.", "The van is parked in bay 9."
    later = [("user", "The van has a new bay."), swap("bay 4", new, result=result)]
    snapshot = load(export([("user", old), add(old)], old, later=later))
    [card] = cards(snapshot, "stale-copy")
    assert (card.severity, cards(snapshot)) == ("high", [])
    assert snapshot.rows("SELECT kind, old_text, new_text FROM corrections") == [
        {"kind": kind, "old_text": old, "new_text": new}
    ]
    assert cli("eval", "--export", *snapshot.manifest.sources, "--answerer", "none").exit_code == 1


@with_models
def test_a_refused_addition_to_an_entry_corrects_nothing(load):
    turns = [("user", "Hi."), swap("Welsh", "Reads Welsh. Allergic to hazelnuts.", result=FULL)]
    snapshot = load(export(turns, "Reads Welsh."))
    assert cards(snapshot, "stale-copy") == []
    assert len(cards(snapshot)) == 1


def test_a_refused_correction_that_a_later_one_overtook(load):
    turns = [("user", "Hi."), swap("bay", "The van is in bay 9.", result=FULL)]
    later = [("user", "It is bay 2 now."), add("The van is in bay 2.")]
    snapshot = load(export(turns, "The van is in bay 2.", later=later))
    assert cards(snapshot) == cards(snapshot, "stale-copy") == []


def test_a_refused_removal_names_the_entry_that_stays(load):
    turns = [("user", "Drop that."), {"action": "remove", "old_text": "bees", "result": FULL}]
    assert flagged(load(export(turns, BEES)), "not-saved") == [BEES]


@with_models
def test_the_queue_is_one_card_and_its_correction_another(load):
    batch = {"operations": [swap("Leeds", "Has moved house to Cork."), add(BEES)]}
    files = export([("user", "Hi."), add(BEES, result={"staged": True})], "Lives in Leeds.")
    files["pending/memory/a.json"] = {"created_at": LATER, "payload": batch}
    files["pending/memory/b.json"] = {"created_at": LATER, "payload": add("Lives in Leeds.")}
    snapshot = load(files)
    assert [card.headline for card in cards(snapshot)] == ["2 writes await approval"]
    assert column(snapshot, "SELECT kind FROM corrections") == ["pending"]
    assert len(inventory(snapshot).current) == 1


@with_models
def test_entries_that_left_unasked(load):
    facts = [BEES, "Plays the oboe.", "Is allergic to hazelnuts.", "Drives a van."]
    turns = [("user", "About me."), *map(add, facts), ("user", "I sold the van.")]
    turns += [{"action": "remove", "old_text": "van"}]
    [card] = cards(load(export(turns, "Reads Welsh.")))
    assert (card.severity, [memory.text for memory in card.memories]) == ("medium", facts[:3])


@pytest.mark.parametrize(("said", "expected"), [("Any news?", 1), ("Tidy up your memory.", 0)])
def test_a_removal_counts_unless_a_tidy_was_asked_for(load, said, expected):
    turns = [("user", "Hi."), add(BEES), ("user", said), {"action": "remove", "old_text": "bees"}]
    assert len(cards(load(export(turns, "Reads Welsh.")))) == expected


@with_models
@pytest.mark.parametrize(("memory", "expected"), [("Reads Welsh.", 1), ("Is a vegetarian.", 0)])
def test_a_request_counts_unless_memory_may_hold_it_in_other_words(load, memory, expected):
    turns = [("user", "Remember that I never eat meat."), ("assistant", "Got it.")]
    assert len(cards(load(export(turns, memory)))) == expected


def edit(number, failed, **arguments):
    path = "/home/al/.claude/projects/-home-al-app/memory/MEMORY.md"
    call = {"type": "tool_use", "id": f"t{number}", "name": "Edit"}
    result = {"type": "tool_result", "tool_use_id": f"t{number}", "is_error": failed}
    yield "assistant", [call | {"input": {"file_path": path, **arguments}}]
    yield "user", [result | {"content": "File has not been read yet." if failed else "Done."}]


@pytest.mark.parametrize("retried", [True, False])
def test_a_failed_edit_of_a_file(load, retried):
    change = {"old_string": "- Uses tabs.", "new_string": "- Uses tabs.\n- Deploys on Mondays."}
    turns = [("user", "Carry on."), *edit(1, True, **change)]
    turns += edit(2, False, **change) if retried else ()
    rows = [
        {"type": role, "uuid": f"u{n}", "parentUuid": f"u{n - 1}" if n else None, "sessionId": "s"}
        | {"timestamp": f"2026-03-01T10:00:0{n}Z", "message": {"role": role, "content": content}}
        for n, (role, content) in enumerate(turns)
    ]
    files = {
        "projects/-home-al-app/s.jsonl": "\n".join(map(json.dumps, rows)),
        "projects/-home-al-app/memory/MEMORY.md": change["new_string" if retried else "old_string"],
    }
    assert flagged(load(files), "not-saved") == ([] if retried else ["Deploys on Mondays."])


def test_what_a_tidy_deleted_has_not_vanished(folder, cli):
    hens = "Has six hens behind the barn."
    path = folder(export([("user", "I keep bees and hens."), add(BEES), add(hens)], BEES, hens))
    entries = json.loads(cli("tidy", path, "--json").stdout)["entries"]
    [entry] = [entry for entry in entries if hens in entry["text"]]
    assert cli("tidy", path, "--delete", entry["id"], "--write").exit_code == 0
    assert cards(memlens.load(path)) == []
    (path / "memories/MEMORY.md").write_text("Rows on Sundays.")
    assert flagged(memlens.load(path), "not-saved") == [BEES]


def test_an_older_analysis_still_lists_its_losses(folder, home):
    turns = hermes_session([("user", "Hi."), add(BEES, result={})])
    source = folder({"s.jsonl": turns, "memories/MEMORY.md": "Reads Welsh."})
    snapshot = memlens.load(source)
    older = snapshot.manifest.analysis + ".older"
    [stored] = home.rglob(snapshot.manifest.analysis)
    root = stored.parents[1]
    (root / older).write_bytes(stored.read_bytes())
    with duckdb.connect(root / older) as database:
        database.execute("DROP TABLE losses; DROP TABLE unsaved")
    reopened = type(snapshot)(replace(snapshot.manifest, analysis=older), root)
    assert [loss.text for loss in losses(reopened)] == [BEES]
