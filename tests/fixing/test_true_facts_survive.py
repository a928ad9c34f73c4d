"""No word outside the old claim changes without approval, however wrong the copy finder is."""

import random

import pytest

from memlens.analysis.copies.finder import CopyFinder
from memlens.analysis.copies.wording import lost_words
from memlens.eval import ScenarioError
from memlens.fixing.writing import write_fix
from memlens.importing.importer import import_paths
from tests.support.fixes import plan_for, tree
from tests.support.helpers import with_models

OSLO, BERGEN = "Lives in Oslo.", "Lives in Bergen."
CHANGES = [
    (OSLO, BERGEN),
    ("Takes 10 mg of zinc.", "Takes 20 mg of zinc."),
    ("Never deploy on Fridays.", "Deploy on any weekday."),
    ("Standup is at 10:00.", "Standup is at 09:30."),
    ("Wohnt in Hamburg.", "Wohnt in Bremen."),
    ("用户住在北京。", "用户住在上海。"),
]
# Each keeps the claim's words, and says something else too.
FRAMES = [
    "- {bare}, {word}.",
    "- {bare} ({word}).",
    "- {bare} — {word}",
    "- {word} | {bare}",
    "- {word}: {claim}",
    "- {claim} {word} too.",
    "- {word} first. {claim}",
    "- {claim} <!-- {word} -->",
    "- [{bare}]({word}.md)",
    "- {claim}\n  - {word}",
    "- {word}\n  - {claim}",
    "- {bare} and\n  {word}.",
    "\n{word}:\n- {claim}\n\n## Profile",
    "\n**{word}**\n\n- {claim}\n\n## Notes",
    "\n## {word}\n- {claim}\n\n## Basics",
    "\n## {word}\n### Notes\n- {claim}\n\n## Facts",
    "\n```\n{claim} # {word}\n```\n",
    "\n| Who | What |\n|---|---|\n| {word} | {claim} |\n",
    "- {word} keeps bees.",
]


def made_up(dice):
    return "".join(dice.choice("bdgklmnprv") + dice.choice("aiou") for _ in range(3)).title()


@pytest.mark.parametrize("finder", ["as it is", "calls everything a copy"])
@pytest.mark.parametrize("seed", range(20))
def test_only_the_claim_and_what_was_approved_ever_change(folder, monkeypatch, seed, finder):
    if finder != "as it is":
        monkeypatch.setattr(CopyFinder, "holds_old", lambda _self, _memory: True)
    dice = random.Random(seed)
    claim, correction = dice.choice(CHANGES)
    correction = dice.choice([correction, None])
    entries = [
        frame.format(claim=claim, bare=claim[:-1], word=made_up(dice))
        for frame in dice.sample(FRAMES, 9)
    ]
    approved = f"- {claim[:-1]}, says {made_up(dice)}."
    entries += [approved, "{own}"]
    dice.shuffle(entries)
    text, end = "\n".join(["# Memory", *entries, "- The end.", ""]), dice.choice(["\n", "\r\n"])
    before = text.format(own=f"- {claim}")
    export = folder({"MEMORY.md": before.replace("\n", end).encode()})
    at = f"MEMORY.md:{before.split(chr(10)).index(approved) + 1}"
    edits = [{"at": at, "was": approved[2:], "text": "Keeps goats."}]
    own = f"MEMORY.md:{text.split(chr(10)).index('{own}') + 1}"
    write_fix(plan_for(export, claim, correction, edits=edits, copies=[own]))
    text = text.replace(approved, "- Keeps goats.")
    after = text.format(own=f"- {correction}") if correction else text.replace("{own}\n", "")
    written = tree(export)["MEMORY.md"].decode()
    # A removed entry takes one blank line with it, where two would otherwise meet.
    assert list(filter(None, written.split(end))) == list(filter(None, after.split("\n")))


def test_a_letter_is_not_taken_for_an_article(folder):
    plan = plan_for(folder({"memories/USER.md": "Takes vitamin A."}), "Takes a vitamin.")
    assert not plan.edits and [proposal.was for proposal in plan.proposed] == ["Takes vitamin A."]


@with_models
@pytest.mark.parametrize(
    ("entry", "offered"),
    [
        ("Follows a vegetarian diet.", "Eats meat again."),
        ("Follows a vegetarian diet, and keeps bees.", None),
    ],
)
def test_only_an_entry_that_says_nothing_besides_is_offered_whole(folder, entry, offered):
    plan = plan_for(folder({"memories/USER.md": entry}), "Is vegetarian.", "Eats meat again.")
    assert [proposal.text for proposal in plan.proposed] == [offered] and not plan.edits


@pytest.mark.parametrize("path", ["people/tom.md", "mum.md", "tom/notes.md"])
def test_a_files_name_can_say_whom_it_is_about(folder, path):
    plan = plan_for(folder({path: f"- {OSLO}\n", "notes.md": f"- {OSLO}\n"}), OSLO, BERGEN)
    assert [edit.path for edit in plan.edits] == ["notes.md"]
    assert [proposal.at for proposal in plan.proposed] == [f"{path}:1"]


def test_an_entry_under_an_unknown_title_is_changed_once_it_is_confirmed(folder):
    export = folder({"notes.md": f"## Whereabouts\n- {OSLO}\n"})
    assert plan_for(export, OSLO, BERGEN).edits == []
    [edit] = plan_for(export, OSLO, BERGEN, copies=["notes.md:2"]).edits
    assert edit.after == f"## Whereabouts\n- {BERGEN}\n"


@pytest.mark.parametrize(
    ("entry", "correction", "offered"),
    [
        ("Lives in **Oslo** and keeps bees.", BERGEN, "Lives in **Bergen** and keeps bees."),
        ("Keeps bees. Lives in Oslo. Plays chess.", None, "Keeps bees. Plays chess."),
        (
            "Keeps bees. Lives in Oslo.",
            "Is of no fixed abode.",
            "Keeps bees. Is of no fixed abode.",
        ),
        ("Lives in Oslo and keeps bees.", None, None),
        ("Lives in Oslo (Norway).", BERGEN, None),
    ],
)
def test_a_wording_is_offered_only_where_it_is_sound(folder, entry, correction, offered):
    plan = plan_for(folder({"notes.md": f"- {entry}\n"}), OSLO, correction)
    assert (plan.edits, [proposal.text for proposal in plan.proposed]) == ([], [offered])


@pytest.mark.parametrize(
    ("was", "text", "lost"),
    [
        ("Lives in Oslo, allergic to nuts.", None, ["allergic to nuts"]),
        ("Lives in Oslo and keeps bees.", "Lives in Bergen and keeps bees.", []),
        ("Nurse. Lives in Oslo and keeps bees.", "Keeps bees.", ["Nurse"]),
        ("Lives in Oslo and does not drive.", "Does drive.", ["not"]),
    ],
)
def test_words_that_an_edit_would_lose_are_told_apart(was, text, lost):
    assert lost_words(OSLO, was, text) == lost


@pytest.mark.parametrize(
    ("edit", "problem"),
    [
        ({"at": "notes.md:1", "was": "Lives in Oslo.", "text": None}, "now says"),
        ({"at": "notes.md:9", "was": "Lives in Oslo.", "text": None}, "no entry"),
        ({"at": "notes.md:1", "was": "Lives in Oslo, by the sea."}, "required"),
    ],
)
def test_an_edit_that_does_not_fit_is_refused(folder, edit, problem):
    with pytest.raises(ScenarioError, match=problem):
        plan_for(folder({"notes.md": "- Lives in Oslo, by the sea.\n"}), OSLO, edits=[edit])


def test_an_edit_may_quote_the_memory_without_its_markup(folder):
    export = folder({"notes.md": "- **Home:** lives in Oslo, by [the sea](sea.md).\n"})
    was = "Home: lives in Oslo, by the sea."
    edits = [{"at": "notes.md:1", "was": was, "text": was.replace("Oslo", "Bergen")}]
    [edit] = plan_for(export, OSLO, BERGEN, edits=edits).edits
    assert edit.after == "- **Home:** lives in Bergen, by [the sea](sea.md).\n"


def test_a_second_fix_leaves_the_same_words_about_someone_else(folder):
    export = folder({"notes.md": f"- {OSLO}\n\n## Mum\n- {OSLO}\n"})
    write_fix(plan_for(export, OSLO, BERGEN))
    again = plan_for(export, OSLO, BERGEN)
    assert (again.edits, again.check.state) == ([], "unsure")


@pytest.mark.parametrize("title", ["Mum", "Noor"])
def test_correcting_someone_elses_entry_leaves_the_persons_own(folder, title):
    export = folder({"notes.md": f"- {OSLO}\n\n## {title}\n- {OSLO}\n"})
    plan = plan_for(export, OSLO, BERGEN, about=title)
    assert [edit.after for edit in plan.edits] == [f"- {OSLO}\n\n## {title}\n- {BERGEN}\n"]
    assert [proposal.at for proposal in plan.proposed] == ["notes.md:1"]


@pytest.mark.parametrize(
    ("files", "claim", "correction"),
    [
        (
            {"a.md": "## Never\n- Deploy on Fridays\n"},
            "Never deploy on Fridays.",
            "Deploy at noon.",
        ),
        (
            {"a.md": "## Never\n- Deploy on Fridays\n"},
            "Never deploy on Fridays.",
            "Deploy on Fridays.",
        ),
        ({"a.md": "- Allergic to:\n  - peanuts\n"}, "Allergic to peanuts.", "Can eat peanuts."),
        ({"a.md": "## Don't\n- Use emoji\n"}, "Use emoji.", None),
        ({"a.md": "## Wants\n- A dog\n"}, "A dog.", None),
        ({"2026-05-01.md": f"- Met Priya Shah\n- Wants 90k\n- {OSLO}\n"}, OSLO, None),
        ({"a.md": f"Tom is the new hire.\n{OSLO}\n"}, OSLO, BERGEN),
        (
            {"a.md": "## Work\n- Uses Windows.\n## Personal\n- Uses Windows.\n"},
            "Uses Windows.",
            None,
        ),
        ({"work.md": "- Uses Windows.\n", "home.md": "- Uses Windows.\n"}, "Uses Windows.", None),
        (
            {f"projects/-{n}/memory/MEMORY.md": "- Uses npm.\n" for n in "ab"},
            "Uses npm.",
            "Uses pnpm.",
        ),
    ],
)
def test_where_an_entry_stands_can_make_its_words_another_fact(folder, files, claim, correction):
    plan = plan_for(folder(files), claim, correction, checked=True)
    assert plan.edits == [] and plan.proposed and plan.check.state in ("stale", "unsure")


@pytest.mark.parametrize("title", ["Important things to remember", "Ines", "About me"])
def test_an_ordinary_title_needs_no_question(folder, title):
    export = folder({"MEMORY.md": f"- Name is Ines.\n## {title}\n- Works at Ravn.\n- {OSLO}\n"})
    assert plan_for(export, OSLO, BERGEN).edits[0].after.endswith(f"- {BERGEN}\n")


@pytest.mark.parametrize(
    ("entry", "claim", "correction"),
    [
        ("Takes 500 mg twice daily (1000 mg in all).", "Takes 500 mg.", "Takes 850 mg."),
        ("Rent is $1200, split evenly at $600 each.", "Rent is $1200.", "Rent is $1400."),
        ("Works at Google, as kim@google.com.", "Works at Google.", "Works at Stripe."),
        ("Lives in Oslo, the capital of Norway.", OSLO, BERGEN),
        (f"Sister Noor:\n{OSLO}", OSLO, BERGEN),
        ("Requires Python >= 3.11.", "Requires Python < 3.11.", "Requires Python < 3.14."),
    ],
)
def test_no_wording_is_offered_that_the_rest_would_make_untrue(folder, entry, claim, correction):
    [proposal] = plan_for(folder({"memories/USER.md": entry}), claim, correction).proposed
    assert proposal.text is None


@pytest.mark.parametrize("is_stored", [False, True])
def test_the_last_memory_can_be_forgotten(cli, folder, is_stored):
    export = folder({"notes.md": f"- {OSLO}\n"})
    name = import_paths([export]).name if is_stored else export
    done = cli("fix", "--claim", OSLO, "--forget", "--export", name, "--write", "--checked")
    assert (done.exit_code, tree(export)) == (0, {"notes.md": b""})


@pytest.mark.parametrize("about", [None, "Sister Anna"])
def test_an_added_correction_goes_under_its_own_subject(folder, about):
    own, hers = "## About me\n{}- Keeps bees.\n\n", "## Sister Anna\n{}- Sails.\n\n"
    rest = "## Landlord\n- Is slow.\n"
    note = f"## Sister Anna\n- {OSLO}\n" if about else f"- {OSLO}\n"
    export = folder({"MEMORY.md": (own + hers + rest).format("", ""), "2026-03-01.md": note})
    write_fix(plan_for(export, OSLO, BERGEN, about=about))
    added = ["", f"- {BERGEN}\n"] if about else [f"- {BERGEN}\n", ""]
    assert tree(export)["MEMORY.md"].decode() == (own + hers + rest).format(*added)


def test_a_correction_keeps_its_articles(folder):
    notes = folder({"a.md": "- Lives in **Paris**.\n- Lives in Paris and sails.\n"})
    plan = plan_for(notes, "Lives in Paris.", "Lives in the Netherlands.")
    assert plan.copies[0].text == "Lives in **the Netherlands**."
    assert plan.proposed[0].text == "Lives in the Netherlands and sails."


def test_a_name_in_a_table_is_not_taken_for_the_persons(folder):
    notes = "- Tom lives in Oslo.\n\n| Name | Job |\n|---|---|\n| Tom | nurse |\n"
    plan = plan_for(folder({"MEMORY.md": notes}), OSLO, BERGEN)
    assert (plan.edits, plan.check.stale) == ([], [])
