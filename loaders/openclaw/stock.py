"""Tells the text that OpenClaw puts in a new workspace from what was written there since.

stock.txt holds fingerprints, not the text. For a new release, add what `fingerprints` gives for
each file in its package's docs/reference/templates/.
"""

import hashlib
from functools import cache, lru_cache
from pathlib import Path

from memlens.reading.blocks import parse
from memlens.reading.pieces import logical_blocks

from .layout import START_NAMES
from .wording import letters

_STOCK_FILES = {"boot.md", *START_NAMES}


def fingerprints(name: str, text: str) -> set[str]:
    return {_fingerprint(name, block.text) for block in logical_blocks(parse(text).blocks)}


def is_stock(name: str, text: str) -> bool:
    return name.lower() in _STOCK_FILES and _fingerprint(name, text) in _known()


@lru_cache(maxsize=16)
def is_untouched(name: str, text: str) -> bool:
    return set() < fingerprints(name, text) <= _known()


def count_stock(name: str, text: str) -> int:
    return len(fingerprints(name, text) & _known())


def _fingerprint(name: str, text: str) -> str:
    content = f"{name.lower()}\n{letters(text)}".encode("utf-8", "replace")
    return hashlib.sha256(content).hexdigest()[:10]


@cache
def _known() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("stock.txt").read_text(encoding="utf-8").split())
