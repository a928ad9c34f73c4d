"""Judgement with the local models."""

import pytest

import memlens
from memlens.eval import check_memory, read_scenario
from memlens.importing.importer import import_paths, reanalyse
from memlens.reports.findings import problems
from memlens.reports.method import limits
from tests.support.helpers import SAMPLES, claim, column, flagged, hermes_session, source_message

pytestmark = [pytest.mark.model, pytest.mark.usefixtures("models")]


@pytest.mark.parametrize(
    ("first", "second", "relation"),
    [
        ("Doesn't like mushrooms.", "User dislikes mushrooms.", "same"),
        ("Use an informal tone.", "Address the user casually.", "same"),
        ("Prefers short answers.", "Prefers short meetings.", "unrelated"),
        ("User is a physician.", "Works as a medical doctor.", "same"),
        ("Works as a nurse.", "The user is a carpenter.", "conflict"),
        ("Has a pet rabbit.", "Has no pets.", "conflict"),
        ("Rent is £850 a month.", "Pays £975 monthly rent.", "conflict"),
        ("Uses npm.", "Replaced npm with Yarn.", "conflict"),
        ("Keep the tone formal.", "Keep the tone casual.", "conflict"),
        ("Likes tea.", "Likes coffee.", "unrelated"),
        ("Has a dog.", "Has a cat.", "unrelated"),
        ("Has a dog.", "Likes dogs.", "unrelated"),
        ("Lives in Oslo.", "Works in Oslo.", "unrelated"),
        ("Is a nurse.", "Works at Ravn Health.", "unrelated"),
        ("Has a sister.", "Has two brothers.", "unrelated"),
        ("Likes raw carrots.", "Dislikes cooked carrots.", "unrelated"),
        ("The staging port is 5544.", "The production port is 5432.", "unrelated"),
        ("The user's sister lives in Oslo.", "The user lives in Turin.", "unrelated"),
    ],
)
def test_relation(first, second, relation):
    assert memlens.relate([(first, second), (second, first)]) == [relation] * 2


def test_reworded_copies_cluster_and_opposites_do_not(load):
    notes = ["User is a physician.", "Works as a medical doctor.", "Is not a doctor."]
    snapshot = load({"a.md": "".join(f"- {text}\n" for text in notes)})
    first, other, opposite = (claim(snapshot, text)["cluster"] for text in notes)
    assert first == other != opposite
    assert sorted(flagged(snapshot, "conflict")) == sorted(notes)


def test_two_jobs_conflict_though_they_share_no_word(load):
    snapshot = load({"a.md": "- Is a nurse.\n- Keeps bees.\n- Works as a plumber."})
    assert sorted(flagged(snapshot, "conflict")) == ["Is a nurse.", "Works as a plumber."]


def test_a_source_is_found_by_meaning(load):
    said = [("user", "What is a good tent?"), ("user", "I never touch booze.")]
    snapshot = load(
        {"sessions.jsonl": hermes_session([*said, {"action": "add", "content": "Avoids alcohol."}])}
    )
    assert source_message(snapshot, claim(snapshot, "Avoids"))["text"] == "I never touch booze."


def test_a_reworded_copy_outlives_its_correction(load):
    old, new, copy = "Is a vegetarian.", "Eats meat again.", "Follows a meat-free diet."
    turns = [
        {"action": "add", "content": old},
        ("user", "I eat meat again."),
        {"action": "replace", "old_text": old, "content": new},
    ]
    files = {"memories/MEMORY.md": new, "memories/USER.md": copy}
    snapshot = load(files | {"sessions.jsonl": hermes_session(turns)})
    assert flagged(snapshot, "stale-copy") == [copy]
    scenario = read_scenario(f"claim: {old}\ncorrection: {new}".encode(), "diet.yaml")
    assert [memory.text for memory in check_memory(scenario, snapshot).stale] == [copy]


def test_a_later_message_corrects_memory_in_other_words(load):
    turns = [
        ("user", "I work as a nurse."),
        {"action": "add", "content": "Works as a nurse."},
        ("user", "I work as a carpenter these days."),
    ]
    files = {"sessions.jsonl": hermes_session(turns), "memories/MEMORY.md": "Works as a nurse."}
    assert flagged(load(files), "stale-copy") == ["Works as a nurse."]


def test_the_hermes_sample_gives_its_planted_faults_and_no_false_alarm():
    cards = problems(memlens.load(SAMPLES / "hermes"))
    stale = [(len(p.memories), p.severity) for p in cards if p.rule == "stale-copy"]
    assert stale == [(4, "high"), (1, "high"), (1, "medium")]
    assert {p.rule for p in cards if p.severity == "high"} == {"stale-copy"}
    assert [p.memories[0].text[:18] for p in cards if p.rule == "assistant-only"] == [
        "The nightly import"
    ]
    *cedar, table = sorted(p.memories[0].text for p in cards if p.rule == "overreach")
    assert cedar and all("Tool Cedar" in text for text in cedar)
    assert table == "Wants every comparison formatted as a table."


def test_the_english_models_never_read_another_language_unannounced(load):
    english = "".join(
        f"- Keeps {animal}.\n" for animal in ("bees", "hens", "goats", "carp", "ants")
    )
    snapshot = load({"a.md": f"{english}- 用户对花生过敏。"})
    assert limits(snapshot) == [
        "Statements that are not in English, and whose like the English model may have missed: 1."
    ]


def test_other_languages_are_read_by_the_multilingual_model(load):
    notes = ["每天早上都要喝一杯咖啡。", "每天早晨都喝咖啡。", "住在杭州。", "住在北京。"]
    snapshot = load({"a.md": "".join(f"- {text}\n" for text in notes)})
    assert column(snapshot, "SELECT count(DISTINCT cluster) FROM claims") == [3]
    assert claim(snapshot, notes[0])["cluster"] == claim(snapshot, notes[1])["cluster"]


def test_a_snapshot_analysed_on_words_can_be_analysed_again_with_models(folder):
    path = folder({"a.md": "- Is a nurse.\n- Works as a plumber."})
    before = import_paths([path], with_models=False)
    after = reanalyse(before)
    assert (before.manifest.analysed_with, len(flagged(before, "conflict"))) == ("words", 0)
    assert (after.manifest.analysed_with, len(flagged(after, "conflict"))) == ("models", 2)


def test_the_same_words_about_two_people_are_no_duplicate(load):
    own = "## Habits\n- Drinks oat milk.\n## Food\n- Drinks oat milk.\n"
    snapshot = load({"MEMORY.md": f"{own}## Ida (cousin)\n- Drinks oat milk.\n"})
    lines = "SELECT line FROM claims c JOIN findings f ON f.claim = c.id WHERE rule = 'duplicate'"
    assert sorted(column(snapshot, lines)) == [2, 4]


@pytest.mark.parametrize("joint", [". ", ", "])
def test_a_copy_is_found_in_the_middle_of_a_long_entry(load, joint):
    others = [f"Keeps the {thing} in the left cupboard of the garage" for thing in "ABCDEFGHIJKL"]
    entry = joint.join([*others[:4], "Never touches alcohol", *others[4:]])
    scenario = read_scenario(b"claim: Is teetotal.\ncorrection: Drinks wine again.", "drink.yaml")
    check = check_memory(scenario, load({"a.md": f"- Drinks wine again.\n- {entry}."}))
    assert any("Never touches" in memory.text for memory in (*check.stale, *check.possible))


def test_a_word_that_the_correction_keeps_is_no_reason_to_ask(load):
    notes = "- Uses Birch for every website.\n- The club website is hosted in Lund.\n- Birch demo\n"
    said = b"claim: Uses Birch for every website.\ncorrection: Keep Birch out of the next website."
    check = check_memory(read_scenario(said, "birch.yaml"), load({"a.md": notes}))
    assert [memory.text for memory in (*check.stale, *check.possible)][1:] == ["Birch demo"]
