import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from shutil import copytree

import pytest

from memlens.errors import MemlensError
from memlens.review import guide_rules
from memlens.review.guide_export import export_guide
from memlens.review.guide_rules import GUIDE
from memlens.review.queue import queue
from memlens.review.reviews import REVIEWS
from memlens.review.sheets import sheet
from tests.support.helpers import DATA, ROOT
from tests.support.reviewing import decided

# The process ends, with no clean-up, at the moment that it would make the named call.
DYING = """
import os, sys
from memlens.review import guide_rules
setattr(os, sys.argv[1], lambda *_: os._exit(9))
guide_rules.write_rule("Never saved.")
"""


def test_format_1_still_opens(home, hermes):
    copytree(DATA / "review-format-1", home / "review")
    [cedar] = [queued for queued in queue(hermes) if queued.review]
    filled = sheet(hermes, cedar)
    assert filled.fields["scope"] == "One prototype"
    assert filled.fields["decision"].startswith("Correct")
    assert sorted(rule.state for rule in GUIDE.read()) == ["approved", "draft", "retired"]
    assert "(the user said this): Keep Cedar out" in export_guide("text").text


@pytest.mark.parametrize("call", ["fsync", "replace"])
def test_dying_in_the_middle_of_a_save_loses_nothing(call):
    guide_rules.write_rule("Be brief.")
    assert subprocess.run([sys.executable, "-c", DYING, call], cwd=ROOT).returncode == 9
    guide_rules.write_rule("Use metric.")
    assert [rule.text for rule in GUIDE.read()] == ["Be brief.", "Use metric."]
    assert list(GUIDE.path.parent.glob("**/*.partial")) == []


def test_saves_at_the_same_time_are_all_kept():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(guide_rules.write_rule, [f"Rule {number}." for number in range(12)]))
    assert len(GUIDE.read()) == 12


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": 1, "items": [{"id"', "damaged"),
        ('{"format": 1, "items": [{"id": 3}]}', "damaged"),
        (json.dumps({"format": 2, "items": []}), "newer memlens"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone(content, message):
    GUIDE.path.write_text(content)
    with pytest.raises(MemlensError, match=message):
        guide_rules.write_rule("Be brief.")
    assert GUIDE.path.read_text() == content


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions.")
def test_only_the_owner_can_read_them(hermes):
    decided(hermes, "Office plants", "keep")
    guide_rules.write_rule("Be brief.")
    paths = (REVIEWS.path, GUIDE.path, GUIDE.path.parent)
    assert [path.stat().st_mode & 0o077 for path in paths] == [0, 0, 0]
