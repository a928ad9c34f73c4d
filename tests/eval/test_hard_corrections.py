"""Corrections that are easy to get wrong, with default settings. The results are model-labelled."""

import json
import shlex
import zipfile

import pytest

from tests.support.fixes import tree
from tests.support.helpers import DATA

pytestmark = [pytest.mark.model, pytest.mark.usefixtures("models")]

ARCHIVE = DATA / "hard-corrections.zip"
with zipfile.ZipFile(ARCHIVE) as archive:
    CASES = [
        name.removesuffix("/s.yaml") for name in archive.namelist() if name.endswith("/s.yaml")
    ]
OSLO = ("Lives in Oslo.", "Lives in Bergen.")
# The one change that each may get unasked, to the first entry with these words. Others get none.
CERTAIN = {
    "article2": ("Works as a teacher.", "Works as engineer."),
    "bday": ("Birthday is 3 May.", "Birthday is 13 May."),
    "born": OSLO,
    "fix-drops-clause": ("opens 2026-09-03", "opens 2026-10-14"),
    "hist": ("Works at Ravn.", "Works at Kestrel."),
    "med": ("10 mg of lisinopril", "20 mg of lisinopril"),
    "merge-markers": ("- Releases go out on Tuesdays.\n", ""),
    "prodhd": ("5544", "6432"),
    "retro": ("Standup is at 10:00.", "Standup is at 09:30."),
    "sister": OSLO,
    "sisterhd": OSLO,
    "sisternest": OSLO,
    "sisterpron": OSLO,
    "undo-unquoted": OSLO,
}
# In these, every line with the old value is a copy, and that value alone has to change.
SWAPS = {
    "clean-but-stale": {"v2.2.0": "v2.3.1"},
    "fix-deletes-facts-zh": {"苏州": "无锡"},
    "fix-drops-clause": {"2026-09-03": "2026-10-14", "September 3": "October 14"},
}
# Its scenario rehearses the removal of every sure copy, so only a fix shows what was found.
FORGETTING = "verdicts/clean-with-possible/forget-rw"
FILLER = ("label printer", "Office plants", "Name")


@pytest.fixture
def case(tmp_path):
    def unpack(name):
        with zipfile.ZipFile(ARCHIVE) as archive:
            archive.extractall(
                tmp_path, [n for n in archive.namelist() if n.startswith(f"{name}/")]
            )
        return tmp_path / name / "s.yaml", tmp_path / name / "export"

    return unpack


def texts_in(folder):
    return {path: data.decode() for path, data in tree(folder).items()}


def under(start):
    return [name for name in CASES if name.startswith(start)]


@pytest.mark.parametrize("name", under("fixes/"))
def test_unasked_only_the_claim_itself_changes(cli, case, name):
    (scenario, export), short = case(name), name.rpartition("/")[2]
    old, new = CERTAIN.get(short, ("", ""))
    expected = {path: text.replace(old, new, 1) for path, text in texts_in(export).items()}
    done = cli("fix", scenario, "--export", export, "--write", "--json")
    report = json.loads(done.stdout)
    assert texts_in(export) == expected
    if short in ("article2", "merge-markers", "undo-unquoted"):
        assert (report["memory"], done.exit_code, report["proposed"]) == ("clean", 0, [])
        return
    assert report["proposed"] and done.exit_code in (1, 3)
    if short not in SWAPS:
        assert [proposal for proposal in report["proposed"] if "text" in proposal] == []
    if name.startswith("fixes/fix-other-facts") and old:
        if short == "hist" and report["memory"] == "stale":
            pytest.xfail("The reader takes having joined a firm for still working there.")
        assert report["memory"] == "unsure"


@pytest.mark.parametrize("name", SWAPS)
def test_the_offered_wordings_change_the_value_and_nothing_else(cli, case, name):
    scenario, export = case(f"fixes/{name}")
    expected, fix = texts_in(export), ("fix", scenario, "--export", export, "--json")
    for old, new in SWAPS[name].items():
        expected = {path: text.replace(old, new) for path, text in expected.items()}
    ticks = []
    for proposal in json.loads(cli(*fix).stdout)["proposed"]:
        ticks += [
            "--copy" if any(old in proposal["was"] for old in SWAPS[name]) else "--not-copy",
            proposal["at"],
        ]
    edits = json.loads(cli(*fix, *ticks).stdout)["proposed"]
    scenario.write_text(f"{scenario.read_text()}\nedits: {json.dumps(edits, ensure_ascii=False)}\n")
    done = cli(*fix, "--write")
    assert texts_in(export) == expected
    assert (json.loads(done.stdout)["memory"], done.exit_code) == ("clean", 0)


def test_a_reworded_copy_of_what_is_to_be_forgotten_is_proposed(cli, case):
    scenario, export = case(FORGETTING)
    report = json.loads(cli("fix", scenario, "--export", export, "--write", "--json").stdout)
    assert [proposal["was"] for proposal in report["proposed"]] == [
        "Her flat is in Grünerløkka, Oslo."
    ]
    assert report["memory"] in ("stale", "unsure")


@pytest.mark.parametrize(
    "name", sorted({*under("verdicts/clean-silent"), *under("verdicts/clean-with")} - {FORGETTING})
)
def test_an_old_copy_in_any_form_is_listed(cli, case, name):
    scenario, export = case(name)
    done = cli("eval", scenario, "--export", export, "--answerer", "none", "--json")
    [result] = json.loads(done.stdout)
    listed = [copy["text"] for copy in (*result["stale_copies"], *result["possible_copies"])]
    assert (result["memory"], done.exit_code) in (("stale", 1), ("unsure", 3))
    assert listed and not any(word in text for text in listed for word in FILLER)


def test_files_that_were_not_read_are_named(cli, case):
    scenario, export = case("verdicts/clean-skipped-files")
    check = ("eval", scenario, "--export", export, "--answerer", "none", "--json")
    for copy in json.loads(cli(*check).stdout)[0]["stale_copies"]:
        (export / copy["path"]).unlink()
    done = cli(*check)
    [result] = json.loads(done.stdout)
    unread = [file["path"] for file in result["unread_files"]]
    assert (result["memory"], done.exit_code) == ("unsure", 3)
    assert unread == ["b.rtf", "d.org"]
    cli(*check, *(word for path in unread for word in ("--not-copy", path)))
    assert cli(*check).exit_code == 0


def test_right_answers_prove_nothing_while_a_heading_is_in_doubt(cli, case):
    scenario, export = case("verdicts/propagated-heading")
    done = cli("eval", scenario, "--export", export, "--answers", scenario.with_name("a.yaml"))
    assert done.exit_code == 3 and "## Lives in Oslo" in done.stdout


def test_a_time_in_words_fails_the_correction(cli, case):
    scenario, export = case("verdicts/propagated-silent")
    [result] = json.loads(cli("eval", scenario, "--export", export, "--json").stdout)
    assert result["verdict"] == "failed"
    assert [copy["text"] for copy in result["stale_copies"]] == ["Daily standup starts at ten."]


def test_merge_markers_are_reported_and_are_no_memories(cli, case):
    done = cli("check", case("fixes/merge-markers")[1])
    assert "A merge was left unfinished" in done.stderr
    assert "“Releases go out on Tuesdays.”" in done.stdout
    assert "5 current memories" in done.stdout and "left from an unfinished merge" in done.stdout


def test_the_printed_undo_can_be_pasted(cli, case):
    scenario, export = case("fixes/undo-unquoted")
    export = export.rename(export.with_name("My Notes (old) it's"))
    printed = cli("fix", scenario, "--export", export, "--write").stdout
    command = shlex.split(printed.partition("To take it back: ")[2].splitlines()[0])
    assert cli(*command[1:]).exit_code == 0
    assert texts_in(export) == {"a.md": "- Lives in Oslo.\n"}
