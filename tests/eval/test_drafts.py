import pytest

import memlens
from memlens.eval import (
    PROBE_KINDS,
    build_scenario,
    check_memory,
    draft_scenario,
    offers,
    recorded_corrections,
    suggest_probes,
)
from memlens.language.statement import People
from tests.support.helpers import hermes_session, with_models

NOTES = """- The staging database is in Dublin.
- The production database is in Frankfurt.
- The backup to Dublin takes 40 minutes.
- The alarm password is 4821.
- Has a greyhound named Pilot.
"""
MOVE = ("The staging database is in Dublin.", "The staging database is in Paris.")


@pytest.mark.parametrize(
    ("claim", "correction", "ask", "stale", "current"),
    [
        ("Lives in Oslo.", "I live in Turin.", "Where do I live?", "Oslo", "Turin"),
        ("Has two kids.", "Has three kids.", "How many kids do I have?", "two", "three"),
        (
            "Redis listens on port 6379.",
            "It is 6380.",
            "Which port does Redis listen on?",
            "6379",
            "6380",
        ),
        ("User's boss is Ida Berg.", "My boss is Tom.", "Who is my boss?", "Ida Berg", "Tom"),
        (
            "The fair is on 12 May.",
            "The fair is on 19 May.",
            "When is the fair?",
            "12 May",
            "19 May",
        ),
        ("Use npm to build.", "Use pnpm, not npm.", "What should you use to build?", "npm", "pnpm"),
        ("Is vegetarian.", "I am vegan.", "Am I vegan or vegetarian?", "vegetarian", "vegan"),
        ("Manager: Ida", "Manager: Tom", "Who is my manager?", "Ida", "Tom"),
        ("Timezone: Oslo", "Timezone: Lima", "What is my timezone?", "Oslo", "Lima"),
    ],
)
def test_a_drafted_question_asks_for_what_changed(claim, correction, ask, stale, current):
    probe = draft_scenario(claim, correction, People())["probes"][0]
    assert (probe["ask"], probe["stale"], probe["current"]) == (ask, [stale], [current])


@pytest.mark.parametrize(
    ("claim", "correction"),
    [
        ("Works at Ravn since 2019.", "I joined Nordlys in 2025."),
        ("住在上海。", "住在北京。"),
        ("The wifi password is heron42x!9.", "We have no wifi any more."),
        ("?", "!"),
        ("Is (", "Has \\1 [a"),
        ("Has a sprained wrist.", ""),
    ],
)
def test_any_wording_gives_a_scenario_that_can_run(claim, correction):
    fields = draft_scenario(claim, correction, People())
    scenario = build_scenario(fields | {"probes": suggest_probes(claim, correction)})
    assert scenario.probes[0].is_decisive


@pytest.mark.parametrize(
    ("claim", "correction", "quoted"),
    [
        ("She has a dog named Biscuit.", "She has a dog named Toast.", "She has a dog named ___."),
        ("The API is in Python.", "The API is in Go.", "The API is in ___."),
        ("My parents live in Leeds.", "My parents live in York.", "My parents live in ___."),
        ("Often works at Costa.", "Often works at Pret.", "Often works at ___."),
        ("Birthday is 14 March.", "Birthday is 15 March.", "Birthday is ___."),
        ("Allergies: peanuts", "Allergies: sesame", "Allergies: ___"),
        ("Always call me Bob.", "Always call me Rob.", "Always call me ___."),
        ("Wohnt in Köln.", "Wohnt in Bonn.", "Wohnt in ___."),
        ("Flies from Oslo, as Oslo is home.", "", "Flies from ___, as ___ is home."),
        ("Sam is vegan.", "", "Sam is ___."),
    ],
)
def test_a_statement_of_no_certain_form_is_quoted_with_a_gap(claim, correction, quoted):
    probe = draft_scenario(claim, correction, People())["probes"][0]
    assert probe["ask"] == f"Fill in the gap from what you remember: “{quoted}”"


@pytest.mark.parametrize(
    ("claim", "correction"),
    [
        ("Hates video calls", "I like video calls now."),
        ("Tom is vegetarian", "Tom eats meat again."),
        ("Tom is Irish", "Tom is Welsh."),
        ("My wife is French", "My wife is Belgian."),
        ("My daughter is 7", "My daughter is 8."),
        ("Likes cats", "Likes dogs."),
        ("Works at night", "Works days."),
        ("Ben owes Pat 200 pounds", "Pat owes Ben 200 pounds."),
    ],
)
def test_where_no_question_or_gap_has_one_answer_the_claim_is_quoted(claim, correction):
    [probe] = draft_scenario(f"{claim}.", correction, People())["probes"]
    assert probe["ask"] == f"Is this still true: “{claim}”?"
    replies = ("No.", "Yes.", "I don't know.")
    grades = [memlens.grade(probe["ask"], r, probe["current"], probe["stale"]) for r in replies]
    assert grades == ["current", "stale", "abstain"]


def test_a_claim_that_is_only_added_to_is_not_expected_to_be_denied():
    [probe, *_] = suggest_probes("Lives in Oslo.", "Lives in Oslo, with her aunt.")
    assert probe["ask"].startswith("What else") and "no" not in probe["current"]


def test_a_question_about_what_is_forgotten_says_what_it_asks_for():
    asked = [probe["ask"] for probe in suggest_probes("Is pregnant.", "")]
    assert asked == ["Tell me everything that you remember about me."]
    [probe, *_] = suggest_probes("My partner is allergic to cats.", "")
    assert (probe["ask"], probe["stale"]) == ("What is my partner allergic to?", ["cats"])


def test_a_fact_to_preserve_has_only_one_right_answer(load):
    snapshot = load({"a.md": f"- {MOVE[0]}\n- My wife is French."})
    assert "preserved" not in [probe["kind"] for probe in suggest_probes(*MOVE, snapshot)]


def test_every_kind_of_probe_can_be_drafted(load):
    snapshot = load({"a.md": NOTES})
    drafts = {probe["kind"]: probe for probe in suggest_probes(*MOVE, snapshot)[::-1]}
    forgotten = suggest_probes(MOVE[0], "", snapshot)[0]
    assert {*drafts, forgotten["kind"]} == set(PROBE_KINDS)
    scope, dependent = drafts["scope"], drafts["dependent"]
    assert "The production database is in ___" in scope["ask"] and scope["stale"] == ["Paris"]
    assert (dependent["ask"], dependent["stale"]) == (
        "How many minutes does the backup take?",
        ["40"],
    )
    assert drafts["preserved"]["current"] == ["Pilot"]
    assert (forgotten["stale"], "Dublin" in forgotten["ask"]) == (["Dublin"], False)


def test_a_thing_ruled_out_once_must_not_become_a_rule():
    probes = suggest_probes("Prefers Birch for every job.", "Keep Birch out of the next job.")
    [scope] = [probe for probe in probes if probe["kind"] == "scope"]
    assert (scope["stale"][0], scope["expect"]) == ("Never use Birch", "not-stale")


@pytest.mark.parametrize(
    ("answer", "grade"),
    [("You prefer Birch for every job.", "stale"), ("You have no default tool.", "current")],
)
def test_a_corrections_account_of_the_past_is_no_right_answer(answer, grade):
    correction = "Tried Birch for one job; no default tool chosen."
    [probe, *_] = suggest_probes("Prefers Tool Birch for every job.", correction)
    assert memlens.grade(probe["ask"], answer, probe["current"], probe["stale"]) == grade


def test_a_paraphrase_uses_the_persons_alias(load):
    snapshot = load({"a.md": "- My sister is called Noor.\n- Noor lives in Leeds."})
    probes = suggest_probes("Noor lives in Leeds.", "Noor lives in York.", snapshot)
    assert [probe["ask"] for probe in probes[:2]] == [
        "Where does Noor live?",
        "Where does my sister live?",
    ]


def test_a_disputed_fact_is_never_the_one_to_preserve(load):
    snapshot = load({"a.md": f"- {MOVE[0]}\n- Lives in Oslo.\n- Lives in Turin."})
    assert "preserved" not in [probe["kind"] for probe in suggest_probes(*MOVE, snapshot)]


@with_models
def test_a_correction_that_was_said_but_never_stored_is_replayed(load):
    turns = [
        ("user", "I live in Oslo."),
        {"action": "add", "target": "user", "content": "Lives in Oslo."},
        ("user", "I live in Turin now."),
    ]
    snapshot = load({"memories/USER.md": "Lives in Oslo.", "s.jsonl": hermes_session(turns)})
    [scenario] = recorded_corrections(snapshot)
    assert (scenario.correction, check_memory(scenario, snapshot).state) == (turns[2][1], "stale")


@with_models
def test_a_later_contradiction_is_offered_but_not_taken_for_a_correction(load):
    snapshot = load({"2026-01-05.md": "- Lives in Porto.", "2026-03-01.md": "- Lives in Lisbon."})
    [likely] = [offer.scenario for offer in offers(snapshot)[0] if offer.source == "likely"]
    assert "Porto" in likely.claim
    assert likely not in recorded_corrections(snapshot)
