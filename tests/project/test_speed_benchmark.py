"""The benchmark's inputs are what it says they are. Nothing here is timed."""

import json

from click.testing import CliRunner

import memlens
from benchmarks import speed
from benchmarks.invented.chats import write_chats
from benchmarks.invented.workspace import write_workspace


def lines(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return [line for path in files for line in path.read_text().splitlines()]


def test_a_seed_gives_the_same_workspace_and_a_change_alters_only_its_share(tmp_path):
    for name, seed, changed in (("a", 1, 0), ("b", 1, 0), ("c", 1, 0.05), ("d", 2, 0)):
        write_workspace(tmp_path / name, 1000, seed, changed)
    a, b, c, d = (lines(tmp_path / name) for name in "abcd")
    assert a == b != d
    assert 25 < sum(old != new for old, new in zip(a, c, strict=True)) < 75


def test_the_workspace_is_read_whole_and_is_varied(tmp_path):
    write_workspace(tmp_path / "home", 500, seed=1)
    snapshot = memlens.load(tmp_path / "home")
    claims, different = snapshot.query("SELECT count(*), count(DISTINCT text) FROM claims").rows[0]
    assert (snapshot.layouts, snapshot.rows("FROM warnings")) == (["openclaw"], [])
    assert claims > 495 and different > 400


def test_every_invented_message_is_read(tmp_path):
    write_chats(tmp_path / "chats", megabytes=0.5, memories=10, seed=1)
    chats = json.loads((tmp_path / "chats/export/conversations.json").read_text())
    nodes = (node for chat in chats for node in chat["mapping"].values() if node["message"])
    written = {node["id"]: node["message"]["content"]["parts"][0].strip() for node in nodes}
    snapshot = memlens.load(tmp_path / "chats")
    assert dict(snapshot.query("SELECT native_id, text FROM messages").rows) == written
    assert snapshot.manifest.claims == 10


def test_the_benchmark_runs():
    options = ["--only", "workspace", "--scale", "0.005", "--words", "--no-pages"]
    result = CliRunner().invoke(speed.main, options, catch_exceptions=False)
    assert result.output.count("| Workspace") == 3
