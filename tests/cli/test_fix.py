import json
import zipfile

from memlens.importing.importer import import_paths
from memlens.store import catalog
from tests.support.fixes import CEDAR, PORT, copy_of, tree
from tests.support.helpers import SAMPLES


def test_without_write_the_change_is_only_printed(cli, tmp_path):
    home, saved = copy_of("hermes", tmp_path), tmp_path / "fixed.zip"
    done = cli("fix", PORT, "--export", home, "--try", "--checked", "--save", saved)
    assert done.exit_code == 0
    assert "-Staging Postgres listens on port 5544." in done.stdout
    assert (
        "rehearsal on a copy, memory would be clean" in done.stdout
        and "Nothing was written" in done.stdout
    )
    assert tree(home) == tree(SAMPLES / "hermes")
    assert len(zipfile.ZipFile(saved).namelist()) == 2


def test_a_stored_snapshot_is_fixed_imported_again_and_undone(cli, tmp_path):
    home = copy_of("hermes", tmp_path)
    import_paths([home])
    done = cli("fix", PORT, "--export", "hermes", "--write", "--checked", "--json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["written"], report["memory"]) == (0, True, "clean")
    assert [copy["action"] for copy in report["copies"]] == ["replace"] * 2
    assert [held.name for held in catalog.list_snapshots()] == ["hermes-2", "hermes"]
    again = cli("fix", PORT, "--export", "hermes-2", "--write")
    assert again.exit_code == 0 and "Nothing to change" in again.stdout
    assert len(json.loads(cli("undo", home, "--json").stdout)["restored"]) == 2
    assert tree(home) == tree(SAMPLES / "hermes")
    assert cli("undo", home).exit_code == 2


def test_a_service_gets_its_calls_and_is_not_written(cli, tmp_path):
    export = copy_of("mem0", tmp_path)
    done = cli(
        "fix", "--claim", "Mira always prefers Cedar.", "--forget", "--export", export, "--write"
    )
    assert done.exit_code == 2
    assert "memory.delete(" in done.stdout and "Follow its steps" in done.stderr
    assert tree(export) == tree(SAMPLES / "mem0")


def test_an_export_that_never_mentions_the_claim_is_inconclusive(cli, folder):
    done = cli("fix", CEDAR, "--export", folder({"notes.md": "- Keeps bees.\n"}), "--write")
    assert done.exit_code == 3 and "No memory in this export matches" in done.stdout
