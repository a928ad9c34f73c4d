"""Files as people really save them give what clean ones give, or a message with the cause."""

import gzip
import json
import sqlite3
import zipfile
from contextlib import closing
from functools import cache

import pytest

from memlens.errors import MemlensError
from memlens.importing.dispatch import meaningful_folders, read_export
from memlens.reading.export import open_paths
from memlens.runtime.progress import silent
from tests.support.helpers import SAMPLES, hermes_session
from tests.support.reading import (
    EXPORTS,
    files_of,
    meaning,
    problems,
    read,
    read_files,
    said,
    tarred,
    zipped,
)

BEES = {"notes.md": "- Keeps bees."}
LITTER = ("desktop.ini", ".DS_Store", "__MACOSX/x/._a.md", "x/~$notes.md", "$RECYCLE.BIN/old.md")


@cache
def clean(export):
    return meaning(read_files(files_of(export)))


def resaved(export, change, endings):
    files = files_of(export).items()
    return {path: change(data.decode()) if path.endswith(endings) else data for path, data in files}


@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_data_saved_on_windows_is_the_same(export, encoding):
    # Hermes itself fails on such a memory file, which is a finding of its own.
    endings = (".json", ".jsonl", ".yaml", ".txt", ".html", *[".md"] * ("hermes" not in export))
    files = resaved(export, lambda text: text.replace("\n", "\r\n").encode(encoding), endings)
    assert meaning(read_files(files)) == clean(export)


@pytest.mark.parametrize("export", EXPORTS)
def test_lines_with_sorted_keys_are_the_same(export):
    def sort(text):
        return "\n".join(json.dumps(json.loads(line), sort_keys=True) for line in text.splitlines())

    assert meaning(read_files(resaved(export, sort, ".jsonl"))) == clean(export)


@pytest.mark.parametrize("export", EXPORTS)
def test_endings_in_capitals_inside_a_wrapping_folder_are_the_same(export):
    def renamed(path):
        stem, dot, ending = path.rpartition(".")
        return f"My files (2)/{stem}{dot}{ending.upper()}"

    files = {renamed(path): data for path, data in files_of(export).items()}
    records = read_files(files)
    assert meaning(records) == clean(export)
    assert {file.path for file in records.files} == set(files)


@pytest.mark.parametrize("export", ["hermes", "openclaw", "claude-code", "muse", "grok-bot"])
def test_folders_in_another_case_are_the_same_and_keep_their_real_paths(export):
    def renamed(path):
        *folders, name = path.split("/")
        return "/".join([*(one.title() if one.isalpha() else one for one in folders), name])

    files = {renamed(path): data for path, data in files_of(export).items()}
    records = read_files(files)
    assert meaning(records) == clean(export)
    assert {claim.path for claim in records.claims if claim.line} <= set(files)


def test_second_downloads_are_known_by_their_first_names(folder):
    home = files_of("hermes")
    names = {"memories/MEMORY.md": "MEMORY (1).md", "memories/USER.md": "USER.md.txt"}
    root = folder({new: home[old] for old, new in names.items()})
    records = read(*root.iterdir())
    views = {(claim.path, claim.view.name) for claim in records.claims}
    assert views == {("MEMORY (1).md", "memory"), ("USER.md.txt", "user")}


@pytest.mark.parametrize("export", ["chatgpt", "claude-ai", "gemini", "grok", "honcho", "mem0"])
def test_a_download_saved_twice_counts_once(export):
    files = files_of(export)
    twins = {f"{path[:-5]} (1).json": data for path, data in files.items() if path[-5:] == ".json"}
    assert meaning(read_files(files | twins)) == clean(export)


def test_a_note_about_claude_is_no_instruction_file():
    records = read_files(BEES | {"Claude.md": "- Claude is my uncle."})
    assert {claim.layout for claim in records.claims} == {"plain"}
    records = read_files({"package.json": "{}", "claude.md": "- Use tabs."})
    assert [(c.path, c.reach) for c in records.claims] == [("claude.md", "standing")]


def test_litter_is_neither_a_note_nor_in_the_way_of_unwrapping(folder):
    files = {"x/notes.md": "- Keeps bees."} | dict.fromkeys(LITTER, "- Litter.")
    records = read(folder({"a.zip": zipped(files)}) / "a.zip")
    assert [(claim.path, claim.text) for claim in records.claims] == [("notes.md", "Keeps bees.")]
    assert problems(records) == ""


def test_one_gzipped_file_is_that_file(folder):
    root = folder({"s.jsonl.gz": gzip.compress(hermes_session([("user", "Hello.")]).encode())})
    assert [(m.path, m.text) for m in read(root / "s.jsonl.gz").messages] == [("s.jsonl", "Hello.")]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.7z", b"7z\xbc\xaf", "no zip or tar archive. Unpack it first"),
        ("a.zip", zipped(BEES, zipfile.ZIP_BZIP2), "Compressed by a method"),
        ("a.zip", b"<html>This link has expired.</html>", "Download or export it again"),
        ("a.json", b"<html>This link has expired.</html>", "Not valid JSON"),
        ("state.db-wal", b"7\x7f\x06\x82", "only with that database"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_read_names_the_cause(folder, name, data, cause):
    with pytest.raises(MemlensError, match=cause):
        read(folder({name: data}) / name)


@pytest.mark.parametrize(
    ("export", "path", "change", "cause"),
    [
        ("claude-ai", "conversations-000/conversations.json", lambda _: b"", "It is empty"),
        ("honcho", "messages/conv-01.json", lambda _: '{"detail": "Not found"}', "service's error"),
        ("byterover", "history.json", lambda data: b"```\n" + data, "Not valid JSON"),
        ("mem0", "history.db", lambda data: data[:100] + b"x" + data[100:], "database is damaged"),
    ],
)
def test_a_failed_download_among_good_files_gives_a_warning(export, path, change, cause):
    files = files_of(export)
    records = read_files(files | {path: change(files[path])})
    assert [warning.path for warning in records.warnings if cause in warning.message] == [path]


def test_a_damaged_tar_gives_a_warning(folder):
    packed = tarred({"a.md": b"- Keeps bees.", "b.md": b"- Keeps hens."})
    bad_header = gzip.decompress(packed).replace(b"b.md", b"c.md")
    bad_checksum = packed[:-8] + bytes(4) + packed[-4:]
    for path in folder({"a.tar": bad_header, "a.tgz": bad_checksum}).iterdir():
        assert "files may be missing or garbled" in problems(read(path))


def test_a_file_that_is_still_in_icloud_gives_a_warning(folder):
    assert "only in iCloud" in problems(read(folder(BEES | {".MEMORY.md.icloud": b"bplist"})))


def test_an_ambiguous_time_stays_missing_and_is_named():
    rows = [{"id": "1", "memory": "Keeps bees.", "hash": "h", "created_at": "01/02/2024 10:00"}]
    records = read_files({"list.json": json.dumps(rows, indent=1)})
    assert [claim.written_at for claim in records.claims] == [None]
    assert problems(records).startswith("list.json:6: The time “01/02/2024 10:00” is ambiguous")


def test_an_impossible_date_costs_no_other_front_matter():
    skill = "---\nname: a\ndate: 2026-13-45\ndescription: Keep bees warm.\n---\n"
    records = read_files({"memories/USER.md": "Is Ida.", "skills/a/SKILL.md": skill})
    assert said(records) == ["Is Ida.", "Keep bees warm."]


@pytest.fixture
def live(folder):
    """A home whose database is open, with its newest row only in the write-ahead log."""
    root = folder({"state.db": (SAMPLES / "hermes" / "state.db").read_bytes()})
    with closing(sqlite3.connect(root / "state.db", isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        columns = "messages (session_id, role, content, timestamp)"
        database.execute(f"INSERT INTO {columns} VALUES ('new', 'user', 'Just said.', 2e9)")
        yield root, database


def test_a_live_database_gives_the_rows_in_its_log(live, tmp_path):
    root, _ = live
    before = {path.name: path.read_bytes() for path in root.iterdir()}
    (tmp_path / "a.zip").write_bytes(zipped(before))
    both = [root / "state.db", root / "state.db-wal"]
    for paths in ([root], both[:1], both, both[::-1], [tmp_path / "a.zip"]):
        records = read(*paths)
        assert (records.messages[-1].text, "-wal" in problems(records)) == ("Just said.", False)
    assert {path.name: path.read_bytes() for path in root.iterdir()} == before


def test_a_database_that_closes_during_the_import_loses_no_row(live):
    root, database = live
    with open_paths([root], meaningful_folders()) as export:
        database.close()
        assert read_export(export, None, silent).messages[-1].text == "Just said."
