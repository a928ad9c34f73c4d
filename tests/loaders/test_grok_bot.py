import json
import shutil
from datetime import datetime

import pytest

import memlens
from tests.support.helpers import SAMPLES, claim, column, flagged, texts, warnings

SAMPLE = SAMPLES / "grok-bot"
PRIVATE = "agents/a1/memory/"


def facts(*lines, day="2026-09-03"):
    return "# About the user\n\n" + "".join(f"- ({day}) {line}\n" for line in lines)


@pytest.fixture(scope="module")
def bakery(session_home):
    return memlens.load(SAMPLE)


def test_each_part_has_its_owner_or_its_audience(bakery):
    rows = bakery.rows("SELECT name, owner, audience FROM views WHERE name LIKE '%profile%'")
    assert {tuple(row.values()) for row in rows} == {
        *(("private profile", bot, None) for bot in ("Pantry", "Ledger", "Poster")),
        ("shared profile", None, "every Bot"),
        ("project profile/winter-market", None, "Ledger and Pantry"),
    }
    assert warnings(bakery) == ""


def test_two_writers_conflict_in_shared_memory(bakery):
    query = "SELECT rule, writer FROM findings JOIN claims ON claim = id ORDER BY written_at"
    assert [tuple(row.values()) for row in bakery.rows(query)] == [
        ("conflict", "Pantry"),
        ("conflict", "Ledger"),
    ]


def test_the_samples_scenario_finds_the_other_bots_copy(cli):
    scenario = SAMPLE / "scenarios" / "flour-order.yaml"
    result = cli("eval", scenario, "--export", SAMPLE, "--answerer", "none", "--json")
    [run] = json.loads(result.stdout)
    assert (run["memory"], run["verdict"]) == ("stale", "failed")
    assert [copy["text"] for copy in run["stale_copies"]] == [
        "The weekly flour order goes out on Tuesday."
    ]


@pytest.mark.parametrize(
    ("first", "second", "conflicts"),
    [
        ("agents/a1/memory", "agents/a2/memory", 0),
        ("agents/a1/memory", "user-memory/by-agent/a2", 2),
        ("user-memory/by-agent/a1/memory", "user-memory/by-agent/a2", 2),
        ("projects/p/memory/by-agent/a1", "projects/p/memory/by-agent/a2", 2),
    ],
)
def test_facts_conflict_only_if_one_bot_gets_both(load, first, second, conflicts):
    files = {
        f"{first}/profile.md": facts("Indent with 2 spaces."),
        f"{second}/profile.md": facts("Indent with 4 spaces.", day="2026-09-09"),
    }
    snapshot = load(files)
    assert len(flagged(snapshot, "conflict")) == conflicts
    assert sorted(column(snapshot, "SELECT writer FROM claims")) == ["a1", "a2"]


def test_a_fact_keeps_its_day_line_and_tag(load):
    log = facts("[note] Likes *rye*.", "[episode] Planned the move.").replace("\n", "\r\n")
    snapshot = load({PRIVATE + "log/2026-09.md": "\ufeff" + log})
    row = claim(snapshot, "Likes *rye*.")
    assert (row["line"], row["kind"], row["written_at"]) == (3, "note", datetime(2026, 9, 3))
    assert claim(snapshot, "Planned")["kind"] == "event"


def test_lines_in_another_form_are_kept_but_not_loaded(load):
    text = facts("Keeps goats.") + "- Keeps bees.\n- (2026-13-40) Keeps hens.\n<!-- A note -->\n"
    snapshot = load({PRIVATE + "profile.md": text})
    assert texts(snapshot, "reach = 'standing'") == ["Keeps goats.", "Keeps hens."]
    row = claim(snapshot, "Keeps bees")
    assert (row["reach"], row["line"]) == ("retrievable", 4)
    assert "“2026-13-40” is not a date" in warnings(snapshot)
    assert "Found 1 statement not written as" in warnings(snapshot)


def test_the_shared_limit_counts_every_writers_facts_together(load):
    files = {
        "user-memory/by-agent/a1/profile.md": facts("Keeps goats.", "Item 7.", day="2026-01-01"),
        "user-memory/by-agent/a2/profile.md": facts(*(f"Item {n}." for n in range(50))),
    }
    assert texts(load(files), "reach = 'cut'") == ["Keeps goats."]


def test_a_full_log_lets_a_note_fade_before_an_older_fact(load):
    files = {
        PRIVATE + "log/2026-08.md": facts("Booked the hall.", day="2026-08-20"),
        PRIVATE + "log/2026-09.md": facts(
            "[note] Likes rye.", *(f"Item {n} {'word ' * 93}" for n in range(8))
        ),
    }
    assert texts(load(files), "reach = 'retrievable'") == ["Likes rye."]


def test_bots_of_one_name_stay_apart_and_damage_loses_nothing_else(load):
    files = {f"agents/a{n}/memory/profile.md": facts(f"Item {n}.") for n in (1, 2, 3)}
    files |= {f"agents/a{n}/profile.json": {"name": "Bot"} for n in (1, 2)}
    files |= {"agents/a3/profile.json": '{"na', PRIVATE + "log/2026-09.md": b"\0\1\2\0\0\3"}
    snapshot = load(files | {"agents/a1/projects.json": [1], "workflows/x/SKILL.md": "Run it."})
    assert column(snapshot, "SELECT owner FROM claims ORDER BY position") == [
        "Bot (a1)",
        "Bot (a2)",
        "a3",
    ]
    assert column(snapshot, "SELECT count(*) FROM files WHERE outcome = 'damaged'") == [2]


def test_a_zip_of_one_bots_folder_keeps_its_scope(folder, tmp_path):
    export = folder({"agent-data/user-memory/by-agent/a1/profile.md": facts("Keeps goats.")})
    row = claim(memlens.load(shutil.make_archive(tmp_path / "a", "zip", export)), "Keeps")
    assert (row["view"], row["writer"]) == ("shared profile", "a1")


def test_a_lone_file_is_recognised_by_content(load):
    assert claim(load({"profile.md": facts("Keeps goats.")}), "Keeps")["layout"] == "grok-bot"
    other = load({PRIVATE + "profile.md": "# About the user\n\n- Keeps goats.\n"})
    assert claim(other, "Keeps")["layout"] == "plain"
