"""An export that is too large is refused with the limit's name, and none can reach outside."""

import errno
import gzip
import io
import os
import pickle
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
import zstandard

from memlens.errors import DamagedFileError, MemlensError
from memlens.reading import limits
from memlens.reading.database import open_database
from memlens.reading.export import open_paths
from memlens.reading.safe_yaml import parse_yaml
from tests.support.reading import files_of, problems, read, read_files, said, tarred, zipped

BEES = {"notes.md": b"- Keeps bees."}
FILLER = {"notes.md": b"x" * 2_000_000}
OUTSIDE = "Outside the export."
posix = pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")


def entry(kind, **fields):
    one = tarfile.TarInfo()
    one.type = kind
    for name, value in fields.items():
        setattr(one, name, value)
    return one


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.zip", zipped(FILLER)),
        ("a.tgz", tarred(FILLER)),
        ("notes.md.gz", gzip.compress(FILLER["notes.md"])),
        ("a.zip", zipped({f"{n}.zip": zipped({"a.md": "x" * 400_000}) for n in range(9)})),
    ],
    ids=["zip", "tar", "gzip", "zips that are each within it"],
)
@pytest.mark.parametrize(
    ("limit", "named"), [("MOST_UNPACKED", r"\d+ GB"), ("ANY_GROWTH_UP_TO", "500 times")]
)
def test_what_unpacks_too_far_is_refused(folder, monkeypatch, name, data, limit, named):
    monkeypatch.setattr(limits, limit, 1_000_000)
    with pytest.raises(MemlensError, match=f"unpacks to more than the limit of {named}"):
        read(folder({name: data}) / name)


def test_a_large_archive_in_a_folder_costs_no_other_file(folder, monkeypatch):
    monkeypatch.setattr(limits, "MOST_UNPACKED", 1000)
    records = read(folder(BEES | {"a.zip": zipped(FILLER)}))
    assert said(records) == ["Keeps bees."]
    assert "a.zip unpacks to more than" in problems(records)


def test_too_many_files_are_refused_wherever_they_lie(folder, monkeypatch):
    monkeypatch.setattr(limits, "MOST_FILES", 5)
    four, six = ({f"{n}.md": b"- A note." for n in range(many)} for many in (4, 6))
    archives = {
        "a.zip": zipped(six),
        "nested.zip": zipped({"a.zip": zipped(four), "b.zip": zipped(four)}),
        "folders.tgz": tarred({name: entry(tarfile.DIRTYPE) for name in six}),
    }
    for path in (folder(six), *folder(archives).iterdir()):
        with pytest.raises(MemlensError, match="limit of 5 files"):
            read(path)


def test_too_many_archives_are_refused(folder, monkeypatch):
    monkeypatch.setattr(limits, "MOST_ARCHIVES", 2)
    with pytest.raises(MemlensError, match="limit of 2 archives"):
        read(folder({"a.zip": zipped({f"{n}.zip": zipped(BEES) for n in range(3)})}) / "a.zip")


def test_archives_are_opened_to_a_depth(folder):
    data = zipped(BEES)
    for _ in range(limits.DEEPEST_ARCHIVE):
        data = zipped({"a.zip": data})
    assert said(read(folder({"a.zip": data}) / "a.zip")) == ["Keeps bees."]
    with pytest.raises(MemlensError, match="limit of 3 deep"):
        read(folder({"a.zip": zipped({"a.zip": data})}) / "a.zip")


def test_folders_are_entered_to_a_depth(folder):
    files = BEES | {"a/" * 70 + "deep.md": "- Too deep."}
    for records in (read(folder(files)), read(folder({"a.zip": zipped(files)}) / "a.zip")):
        assert said(records) == ["Keeps bees."]
        assert "limit of 64 folders" in problems(records)


def test_a_tar_cannot_claim_an_endless_name(folder):
    header = entry(tarfile.GNUTYPE_LONGNAME, name="x", size=1 << 40).tobuf(tarfile.GNU_FORMAT)
    with pytest.raises(MemlensError, match="damaged or incomplete"):
        read(folder({"a.tar": header + bytes(2048)}) / "a.tar")


def test_an_endless_line_costs_only_its_file():
    records = read_files(BEES | {"long.md": "- Short.\n" + "x" * (limits.LONGEST_LINE + 1)})
    assert said(records) == ["Keeps bees."]
    assert (
        problems(records)
        == "long.md:2: One of its lines is over the limit of 2,000,000 characters."
    )


def test_a_saved_reply_that_is_too_large_names_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_TEXT", 1000)
    with pytest.raises(MemlensError, match="MB limit for one note or saved reply"):
        read_files({"get_all.json": files_of("mem0")["get_all.json"]})


def test_a_compressed_transcript_cannot_unpack_without_end():
    packed = zstandard.compress(bytes(limits.LARGEST_TEXT + 1))
    records = read_files(files_of("openclaw") | {"agents/main/sessions/a.jsonl.zst": packed})
    assert "more than the limit of 64 MB" in problems(records)


def test_deep_json_names_the_limit():
    with pytest.raises(MemlensError, match="nested too deeply"):
        read_files({"a.json": '{"memory": ' + "[" * 100_000})


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BOMB, "limit of 4 MB"),
        ("a: &a [*a]", "limit of 4 MB"),
        ("[" * 100_000, "limit of 100 levels"),
        ("a: !!python/object/apply:os.getcwd []", "could not determine a constructor"),
        ("a: !!bool maybe", "cannot be read"),
    ],
    ids=range(5),
)
def test_yaml_builds_nothing_but_plain_data_of_a_limited_size(text, cause):
    with pytest.raises(DamagedFileError, match=cause):
        parse_yaml(text)


def test_yaml_may_repeat_a_value_often():
    assert parse_yaml("- &a bees\n" + "- *a\n" * 99) == ["bees"] * 100


def test_a_full_disk_stops_the_import(folder, monkeypatch):
    class Full(io.BytesIO):
        def writelines(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    root, opener = folder({"a.zip": zipped(files_of("hermes")), "a.tgz": tarred(BEES)}), Path.open
    monkeypatch.setattr(Path, "open", lambda p, mode: Full() if "w" in mode else opener(p, mode))
    for path in root.iterdir():
        with pytest.raises(MemlensError, match=r"Could not save in .*No space left"):
            read(path)


def test_no_path_in_an_archive_leads_outside(folder, tmp_path):
    names = ("../a.md", "/tmp/a.md", "..\\a.md", "C:\\a.md", "b/../../a.md")
    files = BEES | dict.fromkeys(names, OUTSIDE.encode())
    for path in folder({"a.zip": zipped(files), "a.tgz": tarred(files)}).iterdir():
        records = read(path)
        assert said(records) == ["Keeps bees."]
        assert problems(records).count("leads outside the archive") == len(names)
    assert list(tmp_path.rglob("a.md")) == []


@posix
def test_links_pipes_and_devices_are_named_and_never_opened(folder):
    outside = folder({"a.md": OUTSIDE})
    root = folder(BEES | {"secrets/key.txt": "hunter2"})
    links = {"a.md": outside / "a.md", "memory": outside, "loop.md": "loop.md"}
    for name, target in (links | {"key.md": "secrets/key.txt"}).items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.md")
    kinds = (tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE, tarfile.CHRTYPE)
    odd = {f"{n}.md": entry(kind, linkname=str(outside / "a.md")) for n, kind in enumerate(kinds)}
    for path, warned in ((root, 5), (folder({"a.tgz": tarred(BEES | odd)}) / "a.tgz", 4)):
        records = read(path)
        assert (said(records), len(records.warnings)) == (["Keeps bees."], warned)
    with pytest.raises(MemlensError, match="A pipe"):
        read(root / "pipe.md")


def test_imports_and_citations_stay_inside(folder):
    root = folder({"outside.md": OUTSIDE, "export/memory/bank/world.md": ""})
    outside, export = (root / "outside.md").as_posix(), root / "export"
    (export / "memory/bank/world.md").write_text("- Keeps bees. (src: ../outside.md:1)")
    (root / "project").mkdir()
    (root / "project/CLAUDE.md").write_text(f"- Use tabs.\n\n@../outside.md\n\n@{outside}\n")
    cited, imported = read(export), read(root / "project")
    assert (said(cited), said(imported)) == (["Keeps bees."], ["Use tabs."])
    assert OUTSIDE not in str([cited, imported])
    assert problems(imported).count("leads outside this export") == 2


def test_a_pickle_is_never_loaded(tmp_path):
    class Planted:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    planted = dict.fromkeys(("storage.sqlite", "store.pkl"), pickle.dumps(Planted()))
    assert said(read_files(files_of("mem0") | planted)) == said(read_files(files_of("mem0")))
    assert not (tmp_path / "ran").exists()


def rows(path, table):
    with open_paths([path], frozenset()) as export, open_database(export, path.name) as database:
        return list(database.rows(table))


def test_a_databases_own_sql_is_never_run(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "a.db")) as database:
        database.executescript(
            """CREATE TABLE facts (content);
               INSERT INTO facts VALUES ('Keeps bees.');
               ALTER TABLE facts ADD COLUMN made AS (upper(content));
               CREATE TRIGGER t AFTER INSERT ON facts BEGIN DELETE FROM facts; END;
               CREATE VIRTUAL TABLE texts USING fts5(content);
               CREATE VIEW endless AS
                   WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n;"""
        )
    assert rows(path, "facts") == [{"content": "Keeps bees."}]
    for name in ("endless", "texts"):
        with pytest.raises(DamagedFileError, match=f"no {name} table"):
            rows(path, name)


def test_a_database_whose_pages_repeat_is_damaged(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "a.db")) as database:
        database.executescript(
            "PRAGMA page_size = 512; CREATE TABLE t (a); INSERT INTO t VALUES (1)"
        )
    data = bytearray(path.read_bytes())
    pages, leaf = [], data[512:]
    # Each of ten pages points to the next 41 times over, so one row stands for 41 ** 10.
    for number in range(3, 13):
        below = number.to_bytes(4)
        head = b"\5\0\0" + (40).to_bytes(2) + (500).to_bytes(2) + b"\0" + below
        pages.append((head + (500).to_bytes(2) * 40).ljust(500, b"\0") + (below + b"\1").ljust(12))
    data[28:32] = (12).to_bytes(4)
    path.write_bytes(data[:512] + b"".join(pages) + leaf)
    with pytest.raises(DamagedFileError, match="its rows never end"):
        rows(path, "t")
