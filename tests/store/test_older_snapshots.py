import json
import zipfile

import pytest

import memlens
from memlens.errors import MemlensError
from memlens.eval import check_memory, offers, open_run
from memlens.importing.importer import add_list
from memlens.reports.findings import problems
from memlens.review.guide_rules import GUIDE
from memlens.review.reviews import REVIEWS
from tests.support.helpers import DATA, texts, with_models


@pytest.fixture
def stored(home):
    """A data folder as format 1 wrote it. It is never regenerated."""
    with zipfile.ZipFile(DATA / "stored-format-1.zip") as archive:
        archive.extractall(home)
    return home


@with_models
def test_a_snapshot_and_a_scenario_of_format_1_open_whole(stored):
    snapshot = memlens.load("mine")
    assert (len(texts(snapshot)), len(snapshot.sql("FROM messages"))) == (39, 96)
    assert "4 copies survive" in problems(snapshot)[0].headline
    [saved] = [offer.scenario for offer in offers(snapshot)[0] if offer.source == "saved"]
    assert len(check_memory(saved, snapshot).stale) == 4
    assert len(texts(add_list(snapshot, "Keeps bees."))) == 40


def test_a_newer_format_is_refused_and_left_alone(stored):
    [path] = stored.glob("snapshots/*.json")
    newer = json.dumps(json.loads(path.read_bytes()) | {"format": 99})
    path.write_text(newer)
    with pytest.raises(MemlensError, match="newer memlens"):
        memlens.load("mine")
    assert path.read_text() == newer


def test_a_snapshot_with_every_table_and_its_run_review_and_guide_open_whole(home):
    with zipfile.ZipFile(DATA / "stored-whole-1.zip") as archive:
        archive.extractall(home)
    snapshot = memlens.load("mine")
    held = {"claims": 39, "links": 61, "findings": 17, "aliases": 1, "methods": 3, "prompts": 13}
    assert {table: len(snapshot.sql(f"FROM {table}")) for table in held} == held
    assert open_run("20261225-192604-0cc5f3").verdict == "failed"
    [review] = REVIEWS.read()
    assert (review.decision, review.filled["passage"]) == (
        "keep",
        "Keep Cedar out of the next project.",
    )
    assert [rule.state for rule in GUIDE.read()] == ["draft"] * 6
