"""Corrections are written as dated lines, since a Bot reads no others."""

from datetime import UTC, datetime

from memlens.vendor.fixing import Fixing, Syntax

_FACTS = Syntax(entry=lambda text: f"- ({datetime.now(UTC):%Y-%m-%d}) {text}")

FIXING = Fixing(
    syntax=lambda _view: _FACTS,
    caution="If this folder is a download, put the corrected files back where the Bots run.",
)
