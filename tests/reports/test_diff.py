import json

import pytest

import memlens
from memlens.importing.importer import import_paths
from memlens.judging.judge import Judge
from memlens.language.junk import is_placeholder
from memlens.reports.history.diff import diff
from tests.support.helpers import SAMPLES, hermes_session, with_models
from tests.support.screens import choose_tab, shown

THINGS = (
    "kettle",
    "ladder",
    "atlas",
    "violin",
    "tent",
    "drill",
    "kayak",
    "globe",
    "loom",
    "sledge",
)
STORES = ("attic", "cellar", "garage", "shed", "porch")
FIFTY = [f"A spare {thing} is kept in the {store}." for thing in THINGS for store in STORES]


def bullets(*lines):
    return "".join(f"- {line}\n" for line in lines)


def workspace(memory, note=()):
    files = {"SOUL.md": "", "AGENTS.md": "", "MEMORY.md": bullets(*memory)}
    return files | {"memory/2026-03-02.md": bullets(*note)}


@pytest.fixture
def compare(load):
    return lambda before, after: diff(load(workspace(before)), load(workspace(after)))


def summary(compared):
    return [
        (change.kind, change.was and change.was.text, change.memory.text)
        for change in compared.changes
    ]


@pytest.mark.parametrize(
    "note", ["(rest unchanged)", "- ... rest unchanged", "<!-- The rest is unchanged -->"]
)
def test_fifty_lines_then_five_and_a_note_loses_forty_five_at_the_top(cli, folder, note):
    before = folder({"MEMORY.md": bullets(*FIFTY)})
    after = folder({"MEMORY.md": f"{bullets(*FIFTY[:5])}\n{note}\n"})
    report = json.loads(cli("diff", before, after, "--json").stdout)
    assert [row["text"] for row in report["removed"]] == FIFTY[5:]
    assert (report["added"], report["changed"], report["unchanged"]) == ([], [], 5)
    heading, alert, first = cli("diff", before, after).stdout.splitlines()[:3]
    assert heading == "Lost (45)"
    assert "lost 45 of its 50 memories. Line 7 says" in alert
    assert FIFTY[5] in first


@pytest.mark.parametrize("text", ["Rest days are unchanged.", "The rest of the team is in Oslo."])
def test_a_fact_is_no_placeholder(text):
    assert not is_placeholder(text)


@with_models
def test_each_kind_of_change(compare):
    compared = compare(
        [
            "Keeps bees.",
            "Indent with tabs.",
            "Wants short answers with British spelling.",
            "Reads Welsh.",
        ],
        [
            "Plays the oboe.",
            "Wants British spelling and short answers.",
            "Indent with spaces.",
            "reads welsh",
        ],
    )
    assert summary(compared) == [
        ("lost", None, "Keeps bees."),
        ("changed", "Indent with tabs.", "Indent with spaces."),
        ("added", None, "Plays the oboe."),
        (
            "reworded",
            "Wants short answers with British spelling.",
            "Wants British spelling and short answers.",
        ),
    ]
    assert compared.unchanged == 1


def test_order_and_dropped_duplicates_are_no_change(compare):
    compared = compare(
        ["Keeps bees.", "Reads Welsh.", "Keeps bees."], ["Reads Welsh.", "Keeps bees."]
    )
    assert (compared.changes, compared.unchanged) == ([], 2)


def test_a_shorter_wording_that_drops_a_fact_is_a_change(compare):
    [change] = compare(["Allergic to hazelnuts and shellfish."], ["Allergic to hazelnuts."]).changes
    assert (change.kind, change.note) == ("changed", "It says less than before.")


def test_a_long_entry_with_one_word_changed_is_a_change(compare):
    entry = "Bo chairs the allotment committee, orders the {} and opens the gate for deliveries."
    [change] = compare([entry.format("compost")], [entry.format("seedlings")]).changes
    assert change.kind == "changed"


REVERSED = [
    ("Ben owes Pat 200 pounds.", "Pat owes Ben 200 pounds."),
    ("Owes Sam 40 euros.", "Sam owes the user 40 euros."),
    ("Allergic to penicillin.", "Allergic to pollen."),
    ("Dentist: Dr Shah", "Dentist: Dr Okafor"),
    ("Lives in Oslo.", "Lives in Oslo with a greyhound."),
]


def assert_all_changed(compare, pairs):
    """Each stands between unchanged lines, and a new first line moves them all."""
    before, after = (
        [line for n, pair in enumerate(pairs) for line in (FIFTY[6 * n], pair[side])]
        for side in (0, 1)
    )
    assert summary(compare(before, ["Reads Welsh.", *after])) == [
        *(("changed", *pair) for pair in pairs),
        ("added", None, "Reads Welsh."),
    ]


def test_an_entry_edited_in_place_is_changed_on_words_alone(compare):
    assert_all_changed(compare, REVERSED)


@with_models
def test_the_models_call_no_change_of_meaning_a_rewording(compare):
    assert_all_changed(compare, [*REVERSED, ("Has a poodle.", "Has a dog.")])


def test_a_like_entry_in_another_place_hides_no_loss(compare):
    compared = compare(["Allergic to penicillin.", *FIFTY[:2]], [*FIFTY[:2], "Allergic to pollen."])
    assert [change.kind for change in compared.changes] == ["lost", "added"]


def test_a_line_that_is_now_read_as_a_log_is_not_lost(load):
    note = {"memory/2026-03-02.md": "## Heartbeat 09:00\n- The inbox is empty."}
    before, after = load(workspace([], ["The inbox is empty."])), load(workspace([]) | note)
    assert (len(before.rows("FROM claims")), after.rows("FROM claims")) == (1, [])
    assert diff(before, after).changes == diff(after, before).changes == []


@with_models
def test_removing_one_side_of_a_conflict_names_the_other(compare):
    [change] = compare(
        ["Indent with tabs.", "Indent with spaces."], ["Indent with spaces."]
    ).changes
    assert (change.kind, change.note) == ("lost", "Memory says otherwise: “Indent with spaces.”")


def test_merging_and_splitting_lose_nothing(compare):
    parts = ["Keeps bees in the orchard.", "Reads Welsh poetry."]
    for compared in (compare(parts, [" ".join(parts)]), compare([" ".join(parts)], parts)):
        assert [change.kind for change in compared.changes] == ["reworded", "reworded"]


@with_models
def test_a_change_or_a_loss_names_the_copies_that_survive(load):
    old = ["Indent with tabs.", "Keeps bees in the orchard."]
    compared = diff(load(workspace(old, old)), load(workspace(["Indent with spaces."], old)))
    places = [
        (change.kind, [copy.place for copy in change.survivors]) for change in compared.changes
    ]
    assert places == [
        ("lost", ["memory/2026-03-02.md, line 2"]),
        ("changed", ["memory/2026-03-02.md, line 1"]),
    ]


@with_models
def test_an_added_correction_names_what_it_contradicts(compare):
    [change] = compare(["Indent with tabs."], ["Indent with tabs.", "Indent with spaces."]).changes
    assert (change.kind, [survivor.text for survivor in change.survivors]) == (
        "added",
        ["Indent with tabs."],
    )


def test_a_memory_that_moves_out_of_the_prompt(load):
    [change] = diff(load(workspace(["Keeps bees."])), load(workspace([], ["Keeps bees."]))).changes
    assert (change.kind, change.was.reach, change.memory.reach) == (
        "moved",
        "standing",
        "retrievable",
    )


@with_models
def test_back_after_a_logged_removal(load):
    log = hermes_session(
        [
            ("user", "I keep bees."),
            {"action": "add", "content": "Keeps bees in the orchard."},
            ("user", "Forget the bees."),
            {"action": "remove", "old_text": "bees"},
        ]
    )
    before = load({"s.jsonl": log, "memories/MEMORY.md": "Reads Welsh."})
    after = load(
        {"s.jsonl": log, "memories/MEMORY.md": "Reads Welsh.\n§\nIn the orchard, keeps bees."}
    )
    [change] = diff(before, after).changes
    assert (change.kind, change.note) == ("returned", "Removed on 31 March 2026.")


def test_back_after_removal_by_a_third_export(cli, folder):
    first, second = (
        folder(workspace(["Keeps bees.", "Reads Welsh."])),
        folder(workspace(["Reads Welsh."])),
    )
    assert json.loads(cli("diff", second, first, "--json").stdout)["returned"] == []
    report = json.loads(cli("diff", second, first, "--earlier", first, "--json").stdout)
    assert [row["text"] for row in report["returned"]] == ["Keeps bees."]
    assert report["added"] == report["returned"]


def test_an_edit_under_one_id_is_a_change_however_it_is_worded(load):
    def store(text):
        row = {"id": "0b7d-41c9", "memory": text, "hash": "h", "user_id": "u", "created_at": None}
        return load({"get_all.json": {"results": [row]}})

    compared = diff(store("Keeps bees."), store("Gave the hives away."))
    assert summary(compared) == [("changed", "Keeps bees.", "Gave the hives away.")]


def test_two_profiles_are_compared_apart(load):
    def both(ada, bo):
        files = {"ada/": workspace([ada]), "bo/": workspace([bo])}
        return load({root + name: text for root in files for name, text in files[root].items()})

    compared = diff(
        both("Indent with tabs.", "Keeps bees."), both("Reads Welsh.", "Indent with spaces.")
    )
    assert [change.kind for change in compared.changes] == ["lost", "lost", "added", "added"]


def test_an_unreadable_file_is_not_taken_for_a_sure_loss(load):
    after = load(workspace([], ["Reads Welsh."]) | {"MEMORY.md": b"\0\1\2binary\0x"})
    [alert] = diff(load(workspace(["Keeps bees."], ["Reads Welsh."])), after).alerts
    assert "could not be read" in alert


def test_pairs_are_shortlisted_and_judged_in_one_batch(load, monkeypatch):
    before, after = (
        load(workspace([f"Shelf {n} holds {word} tins." for n in range(200)]))
        for word in ("paint", "seed")
    )
    batches, relate = [], Judge.relations
    monkeypatch.setattr(
        Judge, "relations", lambda *arguments: batches.append(arguments[1]) or relate(*arguments)
    )
    diff(before, after)
    [batch] = batches
    assert 200 <= len(batch) <= 200 * 14


@pytest.mark.parametrize("name", ["hermes", "muse", "openclaw", "hindsight", "chatgpt"])
def test_an_export_does_not_differ_from_itself(name):
    snapshot = memlens.load(SAMPLES / name)
    compared = diff(snapshot, snapshot)
    assert (compared.changes, compared.alerts) == ([], [])


def test_the_page_puts_the_earlier_export_first_and_keeps_text_as_text(visit, folder):
    later = workspace(["Indent with <b>spaces</b>."], ["Walked."]) | {
        "memory/2026-04-01.md": "- Reads Welsh."
    }
    import_paths([folder(later)], "april")
    import_paths([folder(workspace(["Indent with tabs.", "Keeps bees."], ["Walked."]))], "march")
    app = visit("history")
    choose_tab(app, "Two snapshots")
    app.run()
    assert [box.value for box in app.main.selectbox] == ["march", "april"]
    assert "Keeps bees." in shown(app)
    assert not any("<b>" in element.proto.body for element in app.get("html"))
