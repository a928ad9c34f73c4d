"""Possible copies: where they are looked for, how they are settled, and who counts them."""

import json
import zipfile

import pytest
from click.testing import CliRunner

import memlens
from memlens.cli import main
from memlens.eval import (
    build_scenario,
    check_memory,
    recorded_corrections,
    scenario_from,
    settle_copies,
)
from memlens.fixing.writing import write_fix
from memlens.importing.importer import import_paths
from memlens.reports.findings import problems
from memlens.store import catalog
from tests.support.fixes import approved, copy_of, tree
from tests.support.helpers import DATA, SAMPLES, with_models

MOVED = ("--claim", "Lives in Oslo.", "--correction", "Lives in Bergen.")


def checked(cli, export, *options):
    done = cli("eval", *MOVED, "--export", export, "--answerer", "none", "--json", *options)
    [result] = json.loads(done.stdout)
    return result["memory"], done.exit_code, [copy["text"] for copy in result["possible_copies"]]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("2026-09-03", "2026-10-14", "Pack on the 3rd of September."),
        ("2026-09-03", "2026-10-14", "Am 3. September packen."),
        ("3 September", "14 October", "9月3日に出発"),
        ("15:30", "16:00", "Leave at 3:30pm."),
        ("15:30", "16:00", "Leave at half past three."),
        ("12000", "15000", "Cap: 12,000"),
        ("12000", "15000", "Cap: 12k"),
        ("555-0142", "555-0199", "Text 5550142 if late."),
        ("9:30", "11:00", "Block 0930-0945."),
        ("Zürich", "Basel", "Tram: ZUERICH zone 110"),
        ("21", "30", "Allow twenty-one."),
        ("Oslo", "Bergen", "See [the map](https://maps.example/oslo)."),
        ("Oslo", "Bergen", "```\nTZ=Europe/Oslo\n```"),
        ("Oslo", "Bergen", "| Oslo | Rome |\n|---|---|\n| 1 | 2 |"),
    ],
)
def test_the_old_value_is_found_in_other_spellings_and_places(load, old, new, line):
    fields = {"id": "x", "claim": f"The trip: {old}", "correction": f"The trip: {new}"}
    snapshot = load({"notes.md": f"- The trip: {new}\n- Keeps bees.\n\n{line}\n"})
    check = check_memory(build_scenario(fields | {"checked": True}), snapshot)
    assert check.state == "unsure"
    assert min(memory.line for memory in check.possible) >= 4


def test_a_decision_holds_in_later_runs_and_imports_and_only_for_its_own_place(cli, folder):
    notes = "- Lives in Bergen.\n## Noor\n- Lives in Oslo.\n"
    export = folder({"notes.md": notes})
    assert checked(cli, export, "--checked") == ("unsure", 3, ["Lives in Oslo."])
    assert checked(cli, export, "--not-copy", "notes.md:3") == ("clean", 0, [])
    (export / "notes.md").write_text(f"\n\n{notes}")
    assert checked(cli, export) == ("clean", 0, [])
    (export / "notes.md").write_text(f"- Lives in Oslo.\n{notes}")
    assert checked(cli, export)[:2] == ("stale", 1)


def test_on_words_memory_is_unsure_until_the_person_has_checked_what_it_holds(cli, folder):
    export = folder({"notes.md": "- Lives in Bergen.\n- Keeps bees.\n"})
    assert checked(cli, export) == ("unsure", 3, [])
    assert checked(cli, export, "--checked") == checked(cli, export) == ("clean", 0, [])
    (export / "more.md").write_text("- Home is the Norwegian capital.\n")
    assert checked(cli, export) == ("unsure", 3, [])


def test_a_terminal_asks_one_line_at_a_time(folder):
    notes = (
        "- Lives in Oslo and keeps bees.\n- Lives in Oslo, Norway; has asthma.\n- Born in Oslo.\n"
    )
    export = folder({"notes.md": notes})
    replies = ["n", "y", "a", "r", "e", "Has asthma.", ""]
    arguments = ["fix", *MOVED, "--export", str(export), "--write", "--ask"]
    done = CliRunner().invoke(main, arguments, input="\n".join([*replies, ""]))
    assert "Would be lost: Norway; has asthma" in done.stderr
    assert (
        tree(export)["notes.md"]
        == b"- Lives in Bergen and keeps bees.\n- Has asthma.\n- Born in Oslo.\n"
    )
    assert done.exit_code == 0


def test_a_finding_is_fixed_by_its_card(cli, tmp_path):
    home = copy_of("hermes", tmp_path)
    rows = json.loads(cli("check", home, "--json").stdout)
    [card] = {row["card"] for row in rows if row["headline"].startswith("“Standup")}
    assert card in cli("check", home).stdout
    assert json.loads(cli("fix", "--finding", card, "--export", home, "--write", "--json").stdout)[
        "written"
    ]
    assert "Standup" not in cli("check", home).stdout


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ((), "Give a scenario file"),
        (("--claim", "A."), "--correction"),
        (("--claim", "A.", "--correction", "B.", "--forget"), "not both"),
        (("--claim", " ", "--forget"), "empty"),
        (("--finding", "nothing"), "no finding"),
        (("--claim", "A.", "--forget", "--copy", "b.md:9"), "names nothing"),
    ],
)
def test_options_that_make_no_sense_are_refused(cli, folder, options, problem):
    done = cli("fix", *options, "--export", folder({"a.md": "- Keeps bees.\n"}))
    assert done.exit_code == 2 and problem in done.stderr


@pytest.mark.parametrize("method", ["words", pytest.param("models", marks=pytest.mark.model)])
@pytest.mark.parametrize("sample", sorted(path.parent.name for path in SAMPLES.glob("*/scenarios")))
def test_check_and_eval_count_the_same_copies(sample, method, monkeypatch):
    monkeypatch.setenv("MEMLENS_ANALYSIS", method)
    snapshot = memlens.load(SAMPLES / sample)
    cards = {row["id"] for row in snapshot.rows("FROM corrections")}
    flagged = {frozenset(p.memories) for p in problems(snapshot) if p.id in cards}
    checks = (check_memory(scenario, snapshot) for scenario in recorded_corrections(snapshot))
    assert {frozenset(check.stale) for check in checks if check.stale} == flagged
    if (sample, method) == ("honcho", "models"):
        assert any(len(copies) > 1 and all("Cedar" in m.text for m in copies) for copies in flagged)


@with_models
def test_a_decision_changes_the_count_everywhere(cli):
    snapshot = import_paths([SAMPLES / "hermes"])
    [scenario] = [drafted for drafted in recorded_corrections(snapshot) if "Cedar" in drafted.claim]
    settle_copies(scenario, snapshot, check_memory(scenario, snapshot).stale[:1], False)
    assert len(check_memory(scenario, snapshot).stale) == 3
    assert "3 copies survive" in cli("check", "hermes").stdout
    [match, *_] = json.loads(cli("why", "hermes", scenario.claim, "--json").stdout)
    assert len(match["correction"]["copies"]) == 3


def test_a_snapshot_from_before_the_table_has_its_corrections(home):
    with zipfile.ZipFile(DATA / "stored-whole-1.zip") as archive:
        archive.extractall(home)
    snapshot = catalog.open_snapshot(catalog.list_snapshots()[0].name)
    links = snapshot.rows("FROM links WHERE kind = 'supersedes'")
    rows = snapshot.rows("FROM corrections WHERE new NOTNULL")
    assert links and {(r["new"], r["old"]) for r in rows} == {(r["src"], r["dst"]) for r in links}
    assert recorded_corrections(snapshot)


def test_a_code_is_found_where_it_has_no_label(load):
    snapshot = load({"a.md": "- Door code is 9902.\n- Tell the cleaner 4471 when she comes.\n"})
    fields = {"id": "x", "claim": "Door code is 4471.", "correction": "Door code is 9902."}
    assert [memory.line for memory in check_memory(build_scenario(fields), snapshot).possible] == [
        2
    ]


def test_ruling_out_the_claims_own_words_holds_only_after_the_same_line(cli, folder):
    checked(
        cli, folder({"a.md": "- Tom is my brother.\n- Lives in Oslo.\n"}), "--not-copy", "a.md:2"
    )
    assert checked(cli, folder({"a.md": "- Lives in Oslo.\n"}))[0] == "stale"


def test_skills_and_pages_that_memory_points_to_are_searched_and_can_be_fixed(cli, folder):
    files = {
        "SOUL.md": "Be kind.",
        "AGENTS.md": "- See docs/home.md.",
        "USER.md": "- Lives in Bergen.",
    }
    others = ("skills/weather/SKILL.md", "docs/home.md", "docs/unnamed.md")
    export = folder(files | dict.fromkeys(others, "Use Oslo here.\n"))
    assert checked(cli, export) == ("unsure", 3, ["Use Oslo here."] * 2)
    assert checked(cli, export, "--copy", "docs/home.md:1")[0] == "stale"
    write_fix(approved(scenario_from(MOVED[1], MOVED[3], None), memlens.load(export)))
    assert tree(export)["docs/home.md"] == b"Use Bergen here.\n"


def test_the_same_words_about_someone_else_have_decisions_of_their_own(cli, folder):
    export = folder({"a.md": "- Lives in Oslo.\n\n## Anna\n- Lives in Oslo.\n"})
    hers = ("--about", "Anna", "--copy", "a.md:4", "--not-copy", "a.md:1")
    [result] = json.loads(
        cli("eval", *MOVED, *hers, "--export", export, "--answerer", "none", "--json").stdout
    )
    assert "Anna" in result["scenario"]["probes"][0]["ask"]
    cli("fix", *MOVED, "--export", export, "--write")
    assert tree(export)["a.md"] == b"- Lives in Bergen.\n\n## Anna\n- Lives in Oslo.\n"
