import json

import pytest
from memlens.loaders.openclaw.releases import limits_for

import memlens
from memlens.importing.importer import add_list, import_paths
from memlens.loaders import layouts
from memlens.prompting import Session
from memlens.reports.compare.agreement import agreement
from memlens.reports.compare.designs import compare_designs
from memlens.reports.compare.maps import map_of
from memlens.reports.compare.measures import measure
from memlens.reports.compare.sharing import sharing
from memlens.reports.loading import loading
from memlens.reports.overview import by_origin, missing_memory, reading
from memlens.store.inventory import inventory
from tests.support.helpers import (
    DATA,
    ROOT,
    SAMPLES,
    claim,
    column,
    flagged,
    hermes_session,
    source_message,
    texts,
    with_models,
)

VENDORS = sorted(set(layouts()) - {"plain", "holographic"})


def chat(*said):
    nodes = {
        f"m{n}": {
            "parent": f"m{n - 1}" if n else None,
            "message": {
                "author": {"role": "user"},
                "create_time": 1_775_000_000 + n,
                "content": {"content_type": "text", "parts": [text]},
            },
        }
        for n, text in enumerate(said)
    }
    return {"id": "c1", "title": "Bees", "mapping": nodes, "current_node": f"m{len(said) - 1}"}


@pytest.mark.parametrize("name", VENDORS)
def test_each_vendor_has_a_sample_that_is_recognised_as_it_alone(name):
    snapshot = memlens.load(SAMPLES / name)
    assert set(snapshot.layouts) - {"plain", "holographic"} == {name}
    assert column(snapshot, "SELECT path FROM files WHERE outcome = 'damaged'") == []
    ids = column(snapshot, "SELECT id FROM claims UNION ALL SELECT id FROM messages")
    assert len(ids) == len(set(ids)) > 0


@pytest.mark.parametrize("name", VENDORS)
def test_each_vendor_is_described_and_documented(name):
    layout = layouts()[name]
    assert layout.traits
    assert layout.views
    assert all(view.kept_in for view in layout.views)
    manual = (ROOT / "docs" / "exports.md").read_text(encoding="utf-8")
    [row] = [line for line in manual.splitlines() if f"(vendors/{name}.md)" in line]
    assert layout.tested_on in row.lower()


def test_a_design_cell_says_how_it_is_known_or_that_it_is_not():
    questions = compare_designs([layouts()["hermes"], layouts()["plain"]])
    cells = {question.title: question.cells for question in questions}
    assert any("2,200" in e.text and e.known == "ran" for e in cells["In every session"]["hermes"])
    assert [entry.known for entry in cells["Who can edit it"]["plain"]] == ["unknown"]


@with_models
def test_measures(hermes_with_models, load):
    measures = measure(hermes_with_models)
    assert measures.statements < measures.memories
    assert measures.share_from_person == round(measures.from_person / measures.memories, 3)
    files = [SAMPLES / "hermes" / "memories" / name for name in ("MEMORY.md", "USER.md")]
    assert measures.standing_characters >= sum(len(file.read_text("utf-8")) for file in files)
    assert (
        loading(hermes_with_models)
        .starts[0]
        .title.endswith(f" {measures.standing_characters:,} characters")
    )
    assert measure(load({"a.md": "- Keeps bees."})).share_from_person is None


@with_models
def test_what_two_assistants_agree_on(load):
    first = load({"a.md": "- Name: Ida\n- Ida keeps bees.\n- Lives in Oslo.\n- Reads Welsh."})
    second = load({"a.md": "- The user keeps bees.\n- Lives in Turin.\n- Rides a tandem."})
    compared = agreement(inventory(first), inventory(second))
    assert [(a.text, b.text) for [a], [b] in compared.agree] == [
        ("Ida keeps bees.", "The user keeps bees.")
    ]
    assert [(a.text, b.text) for [a], [b] in compared.disagree] == [
        ("Lives in Oslo.", "Lives in Turin.")
    ]
    assert {memory.text for memory in compared.only_first} == {"Name: Ida", "Reads Welsh."}
    assert [memory.text for memory in compared.only_second] == ["Rides a tandem."]


def test_measures_are_the_overviews_numbers(hermes, muse):
    for snapshot in (hermes, muse):
        measures, read = measure(snapshot), reading(snapshot)
        assert (measures.memories, measures.messages) == (read.memories, read.messages)
        assert measures.from_person == by_origin(inventory(snapshot))["user"]


@pytest.mark.parametrize("layout", layouts().values(), ids=layouts())
def test_each_bundled_layout_has_a_map_and_brief_traits(layout):
    stuck, flows = (part.stuck for part in layout.map.parts), (f.how for f in layout.map.flows)
    assert all(fact.brief for fact in (*layout.traits.values(), *stuck, *flows) if fact)


def test_a_map_has_the_budgets_that_a_session_is_built_with():
    places = {place.label: place for place in map_of(layouts()["openclaw"]).places}
    limits = limits_for({}, (), Session())
    for name in ("MEMORY.md", "USER.md"):
        assert places[f"`{name}`"].budget == f"{limits.limit(name):,} chars"
    # Some of these files were seen by running it, and others only read in its source.
    assert places["`AGENTS.md` and 5 more"].known == "source"


def test_a_line_that_one_cuts_is_still_held_by_both(load):
    filler = "".join(f"- Shelf {number} holds jar {number + 500}.\n" for number in range(200))
    cut = load({".claude/projects/p/memory/MEMORY.md": f"{filler}- Keeps bees on the roof.\n"})
    compared = agreement(inventory(load({"a.md": "- Keeps bees on the roof."})), inventory(cut))
    [([ours], [theirs])] = compared.agree
    assert (ours.may_reach, theirs.may_reach, theirs.reach) == (True, False, "cut")
    assert compared.only_first == []


def test_a_disagreement_is_listed_once_however_often_each_holds_it(load):
    profiles = {f"profiles/{name}/memories/USER.md": "Has two cats." for name in "abc"}
    many = inventory(load(profiles | {"memories/USER.md": "Has four cats."}))
    three = inventory(load({"a.md": "- Has three cats."}))
    [(ours, [theirs])] = agreement(many, three).disagree
    assert sorted(memory.text for memory in ours) == ["Has four cats.", "Has two cats."]
    assert theirs.text == "Has three cats."
    with_itself = agreement(many, many)
    assert (len(with_itself.disagree), with_itself.agree) == (1, [])


def test_the_command_says_when_only_words_were_compared(cli, folder):
    exports = [folder({"a.md": f"- Has {number} cats."}) for number in ("two", "three")]
    result = cli("compare", *exports, "--json")
    report = json.loads(result.stdout)
    [[_, theirs]] = report["agreement"]["disagree"]
    assert (report["used_models"], theirs["text"]) == (False, "Has three cats.")
    assert "Only words were compared" in result.stderr
    assert "Has two cats. / Has three cats." in cli("compare", *exports).stdout


def test_the_command_gives_the_maps(cli):
    [drawn] = json.loads(cli("compare", "--layout", "hermes", "--json").stdout)["maps"]
    [profile] = [part for part in drawn["parts"] if part["label"] == "USER.md"]
    assert (profile["budget"], profile["views"]) == ("1,375 chars", ["user"])
    assert "A correction can get stuck: " in cli("compare", "--layout", "hermes").stdout


def test_shared_memory_names_writers_receivers_and_their_conflicts(hermes):
    shared = sharing(memlens.load(SAMPLES / "grok-bot"))
    assert all(memory.writer and memory.receivers for memory in shared.memories)
    assert shared.conflicts
    assert all(first.writer != other.writer for first, other in shared.conflicts)
    assert sharing(hermes).memories == []


def test_the_command_says_when_a_writer_is_not_recorded(cli, folder):
    rows = [
        {"id": "a", "memory": "Has two cats.", "user_id": "ada", "agent_id": "planner"},
        {"id": "b", "memory": "Has three cats.", "user_id": "ada"},
    ]
    said = cli("compare", folder({"memories.json": {"results": rows}})).stdout.splitlines()[-1]
    assert said == "planner wrote “Has two cats.” but an unnamed writer “Has three cats.”"


def test_the_command_gives_what_the_page_shows(cli):
    both = json.loads(cli("compare", SAMPLES / "chatgpt", SAMPLES / "claude-ai", "--json").stdout)
    assert [export["layouts"] for export in both["exports"]] == [["chatgpt"], ["claude-ai"]]
    assert all(both["agreement"].values())
    assert (
        "Budget: 1,375 characters. (seen by running it)"
        in cli("compare", "--layout", "hermes").stdout
    )


def test_two_assistants_in_one_import_are_not_each_others_duplicates():
    together = import_paths([SAMPLES / "chatgpt", SAMPLES / "claude-ai"])
    apart = [memlens.load(SAMPLES / name) for name in ("chatgpt", "claude-ai")]
    assert len(flagged(together, "duplicate")) == sum(len(flagged(s, "duplicate")) for s in apart)


def test_chats_without_memory_say_so_and_take_a_pasted_list(cli, folder):
    path = folder({"conversations.json": [chat("Hello.", "I keep bees on my roof in Ghent.")]})
    assert "This export holds no memories" in cli("import", path, "--name", "chats").stderr
    # The date is wrong, and a model wrote it, so it must not hide the source.
    snapshot = add_list(memlens.load("chats"), "[2020-01-01] - Keeps bees in Ghent.\nReads Welsh.")
    assert source_message(snapshot, claim(snapshot, "Keeps"))["native_id"] == "m1"
    assert flagged(snapshot, "unsourced") == ["Reads Welsh."]
    assert missing_memory(memlens.load("chats")) == []


def test_a_chat_set_apart_from_memory_is_not_inferred_as_a_source(load):
    private = chat("I keep bees in Ghent.") | {"is_do_not_remember": True}
    snapshot = load({"conversations.json": [private], "memories.txt": "Keeps bees in Ghent."})
    assert claim(snapshot, "Keeps")["origin"] == "unknown"


def test_a_paste_can_replace_the_first_and_outlives_a_new_import(folder):
    path = folder({"conversations.json": [chat("I keep bees.")]})
    snapshot = add_list(import_paths([path], "chats"), "Lives in York.\nKeeps bees.")
    snapshot = add_list(snapshot, "Lives in Leeds.\nKeeps bees.", replace_list=True)
    assert texts(snapshot, "status = 'historical'") == ["Lives in York."]
    for kept in (snapshot, import_paths([path], "chats")):
        assert texts(kept, "status = 'current'") == ["Lives in Leeds.", "Keeps bees."]


def test_one_assistants_memory_is_not_traced_to_anothers_chats(load):
    own = hermes_session([("assistant", "So you keep bees in Ghent.")])
    files = {"h/memories/USER.md": "Keeps bees in Ghent.", "h/sessions.jsonl": own}
    snapshot = load(files | {"conversations.json": [chat("I keep bees in Ghent.")]})
    assert claim(snapshot, "Keeps")["origin"] != "user"


def test_what_a_chat_export_omits_is_not_measured_as_nothing():
    assert measure(memlens.load(SAMPLES / "grok")).standing_characters is None


def test_a_list_beside_an_agents_file_is_still_read(load):
    files = {"conversations.json": [chat("I keep bees.")], "memories.txt": "Keeps bees."}
    assert claim(load(files | {"CLAUDE.md": "- Use pnpm."}), "Keeps")["origin"] == "user"


@pytest.mark.parametrize("name", ["conversations.json.txt", "conversations", "chats (1).json"])
def test_json_is_recognised_under_any_name(load, name):
    snapshot = load({name: [chat("I keep bees.")]})
    assert (snapshot.layouts, snapshot.manifest.messages) == (["chatgpt"], 1)


def test_another_vendors_archive_is_opened_and_a_backup_is_warned_of(load):
    bank, backup = SAMPLES / "hindsight" / "bank.zip", DATA / "hermes" / "hermes-backup.zip"
    archives = {"mira.zip": bank.read_bytes(), "old.zip": backup.read_bytes()}
    snapshot = load({"memories/USER.md": "Keeps bees."} | archives)
    assert snapshot.layouts == ["hermes", "hindsight"]
    assert column(snapshot, "SELECT path FROM warnings") == ["old.zip"]
