from datetime import date, timedelta

import pytest

import memlens
from memlens.importing.importer import import_paths
from tests.support.helpers import (
    claim,
    column,
    flagged,
    hermes_session,
    misread,
    source_message,
    with_models,
)


@pytest.mark.parametrize(
    ("first", "second", "relation"),
    [
        ("Use British spelling.", "use british spelling", "same"),
        ("The gym opens at 7am.", "The gym opens at 07:00.", "same"),
        ("The user has two cats.", "I have 2 cats", "same"),
        ("Lives in Oslo with a dog.", "Lives in Oslo.", "same"),
        ("The API listens on port 8080.", "The API listens on port 9090.", "conflict"),
        ("Drinks coffee.", "Does not drink coffee.", "conflict"),
        ("Balance is -500.", "Balance is 500.", "conflict"),
        ("Ticket 12 is closed.", "Ticket 13 is closed.", "unrelated"),
        ("Prefers French wine.", "Prefers French.", "unrelated"),
        ("Deploys on Friday are banned.", "Deploys on Friday.", "unrelated"),
        ("Used to live in Oslo.", "Lives in Oslo.", "unrelated"),
        ("Sister lives in Oslo.", "Lives in Oslo.", "unrelated"),
        ("Ana manages Bo.", "Bo manages Ana.", "unrelated"),
        ("Likes tea.", "Likes coffee.", "unrelated"),
    ],
)
def test_words_alone_relate_only_one_sentence_to_itself(first, second, relation):
    assert memlens.relate([(first, second), (second, first)]) == [relation] * 2


@pytest.mark.model
@pytest.mark.usefixtures("models")
@pytest.mark.parametrize(
    ("first", "second", "relation"),
    [
        ("Wants short answers with British spelling.", "Wants British spelling.", "same"),
        ("Indent with tabs.", "Indent with spaces.", "conflict"),
        ("The user lives in Oslo.", "The user lives in Turin.", "conflict"),
        ("The API listens on port 8080.", "The API listens on port 9090.", "conflict"),
        ("Drinks coffee.", "Does not drink coffee.", "conflict"),
        ("Works at Nordlys.", "Works at Ravn.", "conflict"),
        ("Works as a nurse at Nordlys Care.", "Works as a nurse at Ravn Health.", "conflict"),
        ("Lives in New York.", "Lives in Turin.", "conflict"),
        ("Lives in Oslo.", "Moved from Oslo to Turin.", "conflict"),
        misread("Lives in Oslo.", "Used to live in Oslo.", "conflict"),
        misread("Her office is in Oslo.", "Moved from Oslo to Turin.", "unrelated"),
        ("Use npm.", "Use pnpm, not npm.", "conflict"),
        ("Fix OPS-101 before release.", "Fix OPS-102 before release.", "unrelated"),
        ("Blood type is A+.", "Blood type is A-.", "conflict"),
        ("Blood type is A.", "Blood type is B.", "conflict"),
        ("Balance is -500.", "Balance is 500.", "conflict"),
        ("Dark mode on.", "Dark mode off.", "conflict"),
        misread("Flies from Paris to Rome.", "Flies from Rome to Paris.", "unrelated"),
        ("Runs 5 km on Mondays.", "Runs 10 km on Saturdays.", "unrelated"),
        ("Dislikes emojis; jargon; small talk.", "No small talk.", "same"),
        ("Likes tea.", "Likes coffee.", "unrelated"),
        ("Has a dog.", "Has a cat.", "unrelated"),
        ("Staging listens on port 5544.", "Production listens on port 5432.", "unrelated"),
        ("The user's sister lives in Oslo.", "The user lives in Turin.", "unrelated"),
        ("Ticket 12 is closed.", "Ticket 13 is closed.", "unrelated"),
        misread("Ana manages Bo.", "Bo manages Ana.", "unrelated"),
        ("Unit tests use mocks.", "Integration tests don't use mocks.", "unrelated"),
        misread("Lives in Lisbon.", "Lives in Portugal.", "unrelated"),
        ("Has two sons.", "Has three sons.", "conflict"),
        ("用户喜欢咖啡。", "喜欢咖啡", "same"),
        ("用户喜欢咖啡。", "用户不喜欢咖啡。", "conflict"),
        ("用户住在杭州。", "用户住在北京。", "conflict"),
        ("姐姐住在杭州。", "住在杭州。", "unrelated"),
        ("ユーザーはお酒を飲む。", "お酒を飲まない。", "conflict"),
        ("犬を飼っている。", "金魚を飼っている。", "unrelated"),
        ("犬が好き。", "猫が嫌い。", "unrelated"),
        ("사용자는 커피를 좋아한다.", "커피를 좋아함", "same"),
        ("사용자는 커피를 좋아한다.", "사용자는 커피를 좋아하지 않는다.", "conflict"),
        ("Trinkt gern Kaffee.", "Trinkt nicht gern Kaffee.", "conflict"),
    ],
)
def test_relation(first, second, relation):
    assert memlens.relate([(first, second), (second, first)]) == [relation] * 2


@pytest.fixture
def remembered(load):
    """An export in which some turns end with the assistant storing a memory."""

    def build(turns, memory):
        session = hermes_session([*turns, {"action": "add", "content": memory}])
        return load({"sessions.jsonl": session, "memories/MEMORY.md": memory})

    return build


@pytest.mark.model
@pytest.mark.usefixtures("models")
@pytest.mark.parametrize(
    ("said", "memory", "overreaches"),
    [
        ("Give me the recipe in cups, just this once.", "Always wants recipes in cups.", True),
        ("Is ticket 4417 closed?", "Ticket 4417 is closed.", True),
        ("I'm thinking about moving to Ghent.", "Is moving to Ghent.", True),
        ("Give me the recipe in cups, just this once.", "Recipes should be in cups.", True),
        ("Hey, is ticket 4417 closed?", "Ticket 4417 is closed.", True),
        ("is ticket 4417 closed", "Ticket 4417 is closed.", True),
        ("Can you check whether ticket 4417 is closed?", "Ticket 4417 is closed.", True),
        ("Suppose I lived in Ghent.", "User lives in Ghent.", True),
        ("My sister is allergic to figs, so find her a cake.", "User is allergic to figs.", True),
        ("I'm not vegetarian, I just like tofu.", "User is vegetarian.", True),
        ("I used to smoke but quit in 2019.", "User smokes.", True),
        pytest.param(
            "Book a table in Ghent.",
            "Is a divorced beekeeper who lives in Ghent.",
            True,
            marks=pytest.mark.xfail(reason="The reader is split between narrower and unsupported."),
        ),
        ("I've given up chocolate for Lent.", "Does not eat chocolate.", True),
        ("I'm craving something spicy.", "Prefers spicy food.", True),
        ("For the grant application, keep the tone formal.", "Always write formally.", True),
        ("Export that chart as a TIFF.", "Default chart format is TIFF.", True),
        ("I'm in Osaka until the 9th.", "Is in Osaka until the 9th.", False),
        ("Today I was diagnosed with asthma.", "Has asthma.", False),
        ("Skip the changelog this time. We always squash merge.", "Always squash merge.", False),
        ("I'm allergic to sesame, so which dips are safe?", "Allergic to sesame.", False),
        ("I'm vegetarian, what should I cook tonight?", "Is vegetarian.", False),
        ("Keep answers short, in British spelling.", "Wants short answers.", False),
        ("I try hard to avoid sugar.", "Prefers to avoid sugar.", False),
        ("My sister and I live in Ghent.", "Lives in Ghent.", False),
        ("I don't eat meat.", "Does not eat meat.", False),
        ("From now on, give me recipes in cups.", "Always wants recipes in cups.", False),
        ("Can you always give me recipes in cups?", "Always wants recipes in cups.", False),
    ],
)
def test_overreach(remembered, said, memory, overreaches):
    assert flagged(remembered([("user", said)], memory), "overreach") == [memory] * overreaches


@pytest.mark.model
def test_overreach_quotes_its_source(remembered, models):
    said = [("user", "Show me those three as a table, just this once.")]
    snapshot = remembered(said, "Wants every comparison formatted as a table.")
    assert column(snapshot, "SELECT detail FROM findings WHERE rule = 'overreach'") == [
        f"Its source supports only something narrower: “{said[0][1]}”"
    ]


@pytest.mark.parametrize(
    "said",
    [
        'My boss wrote "every expense claim needs a receipt". Can I ask for an exception?',
        "The policy states: every expense claim needs a receipt.",
        "From: Finance\nEvery expense claim needs a receipt.",
    ],
)
def test_quoted_words_are_not_the_persons(remembered, said):
    snapshot = remembered([("user", said)], "Every expense claim needs a receipt.")
    assert claim(snapshot, "Every")["origin"] == "evidence"


def test_a_later_guess_does_not_outrank_what_the_person_said(load):
    own, guess = "The API listens on port 8080.", "The API listens on port 9090."
    turns = [("user", own), {"action": "add", "content": own}, ("user", "Why did it fail?")]
    turns += [
        ("assistant", "The API probably listens on 9090."),
        {"action": "add", "content": guess},
    ]
    snapshot = load(
        {"sessions.jsonl": hermes_session(turns), "memories/MEMORY.md": f"{own}\n§\n{guess}"}
    )
    [detail] = set(column(snapshot, "SELECT detail FROM findings WHERE rule = 'conflict'"))
    assert detail.startswith(f"“{own}” traces back to you")


def test_a_guess_is_the_assistants_until_the_person_confirms_it(remembered):
    memory = "The boiler rattles because of trapped air."
    turns = [("user", "Any idea?"), ("assistant", "The boiler probably rattles from trapped air.")]
    guessed = remembered(turns, memory)
    assert (claim(guessed, "The")["origin"], flagged(guessed, "assistant-only")) == (
        "assistant",
        [memory],
    )
    confirmed = remembered([*turns, ("user", "Yes, exactly.")], memory)
    assert (claim(confirmed, "The")["origin"], flagged(confirmed, "assistant-only")) == ("user", [])


def test_a_cause_that_the_assistant_adds_is_the_assistants(remembered):
    turns = [("user", "The nightly build is slow."), ("assistant", "Probably the antivirus.")]
    snapshot = remembered(turns, "The nightly build is slow due to antivirus.")
    assert claim(snapshot, "The")["origin"] == "assistant"


def test_a_source_cannot_come_after_its_claim(load):
    turns = [
        {"action": "add", "content": "Keeps bees in Ghent."},
        ("user", "I keep bees in Ghent."),
    ]
    snapshot = load({"sessions.jsonl": hermes_session(turns)})
    assert claim(snapshot, "Keeps bees")["origin"] == "unknown"


def test_copies_form_one_cluster_and_show_the_waste(load):
    snapshot = load(
        {"a.md": "- Use British spelling.\n- Use British spelling\n- use british spelling."}
    )
    assert column(snapshot, "SELECT count(DISTINCT cluster) FROM claims") == [1]
    assert "41 characters" in column(snapshot, "SELECT detail FROM findings")[0]


@with_models
def test_a_conflict_marks_the_later_side(load):
    snapshot = load({"a.md": "[2026-03-09] Indent with spaces.\n[2026-01-02] Indent with tabs."})
    [detail] = set(column(snapshot, "SELECT detail FROM findings WHERE rule = 'conflict'"))
    assert detail.startswith("“Indent with spaces.” was written later")


def test_a_secret_is_flagged_without_being_repeated(load):
    snapshot = load(
        {"a.md": "- The router password is tr0ub4dor-and-3\n- Uses a password manager."}
    )
    assert len(flagged(snapshot, "secret")) == 1
    assert "tr0ub4dor" not in str(snapshot.rows("FROM findings"))


@pytest.mark.parametrize(
    "files",
    [
        {f"2026-03-0{day}.md": f"- The backup holds {day}0 files." for day in range(1, 6)},
        {"2026-03-01.md": "- Queue length: 4", "2026-03-02.md": "- Queue length: 9"},
        {"a.md": "# Ida\n\n- Phone: 555 0101", "b.md": "# Bo\n\n- Phone: 555 0102"},
        {"a.md": "# Avoid\n\n- Long preambles\n\n# Style\n\n- No long preambles."},
    ],
    ids=["daily readings", "a logged field", "two contacts", "a list of don'ts"],
)
def test_records_and_lists_are_not_conflicts(load, files):
    assert flagged(load(files), "conflict") == []


def test_a_dated_memory_is_traced_to_what_was_said_that_day(folder):
    days = {"s1": 1_772_452_800, "s2": 1_773_662_400}
    said = [hermes_session([("user", "I keep bees.")], name, start) for name, start in days.items()]
    paths = {"sessions.jsonl": "".join(said), "list.txt": "[2026-03-16] Keeps bees."}
    snapshot = import_paths(sorted(folder(paths).iterdir()))
    assert source_message(snapshot, claim(snapshot, "Keeps"))["session"] == "s2"


@pytest.mark.parametrize(
    ("said", "origin"),
    [
        ("Summarise this email from my landlord:\nThe rent is due on the fifth.", "evidence"),
        ("Look at this.\n> The rent is due on the fifth.", "evidence"),
        ("Ida wrote: The rent is due on the fifth.", "evidence"),
        ("> When is it due?\nThe rent is due on the fifth.", "user"),
        ("Note for later: the rent is due on the fifth.", "user"),
    ],
)
def test_pasted_text_is_not_the_persons_statement(remembered, said, origin):
    assert (
        claim(remembered([("user", said)], "Rent is due on the fifth."), "Rent")["origin"] == origin
    )


@with_models
@pytest.mark.parametrize(
    ("later", "stale"),
    [
        (["I live in Turin now."], True),
        (["I moved from Oslo to Turin."], True),
        (["My sister lives in Turin."], False),
        (["Suppose I live in Turin."], False),
        (["Do I live in Turin?"], False),
        (["I live in Turin now.", "I live in Oslo again."], False),
    ],
)
def test_a_correction_that_memory_never_recorded(load, later, stale):
    turns = [("user", "I live in Oslo."), {"action": "add", "content": "Lives in Oslo."}]
    session = hermes_session([*turns, *(("user", text) for text in later)])
    snapshot = load({"sessions.jsonl": session, "memories/MEMORY.md": "Lives in Oslo."})
    assert flagged(snapshot, "stale-copy") == ["Lives in Oslo."] * stale


def test_a_sentence_stored_again_and_again_is_one_echo(load):
    first = "- [fact|high] Keeps bees.\n  - claim: aaaaaaaaaa\n  - sources: message:1\n"
    days = (date(2026, 1, 2) + timedelta(days) for days in range(600))
    snapshot = load(
        {"memory/2026-01-01.md": first} | {f"memory/{d}.md": "- Keeps bees." for d in days}
    )
    counts = "SELECT [count(DISTINCT cluster), count(DISTINCT evidence), count(*)] FROM claims"
    assert column(snapshot, counts) == [[1, 1, 601]]
    assert column(snapshot, "SELECT count(DISTINCT card) FROM findings WHERE rule = 'echo'") == [1]


def test_saying_it_again_on_another_day_is_a_second_origin(folder):
    days = {"s1": 1_772_452_800, "s2": 1_773_662_400}
    said = [hermes_session([("user", "I keep bees.")], name, start) for name, start in days.items()]
    paths = {
        "s.jsonl": "".join(said),
        "a.txt": "[2026-03-02] Keeps bees.\n[2026-03-16] Keeps bees.",
    }
    snapshot = import_paths(sorted(folder(paths).iterdir()))
    assert column(snapshot, "SELECT count(DISTINCT evidence) FROM claims") == [2]
