"""Exports kept beside the repository, in ../shared. They are skipped where that is absent."""

import pytest

import memlens
from tests.support.helpers import ROOT, column

SHARED = ROOT.parent / "shared"
PATTERNS = {
    "samples/hermes": ("home", "exports/*", "providers", "providers/*"),
    "samples/hindsight": ("[0-9]*", "[0-9]*/api", "**/*.zip", "variants/*"),
    "samples/honcho": ("[0-9]*",),
    "samples/mem0": ("[0-9]*", "variants/*"),
    "public": ("*/*", "**/conversations.json", "**/*_example.json", "**/0*.json"),
}
EXPORTS = sorted(
    path.relative_to(SHARED).as_posix()
    for folder, patterns in PATTERNS.items()
    for pattern in patterns
    for path in (SHARED / folder).glob(pattern)
)


@pytest.mark.parametrize("export", EXPORTS)
def test_it_loads_as_a_vendors_export_with_nothing_damaged(export):
    snapshot = memlens.load(SHARED / export)
    assert snapshot.layouts
    assert "plain" not in snapshot.layouts
    assert column(snapshot, "SELECT path FROM files WHERE outcome = 'damaged'") == []
