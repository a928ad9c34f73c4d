import json
import subprocess
import sys

import pytest

import memlens
from memlens import eval as evaluation
from memlens.errors import MemlensError
from memlens.review.removal import quoting, remove
from memlens.store import catalog
from tests.review.test_removal import MARKER, holding, worked_on
from tests.support.helpers import ROOT, texts, write_files

KILLED = """
import os, memlens
from memlens.review import renaming
renaming.GUIDE.changing = lambda: os._exit(9)
memlens.rename("mine", "market")
"""


@pytest.fixture(autouse=True)
def refreshed(folder):
    worked_on(folder, "mine", MARKER)
    write_files(catalog.find("mine").paths[0], {"memories/USER.md": "Prefers the shops."})
    memlens.refresh("mine")


def assert_all_followed(home):
    [version] = catalog.earlier_versions("market")
    assert {m.name for m in catalog.list_snapshots()} == {"market", version.name}
    assert MARKER in texts(memlens.load(version.name))[0]
    [run] = evaluation.list_runs()
    assert run.export == evaluation.open_run(run.run).export == "market"
    assert holding(home, '"export": "mine"') == holding(home, '"name": "mine') == set()
    assert holding(home, '"export": "market"') == {"answers", "review", "runs"}
    assert quoting("market").summary == "1 run, 1 review, 1 guide rule and 1 saved test"
    remove("market", with_runs_and_reviews=True)
    assert holding(home, MARKER) == set()


def test_everything_follows_a_rename(cli, home):
    done = cli("rename", "mine", "market", "--json")
    assert json.loads(done.stdout) == {"renamed": "mine", "name": "market"}
    assert_all_followed(home)


def test_a_killed_rename_leaves_both_names_and_can_be_finished(home):
    assert subprocess.run([sys.executable, "-c", KILLED], cwd=ROOT).returncode == 9
    assert texts(memlens.load("mine")) == texts(memlens.load("market")) == ["Prefers the shops."]
    memlens.rename("mine", "market")
    assert_all_followed(home)


def test_removing_one_name_after_a_killed_rename_leaves_the_other_whole():
    subprocess.run([sys.executable, "-c", KILLED], cwd=ROOT)
    catalog.remove("mine")
    assert [len(texts(memlens.load(m.name))) for m in catalog.list_snapshots()] == [1, 1]


def test_a_taken_or_bad_name_changes_nothing(folder):
    worked_on(folder, "other", "Wombatville")
    before = catalog.list_snapshots()
    for name in ("other", "a/b", " "):
        with pytest.raises(MemlensError, match="name"):
            memlens.rename("mine", name)
    assert catalog.list_snapshots() == before
