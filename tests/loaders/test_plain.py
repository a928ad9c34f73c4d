import pytest

from memlens.store.inventory import inventory
from tests.support.helpers import claim, column, texts, warnings


def lines(snapshot):
    return [(row["line"], row["text"]) for row in snapshot.rows("FROM claims ORDER BY position")]


def test_a_pasted_list_has_one_memory_a_line(load):
    snapshot = load({"list.txt": "Keeps bees\nRides a tandem.\n\n• Reads Welsh\n2. Likes figs"})
    assert lines(snapshot) == [
        (1, "Keeps bees"),
        (2, "Rides a tandem."),
        (4, "Reads Welsh"),
        (5, "Likes figs"),
    ]


@pytest.mark.parametrize(
    "line",
    [
        "[2026-03-02] Keeps bees.",
        "[2026-03-02] - Keeps bees.",
        "[2026-03-02]: Keeps bees.",
        "- 2 March 2026: Keeps bees.",
        "Keeps bees. (March 2, 2026)",
        "```\n[2026-03-02] - Keeps bees.\n```",
    ],
)
def test_a_date_stamp_is_taken_out_of_the_text(load, line):
    [row] = load({"list.txt": line}).rows("FROM claims")
    assert (row["text"], row["written_at"].date().isoformat()) == ("Keeps bees.", "2026-03-02")


def test_an_ambiguous_date_is_not_guessed(load):
    snapshot = load({"list.txt": "[01/02/2026] Keeps bees."})
    assert claim(snapshot, "Keeps bees.")["written_at"] is None
    assert "ambiguous" in warnings(snapshot)


def test_fenced_output_is_not_memory(load):
    note = "- Keeps bees.\n\n```\n" + "- Candidate: something staged\n" * 300 + "```\n"
    snapshot = load({"2026-03-02.md": note})
    assert texts(snapshot) == ["Keeps bees."]
    assert column(snapshot, "SELECT kind FROM passages") == ["code"]


def test_an_unclosed_fence_does_not_hide_the_rest(load):
    snapshot = load({"notes.md": "- Keeps bees.\n\n```\n\n- Reads Welsh.\n"})
    assert lines(snapshot) == [(1, "Keeps bees."), (5, "Reads Welsh.")]
    assert column(snapshot, "SELECT line FROM warnings") == [3]


def test_tables_and_nested_bullets(load):
    note = (
        "- Garden plans\n  - Plant garlic in autumn\n\n| Pet | Name |\n|---|---|\n| Cat | Miso |\n"
    )
    snapshot = load({"notes.md": note})
    assert claim(snapshot, "Plant garlic")["context"] == "Garden plans"
    assert lines(snapshot)[-1] == (6, "Pet: Cat, Name: Miso")


def test_a_huge_paragraph_becomes_sentences(load):
    paragraph = " ".join(f"She planted row {number} with barley." for number in range(450))
    assert len(texts(load({"notes.md": paragraph}))) == 450


def test_chinese_and_korean_notes(load):
    snapshot = load({"笔记.md": "- 用户住在上海。\n- 사용자는 서울에 삽니다.\n- 用户住在上海\n"})
    assert column(snapshot, "SELECT count(DISTINCT cluster) FROM claims") == [2]
    assert [line for line, _ in lines(snapshot)] == [1, 2, 3]


def test_plain_notes_claim_no_reach_or_origin(load):
    row = claim(load({"notes.md": "- Keeps bees."}), "Keeps")
    assert (row["reach"], row["origin"], row["trail_end"]) == ("unknown", "unknown", "none")


@pytest.mark.parametrize(
    "line",
    [
        "Allergies: [peanuts, shellfish]",
        "07:30 - takes insulin with breakfast",
        "(Work) Uses a laptop (14 inch)",
        "Children: none yet",
        "Gets annoyed when the API returns HTTP 500 without a message",
        "Rate is 3*4 hours and 5*6 days",
        r"Photos are in \\nas\photos\_2024",
    ],
)
def test_an_ordinary_line_is_a_memory_as_it_was_typed(load, line):
    assert texts(load({"list.txt": line})) == [line]


def test_a_heading_says_whom_or_what_a_note_is_about(load):
    snapshot = load({"a.md": "# Mum\n\n- Lives in Leeds.\n\n# Dislikes\n\n- Coriander\n"})
    statements = [memory.statement for memory in inventory(snapshot).memories]
    assert statements == ["Mum: Lives in Leeds.", "Dislikes: Coriander"]


def test_what_a_model_says_around_its_list_is_not_memory(load):
    pasted = """Sure! Here is what I have saved.

- Keeps bees.
  - Evidence: User said "I keep bees". Date: [2026-02-01].
- Reads Welsh.
  Evidence: User said "Rwy'n darllen". Date: [2026-03-04].

Imported from: ChatGPT
"""
    rows = load({"list.txt": pasted}).rows("FROM claims ORDER BY position")
    assert [(row["text"], row["written_at"].month, row["time_basis"]) for row in rows] == [
        ("Keeps bees.", 2, "claimed"),
        ("Reads Welsh.", 3, "claimed"),
    ]
    assert {row["origin"] for row in rows} == {"unknown"}


@pytest.mark.parametrize(
    "pasted",
    [
        "1. Demographics Information\n* Keeps goats.\n\n2. Interests & Preferences\n* Loves jazz.",
        "Identity\n[unknown] - Keeps goats.\n\nPreferences\n[2026-02-01] - Loves jazz.",
        "**1. About you**\n* Keeps goats.\n\n2. **Interests**\n   * Loves jazz.",
        "Work context\nKeeps goats.\n\nTop of mind\nLoves jazz.",
    ],
)
def test_a_pasted_lists_titles_are_not_memories(load, pasted):
    assert texts(load({"list.txt": pasted})) == ["Keeps goats.", "Loves jazz."]
