import pytest

import memlens
from memlens.language.naming import namings
from memlens.reports.search import behind, filter_memories
from memlens.store.inventory import inventory
from tests.support.helpers import hermes_session


def pairs(snapshot):
    return {(row["name"], row["alias"]) for row in snapshot.rows("FROM aliases")}


def notes(*lines):
    return {"notes.md": "".join(f"- {line}\n" for line in lines)}


@pytest.mark.parametrize(
    "text",
    [
        "My sister Noor lives in Leeds.",
        "I am visiting my sister, Noor, in June.",
        "Noor is my sister.",
        "Noor, my sister, is vegan.",
        "Noor (my sister) is vegan.",
        "Noor (sister) is vegan.",
        "My sister (Noor) is vegan.",
        "My sister's name is Noor.",
        "My sister is called Noor.",
        "User's sister is Noor.",
        "The user's sister Noor is vegan.",
        "Has a sister named Noor.",
        "User has a sister, Noor, who is vegan.",
        "I've got a sister called Noor.",
        "Sister: Noor",
        "Sister Noor lives in Leeds.",
        "Lives with her sister Noor.",
        "My sister Noor's birthday is in May.",
    ],
)
def test_the_ways_of_naming_a_sister(text):
    assert set(namings(text)) == {("Noor", "my sister", "person")}


@pytest.mark.parametrize(
    ("text", "name", "alias"),
    [
        ("Has a black cat called Miso.", "Miso", "my cat"),
        ("We named our puppy Biscuit.", "Biscuit", "my puppy"),
        ("My dentist is Dr. Okafor.", "Dr. Okafor", "my dentist"),
        ("Restart the billing server (atlas) on Sundays.", "atlas", "the billing server"),
        ("atlas is our billing server.", "atlas", "the billing server"),
        ("The billing server is called atlas.", "atlas", "the billing server"),
        ("Robert goes by Bob.", "Robert", "Bob"),
        ("Bob is short for Robert.", "Robert", "Bob"),
        ("Robert (aka Bob) runs the shop.", "Robert", "Bob"),
        ("My name is Robert, but everyone calls me Bob.", "Robert", "Bob"),
    ],
)
def test_pets_things_and_nicknames(text, name, alias):
    assert {(naming.name, naming.alias) for naming in namings(text)} == {(name, alias)}


@pytest.mark.parametrize(
    "text",
    [
        "Is Noor my sister?",
        "Noor is probably the user's sister.",
        "Noor is not my sister.",
        "Tom's sister Noor is vegan.",
        "My friend's sister Noor is vegan.",
        "Tom lives with his sister Noor.",
        "Noor is my sister's friend.",
        "I am teaching my sister Spanish.",
        "I gave my dog Benadryl.",
        "I see my boss Monday.",
        "My wife is Canadian.",
        "I invited my sister, Noor and Tom.",
        "The billing server (deprecated) is slow.",
        "RABBIT HOLE 1 is a long guide.",
        "Title: Boss",
        "My friend Sam is vegan.",
    ],
)
def test_what_names_nobody(text):
    assert list(namings(text)) == []


def test_two_sisters_are_not_merged(load):
    assert pairs(load(notes("Sister Noor is vegan.", "Sister Ida keeps bees."))) == set()
    assert pairs(load(notes("Sister Noor is vegan.", "Has two sisters."))) == set()
    told_apart = load(notes("Older sister Noor is vegan.", "Younger sister Ida keeps bees."))
    assert pairs(told_apart) == {("Noor", "my older sister"), ("Ida", "my younger sister")}


def test_only_the_persons_own_words_count(load):
    turns = [
        ("user", "My sister Noor is visiting."),
        ("assistant", "Your brother Sam is welcome too."),
        ("user", "Here is an email from Tom:\nMy wife Ada says hello."),
    ]
    snapshot = load({"sessions.jsonl": hermes_session(turns)})
    query = "SELECT name, alias, speaker FROM aliases JOIN messages ON id = evidence"
    assert snapshot.rows(query) == [{"name": "Noor", "alias": "my sister", "speaker": "user"}]


@pytest.fixture
def family(folder):
    return folder(
        notes(
            "Noor is the user's sister.",
            "Noor is allergic to sesame.",
            "User's sister keeps bees.",
            "Tom's sister is a pilot.",
        )
    )


def test_a_text_is_swapped_and_expanded(family):
    aliases = inventory(memlens.load(family)).aliases
    assert aliases.swapped("Noor's allergy") == "My sister's allergy"
    assert aliases.swapped("What does my sister eat?") == "What does Noor eat?"
    assert aliases.expanded("Is Noor vegan?") == "Is Noor (my sister) vegan?"
    for same in (
        "My sister Noor is vegan.",
        "Tom's sister is vegan.",
        "My sister-in-law is vegan.",
    ):
        assert aliases.swapped(same) == aliases.expanded(same) == same


def test_search_finds_either_wording(family):
    held = inventory(memlens.load(family))
    assert [m.text for m in filter_memories(held, "my sister sesame")] == [
        "Noor is allergic to sesame."
    ]
    assert filter_memories(held, "noor") == held.memories[:3]
    best = behind(held, "Your sister is allergic to sesame.")[0]
    assert (best.memory.text, best.aliases[0].name) == ("Noor is allergic to sesame.", "Noor")
