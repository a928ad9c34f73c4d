import json
import zipfile

import pytest
from click.testing import CliRunner

from memlens.cli import main
from tests.support.fixes import tree
from tests.support.helpers import with_models
from tests.support.tidying import OPENCLAW

KEPT = "# Memory\n\n- Ada keeps bees behind the barn.\n- The printer is called magpie.\n"
MEMORY = f"{KEPT}- Ada keeps bees behind the barn.\n"


@pytest.fixture
def path(folder):
    return folder(OPENCLAW | {"MEMORY.md": MEMORY})


def ids(cli, path):
    report = json.loads(cli("tidy", path, "--json").stdout)
    own = {e["line"]: e["id"] for e in report["entries"] if e["path"] == "MEMORY.md"}
    return report["proposals"][0]["id"], own


@with_models
def test_proposals_are_only_shown_until_they_are_approved(cli, path):
    before, shown = tree(path), cli("tidy", path)
    assert "Merge (sure, saves 34 characters)" in shown.stdout and "of 20,000" in shown.stdout
    assert cli("tidy", path, "--write").exit_code == 2 and tree(path) == before
    done = cli("tidy", path, "--sure", "--write", "--json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["written"], report["outcome"]["not_reaching"]) == (0, True, [])
    [prompt] = report["outcome"]["prompts"]
    assert [prompt[when].count("bees") for when in ("before", "after")] == [2, 1]
    assert (path / "MEMORY.md").read_text() == KEPT
    assert cli("undo", path).exit_code == 0 and tree(path) == before


def test_any_entry_can_be_given_another_action(cli, path, tmp_path):
    proposal, own = ids(cli, path)
    chosen = ["--accept", proposal, "--keep", own[5], "--move", own[4], "--reword", own[3], "Hi."]
    done = cli("tidy", path, *chosen, "--save", tmp_path / "tidied.zip", "--prompt")
    files = zipfile.ZipFile(tmp_path / "tidied.zip")
    assert files.read("MEMORY.md") == b"# Memory\n\n- Hi.\n- Ada keeps bees behind the barn.\n"
    assert b"magpie" in files.read("memory/moved-from-memory.md")
    assert "1 moved entry can be retrieved" in done.stdout and "The prompt, after" in done.stdout
    assert (path / "MEMORY.md").read_text() == MEMORY
    for bad in (["--merge", own[4]], ["--accept", own[4]], ["--keep", own[4], "--move", own[4]]):
        assert cli("tidy", path, *bad).exit_code == 2


def test_an_id_lapses_when_its_file_changes(cli, path):
    proposal, own = ids(cli, path)
    (path / "MEMORY.md").write_text(changed := MEMORY.replace("\n\n", "\n\n- Uses pnpm.\n"))
    for chosen in (["--accept", proposal], ["--delete", own[4]]):
        done = cli("tidy", path, *chosen, "--write")
        assert done.exit_code == 2 and "may have changed" in done.stderr
    assert (path / "MEMORY.md").read_text() == changed


@pytest.mark.parametrize(("typed", "left"), [("\n", MEMORY), ("a\n", KEPT), ("e\nd\n", KEPT)])
def test_a_person_is_asked_and_enter_changes_nothing(path, typed, left):
    done = CliRunner().invoke(main, ["tidy", str(path), "--ask", "--write"], input=typed)
    assert done.exit_code == 0 and (path / "MEMORY.md").read_text() == left
