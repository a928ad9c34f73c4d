import io
import os
import shutil
import stat
import tarfile
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import memlens
from memlens.errors import MemlensError
from memlens.importing.importer import import_paths, import_uploads
from memlens.store import catalog
from tests.support.helpers import SAMPLES, column, hermes_session, texts

IDS = "SELECT id, path FROM claims ORDER BY id"


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def contents(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in root.rglob("*")
        if path.is_file()
    }


def test_a_wrapped_zip_with_litter_is_the_same_as_the_folder(tmp_path, muse):
    files = {f"backup/{name}": data for name, data in contents(SAMPLES / "muse").items()}
    archive = zipped(tmp_path / "a.zip", files | {"__MACOSX/backup/._MEMORY.md": b"\0\5"})
    assert memlens.load(archive).rows(IDS) == muse.rows(IDS)


def test_an_uploaded_folder_is_the_same_as_the_folder(hermes):
    files = contents(SAMPLES / "hermes")
    snapshot = import_uploads([(f"home/{name}", io.BytesIO(data)) for name, data in files.items()])
    assert (snapshot.name, snapshot.rows(IDS)) == ("home", hermes.rows(IDS))


def test_loose_files_make_one_export(hermes):
    names = ("memories/MEMORY.md", "memories/USER.md", "state.db", "memory_store.db")
    snapshot = import_paths([SAMPLES / "hermes" / name for name in names])
    query = "SELECT text, origin FROM claims WHERE view IN ('memory', 'user', 'facts') ORDER BY ALL"
    assert snapshot.rows(query) == hermes.rows(query)


@pytest.mark.parametrize("sample", sorted(path.name for path in SAMPLES.iterdir() if path.is_dir()))
def test_every_file_is_accounted_for_and_none_is_changed(tmp_path, sample):
    copy = shutil.copytree(SAMPLES / sample, tmp_path / "copy")
    before = contents(copy)
    files = memlens.load(copy).rows("FROM files")
    assert set(before) <= {file["path"] for file in files}
    assert all(file["reason"] for file in files if file["outcome"] != "read")
    assert contents(copy) == before


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"photo.png": b"\x89PNG\0\0"}, "photo.png"),
        ({"notes.md": ""}, "notes.md"),
        ({"notes.md": b"\0\1\2\3\0\0\7"}, "binary data"),
        ({"package.json": {"name": "x"}}, "package.json"),
    ],
)
def test_what_is_no_export_is_refused_and_leaves_nothing(folder, home, files, named):
    with pytest.raises(MemlensError, match=f"{named}.*Expected"):
        import_paths([folder(files)])
    assert [path for path in home.rglob("*") if path.is_file()] == []


def test_a_cut_off_zip_names_the_cause(tmp_path):
    archive = zipped(tmp_path / "a.zip", {"notes.md": "- Keeps bees."})
    archive.write_bytes(archive.read_bytes()[:40])
    with pytest.raises(MemlensError, match="damaged or incomplete"):
        memlens.load(archive)


def test_credentials_never_reach_a_snapshot(folder, home):
    secret = "correct-horse-battery"
    names = (".env", "auth.json", "profiles/a/.env", "secrets/notes.md", "api_keys.txt")
    import_paths([folder({"memories/USER.md": "Keeps bees."} | dict.fromkeys(names, secret))])
    snapshot = catalog.open_snapshot(catalog.list_snapshots()[0].name)
    skipped = column(snapshot, "SELECT path FROM files WHERE reason LIKE '%credentials%'")
    assert sorted(skipped) == sorted(names)
    assert secret not in str([snapshot.rows(f"FROM {table}") for table in snapshot.tables()])


def test_a_note_about_secrets_is_memory_not_a_credential_file(load):
    names = ("no_secrets.md", "rules/secrets.md", "2026-03-05-refresh-token.md")
    snapshot = load(dict.fromkeys(names, "- Never print keys.") | {"passwords.md": "- hunter2"})
    assert texts(snapshot) == ["Never print keys."] * 3
    assert column(snapshot, "SELECT path FROM warnings") == ["passwords.md"]


def test_a_key_that_a_tool_printed_is_left_out(load):
    snapshot = load({"s.jsonl": hermes_session([("tool", "PORT=80\nSTRIPE_KEY=sk_live_1")])})
    assert column(snapshot, "SELECT text FROM messages") == ["PORT=80\nSTRIPE_KEY=[left out]"]


def test_paths_and_links_cannot_leave_the_export(tmp_path, folder):
    outside = tmp_path / "outside.md"
    outside.write_text("- Outside the export.")
    root = folder({"notes.md": "- Keeps bees."})
    (root / "link.md").symlink_to(outside)
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        archive.add(root, "export")
        archive.add(outside, "../escaped.md")
    for path in (root, tmp_path / "a.tar.gz"):
        assert texts(memlens.load(path)) == ["Keeps bees."]
    assert list(tmp_path.rglob("escaped.md")) == []


def test_a_new_import_never_overwrites_a_different_one_unless_named(folder):
    first, second = (
        folder({"notes.md": f"- Keeps {pet}."}) / "notes.md" for pet in ("bees", "hens")
    )
    names = [import_paths([path]).name for path in (first, first, second)]
    assert names == ["notes", "notes", "notes-2"]
    import_paths([second], name="notes")
    assert texts(memlens.load("notes")) == ["Keeps hens."]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_stored_data_is_readable_by_its_owner_only(folder, home):
    import_paths([folder({"notes.md": "- Keeps bees."})])
    paths = [home, *(path for path in home.rglob("*") if path.suffix != ".lock")]
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in paths} == {0}


PIECES = ["- ", "  - ", "\n", "\n\n", "```", "# ", "|", "§", "---", "[", "]", "<!--", "-->", "~~"]
PIECES += ["bees", "claim: ", "(src: a.md:1)", "2026-13-45", "\0", "\r", "上海", "?", ": ", "> "]


@settings(
    max_examples=25,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_markdown_loads_with_lines_inside_its_file(load, text):
    names = ("h/memories/MEMORY.md", "m/memory/2026-03-02.md", "m/ALIGNMENT_SYNTHESIS.md", "p.md")
    snapshot = load(dict.fromkeys(names, text))
    last = len(text.replace("\r", "\n").split("\n"))
    assert all(1 <= line <= last for line in column(snapshot, "SELECT line FROM claims"))
