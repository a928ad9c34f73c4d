"""Lists and settings as people type them."""

import errno
import json
from datetime import datetime

import pytest

import memlens
from tests.support.helpers import texts


def warnings_of(snapshot):
    return " ".join(row["message"] for row in snapshot.rows("FROM warnings"))


@pytest.mark.parametrize(
    "stamp",
    [
        "[2026-03-09 3:15 PM]",
        "[Monday, 9 March 2026]",
        "(Mon 9 Mar 2026 at 15:15 CET)",
        "2026-03-09 15:15:",
    ],
)
def test_a_stamp_may_have_a_weekday_and_any_clock(load, stamp):
    [row] = load({"list.txt": f"{stamp} Knits socks."}).rows("FROM claims")
    assert (row["text"], row["written_at"]) == ("Knits socks.", datetime(2026, 3, 9))


@pytest.mark.parametrize("stamp", ["0001-01-01", "9999-12-31", "Monday, 1/2/2026"])
def test_a_stamp_that_names_no_real_day_leaves_it_undated_with_a_warning(load, stamp):
    snapshot = load({"list.txt": f"[{stamp}] Knits socks."})
    [row] = snapshot.rows("FROM claims")
    assert (row["text"], row["written_at"]) == ("Knits socks.", None)
    assert stamp in warnings_of(snapshot)


@pytest.mark.parametrize(
    "typed",
    ["- Lives in Porto\n– Likes tea.\n— Is vegan.", "1. Lives in Porto.\nLikes tea.\nIs vegan."],
)
def test_each_line_of_a_carelessly_marked_list_is_a_memory(load, typed):
    rows = load({"list.txt": typed}).rows("FROM claims ORDER BY position")
    found = [(row["text"].rstrip("."), row["line"]) for row in rows]
    assert found == [("Lives in Porto", 1), ("Likes tea", 2), ("Is vegan", 3)]


@pytest.mark.parametrize(
    "line", ["Monica 2026-03-04: prefers oat milk.", "2026-01-09 14:00 MRI - booked at noon."]
)
def test_a_word_beside_a_date_is_no_weekday_or_zone(load, line):
    assert texts(load({"list.txt": line})) == [line]


def test_a_second_download_in_an_assistants_folder_is_named(load):
    files = {"memories/MEMORY (1).md": "Keeps bees.", "memories/USER.md": "Reads Welsh."}
    assert "not taken for MEMORY.md" in warnings_of(load(files))


def test_a_wrapped_or_indented_item_stays_one_memory(load):
    typed = "- Lives in the old part of St.\nIves.\n- Likes tea.\n  Green is best."
    assert texts(load({"list.txt": typed})) == [
        "Lives in the old part of St. Ives.",
        "Likes tea. Green is best.",
    ]


def test_a_file_that_gives_no_memories_says_why(folder):
    file = folder({"list.txt": '["Lives in Porto.", "Has a dog."]'}) / "list.txt"
    assert "gave no memories" in warnings_of(memlens.load(file))


@pytest.mark.parametrize(
    ("files", "name"),
    [
        (
            {
                "memories/MEMORY.md": "Keeps bees.",
                "config.yaml": 'memory: {memory_char_limit: "300"}',
            },
            "memory_char_limit",
        ),
        (
            {
                "workspace/AGENTS.md": "Be brief.",
                "workspace/MEMORY.md": "Keeps bees.",
                "openclaw.json": json.dumps({"agents": {"defaults": {"bootstrapMaxChars": "300"}}}),
            },
            "bootstrapMaxChars",
        ),
    ],
)
def test_a_budget_that_is_no_number_is_named(load, files, name):
    assert f"{name} is not a plain number" in warnings_of(load(files))


def test_output_to_a_full_disk_gets_a_message(cli, monkeypatch):
    def fail(_text=""):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("memlens.cli.output.print_json", fail)
    result = cli("list", "--json")
    assert (result.exit_code, "No space left" in result.stderr) == (2, True)
