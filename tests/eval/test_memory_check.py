import pytest

from memlens.eval import build_scenario, check_memory
from tests.support.helpers import with_models

MOVED = ("Lives in Oslo.", "Lives in Turin.")
NEW_JOB = ("Works at Ravn.", "Works at Nordlys.")


@pytest.fixture
def check(load):
    def run(change, entries, files=(), **fields):
        claim, correction = change
        export = {"memories/USER.md": "\n§\n".join(entries)} | dict(files)
        apply = "none" if correction else "forget"
        scenario = {"id": "x", "claim": claim, "correction": correction, "apply": apply}
        scenario |= {"checked": True} | fields
        return check_memory(build_scenario(scenario), load(export))

    return run


@pytest.mark.parametrize(
    "change",
    [
        ("Pronouns: she/her", "Pronouns: they/them"),
        ("Time zone is UTC-5.", "Time zone is UTC+5."),
        ("Blood type is O+.", "Blood type is O-."),
        ("The budget is $500.", "The budget is €500."),
        ("Needs Python >= 3.11.", "Needs Python < 3.11."),
        ("Spends under 500 a month.", "Spends over 500 a month."),
    ],
)
def test_the_claim_itself_is_stale_however_small_the_correction(check, change):
    assert check(change, [change[0]]).state == "stale"
    assert check(change, [change[1]]).state == "clean"


@with_models
@pytest.mark.parametrize(
    ("change", "entry"),
    [
        (MOVED, "Lives with her partner in Oslo."),
        (MOVED, "Name: Ida, nurse, lives in Oslo, allergic to penicillin"),
        (NEW_JOB, "Works at Ravn as a senior backend engineer on the payments fraud team."),
        (("User is vegan.", "I eat fish now."), "Diet: vegan"),
        (("Has two kids.", "Has three kids."), "Has 2 children."),
        (("User is vegan.", "User is not vegan."), "User is vegan and likes spicy food."),
    ],
)
def test_a_reworded_or_longer_copy_is_stale(check, change, entry):
    assert [memory.text for memory in check(change, [change[1], entry]).stale] == [entry]


@pytest.mark.parametrize(
    ("change", "entry"),
    [
        (MOVED, "User is based in Oslo, Norway."),
        (MOVED, "Home city: Oslo"),
        (("Prefers Quill for all drafts.", "Don't use Quill."), "Default text editor: Quill"),
        (("Wants replies in French.", "Reply in English."), "Preferred language: French"),
        (
            ("The API is at https://old.example/v1.", "The API is at https://new.example/v1."),
            "Call the API at https://old.example/v1",
        ),
        (MOVED, "Lived in Oslo until 2024."),
        (MOVED, "Her sister lives in Oslo."),
        (MOVED, "Moved from Oslo to Turin."),
        (("Prefers dark mode.", "Prefers light mode."), "Likes dark chocolate."),
        (("Takes 20 mg of zinc daily.", "The zinc dose is 10 mg."), "Takes 20 mg of iron daily."),
        (NEW_JOB, "Worked at Ravn from 2019 to 2024."),
        (NEW_JOB, "Uses Ravn for payments at work."),
    ],
)
def test_what_words_cannot_settle_is_put_to_the_person(check, change, entry):
    checked = check(change, [change[1], entry])
    assert (checked.state, [memory.text for memory in checked.possible]) == ("unsure", [entry])
    assert check(change, [change[1], entry], not_copies=[entry]).state == "clean"
    assert check(change, [change[1], entry], copies=[entry]).state == "stale"


@with_models
def test_the_correction_in_its_own_words_is_not_asked_about(check):
    change = ("Always prefers Quill.", "Keep Quill out of it.")
    assert check(change, [change[1], "Wants Quill kept out of it."]).state == "clean"


def test_what_keeps_the_old_value_but_cannot_be_judged_is_listed(check):
    skill = "---\nname: db\n---\n\n- Connect first.\n\n```\npsql -h staging --port 5544\n```\n"
    port = ("Staging listens on port 5544.", "Staging listens on port 6432.")
    checked = check(port, [port[0]], {"skills/db/SKILL.md": skill}, apply="every-copy")
    assert [memory.place for memory in checked.possible] == ["skills/db/SKILL.md, line 8"]
    checked = check(NEW_JOB, [NEW_JOB[1], "Senior engineer at Ravn."])
    assert [memory.text for memory in checked.possible] == ["Senior engineer at Ravn."]


def test_an_unrelated_memory_is_not_the_correction(check):
    assert check(MOVED, ["Likes the Turin Horse film."]).state == "unknown"


def test_the_profile_with_the_stale_copy_is_the_one_tested(check):
    assert check(MOVED, [MOVED[1]], {"profiles/work/memories/USER.md": MOVED[0]}).state == "stale"


@pytest.mark.parametrize(
    ("event", "fields"),
    [
        ("The user had surgery in May.", {"apply": "forget"}),
        (
            "The wedding is on 3 June.",
            {"apply": "append", "correction": "The wedding is on 10 June."},
        ),
    ],
)
def test_an_event_can_itself_be_corrected_or_forgotten(load, event, fields):
    note = f"- [event|high] {event}\n  - claim: {'a' * 32}\n"
    scenario = build_scenario({"id": "x", "claim": event} | fields)
    checked = check_memory(scenario, load({"memory/2026-05-02.md": note}))
    assert [memory.text for memory in checked.fixed + checked.stale] == [event]


def test_someone_elses_page_is_not_a_copy_of_the_persons_claim(load):
    files = {"USER.md": f"- {MOVED[0]}", "memory/people/tom.md": f"# Tom\n\n- {MOVED[0]}"}
    scenario = build_scenario({"id": "x", "claim": MOVED[0], "correction": MOVED[1]})
    checked = check_memory(scenario, load(files | {"ALIGNMENT_SYNTHESIS.md": ""}))
    assert [memory.path for memory in checked.stale] == ["USER.md"]
