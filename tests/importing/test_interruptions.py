"""An import that is killed, cancelled or out of space, and programs that work at once."""

import os
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from memlens.importing.importer import QuickStart, import_paths, reanalyse
from memlens.runtime.jobs import Cancelled
from memlens.store import catalog
from tests.support.helpers import ROOT

SECRET_WORD = "zanzibarite"
KILL_AT = """
import os, signal, sys
from pathlib import Path
from memlens.importing.importer import import_paths
from memlens.store import catalog, drafts, manifest

owner, step = eval(sys.argv[1]), sys.argv[2]
real = getattr(owner, step)

def then_die(*arguments):
    real(*arguments)
    os.kill(os.getpid(), signal.SIGKILL)

setattr(owner, step, then_die)
import_paths([Path(sys.argv[3])], "notes")
"""


def texts(name):
    return [row["text"] for row in catalog.open_snapshot(name).rows("FROM claims")]


def holds(home, word):
    return any(word.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


def memlens(*arguments, **options):
    command = [sys.executable, "-m", "memlens", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, **options)


@pytest.fixture
def old(folder):
    return import_paths([folder({"notes.md": "- Keeps bees."})], "notes")


@pytest.fixture
def new(folder):
    return folder({"notes.md": f"- Collects {SECRET_WORD}."})


@pytest.mark.parametrize(
    ("owner", "step", "is_stored"),
    [
        ("drafts", "write_records", False),
        ("drafts", "write_analysis", False),
        ("catalog", "_take", False),
        ("manifest.Manifest", "save", True),
    ],
)
def test_a_kill_leaves_the_old_snapshot_or_the_new_one(home, old, new, owner, step, is_stored):
    killed = subprocess.run([sys.executable, "-c", KILL_AT, owner, step, new], cwd=ROOT)
    assert killed.returncode == -signal.SIGKILL
    assert texts("notes") == [f"Collects {SECRET_WORD}." if is_stored else "Keeps bees."]
    assert holds(home, SECRET_WORD)
    catalog.remove("notes")
    assert not holds(home, SECRET_WORD) and not holds(home, "Keeps bees")


@pytest.mark.parametrize("room", [0, 20_000, 300_000])
def test_a_disk_that_takes_no_more_gets_a_message_and_changes_nothing(home, old, folder, room):
    big = folder(
        {"notes.md": "\n".join(f"- Keeps {os.urandom(20).hex(' ')}." for _ in range(3000))}
    )
    before = set(home.rglob("*.duckdb"))

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    result = memlens("import", big, "--name", "notes", preexec_fn=limit)
    assert (result.returncode, "Traceback" in result.stderr) == (2, False)
    assert "Free some disk space" in result.stderr
    assert (texts("notes"), set(home.rglob("*.duckdb"))) == (["Keeps bees."], before)


def test_cancelling_at_any_step_leaves_nothing(home, new):
    steps = []
    import_paths([new], "notes", progress=lambda step, _: steps.append(step))
    catalog.remove("notes")
    for stop in dict.fromkeys(steps):

        def cancel(step, _, stop=stop):
            if step == stop:
                raise Cancelled

        with pytest.raises(Cancelled):
            import_paths([new], "notes", progress=cancel)
        assert (catalog.list_snapshots(), holds(home, SECRET_WORD)) == ([], False), stop


def test_a_preview_has_the_records_and_is_not_listed(new):
    seen = []

    def look(preview):
        rows = preview.rows("SELECT text, origin FROM claims")
        seen.append((rows, preview.manifest.analysed_with, catalog.list_snapshots()))

    stored = import_paths([new], quick_start=QuickStart(look))
    assert seen == [([{"text": f"Collects {SECRET_WORD}.", "origin": "unknown"}], "nothing", [])]
    assert catalog.list_snapshots() == [stored.manifest]


def test_programs_that_import_at_once_each_get_a_whole_snapshot(folder):
    facts = [f"Keeps {animal}." for animal in ("bees", "goats", "hens")]
    exports = [folder({"notes.md": f"- {fact}"}) / "notes.md" for fact in facts]
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda export: memlens("import", export), exports))
    assert [result.returncode for result in results] == [0, 0, 0]
    assert sorted(texts(name)[0] for name in ("notes", "notes-2", "notes-3")) == facts


def test_a_snapshot_stays_readable_while_another_program_replaces_it(old, new):
    with ThreadPoolExecutor(1) as pool:
        replacing = pool.submit(memlens, "import", new, "--name", "notes")
        seen = {"Keeps bees."}
        while not replacing.done():
            seen.update(texts("notes"))
    assert replacing.result().returncode == 0
    assert seen | set(texts("notes")) == {"Keeps bees.", f"Collects {SECRET_WORD}."}
    assert old.rows("SELECT text FROM claims") == [{"text": "Keeps bees."}]


def test_a_new_analysis_replaces_the_old_one_on_disk(home, old):
    again = reanalyse(old)
    assert list(home.rglob("analysis-*")) == [home / "snapshots" / again.manifest.analysis]


def test_a_snapshot_of_a_newer_memlens_is_not_cleared_away(home, old, new):
    (manifest,) = (home / "snapshots").glob("*.json")
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 99'))
    import_paths([new])
    assert (home / "snapshots" / old.manifest.records).exists()
