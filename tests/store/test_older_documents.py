"""Decisions, cached answers, the suite's report and fix journals, as format 1 wrote them."""

import json
import zipfile

import pytest

from memlens.eval import AnswerCache, suite
from memlens.fixing.source import SourceFolder
from memlens.fixing.undoing import undo_fix
from memlens.store import link_decisions
from memlens.store.fix_journal import Journal
from memlens.store.json_store import NewerFormatError
from tests.support.helpers import DATA


@pytest.fixture(autouse=True)
def source(home, folder):
    """The fixed folder. The archives are never regenerated."""
    for name in ("stored-rest-1.zip", "stored-runs-1.zip"):
        with zipfile.ZipFile(DATA / name) as archive:
            archive.extractall(home)
    source = SourceFolder.at(folder({"memories/USER.md": "Lives in Turin.\n§\nKeeps bees."}))
    (home / "fixes" / "source").rename(Journal(source.path)._folder)
    return source


def test_each_opens(source):
    assert [(one.dst, one.verdict) for one in link_decisions.stored()] == [("claim-2", "rejected")]
    assert AnswerCache().get("0" * 64) == "Turin."
    assert len(suite.last_report().outcomes) == 1
    undo_fix(source)
    assert (source.path / "memories/USER.md").read_text("utf-8").startswith("Lives in Oslo.")


def test_a_newer_format_is_named_and_a_newer_cache_is_passed_over(home, source, cli):
    for path in home.rglob("*.json"):
        path.write_text(json.dumps(json.loads(path.read_bytes()) | {"format": 99}))
    for read in (link_decisions.stored, lambda: undo_fix(source)):
        with pytest.raises(NewerFormatError, match="Upgrade"):
            read()
    assert "1 run stored by a newer memlens" in cli("runs", "list").stderr
    assert (AnswerCache().get("0" * 64), suite.last_report()) == (None, None)
