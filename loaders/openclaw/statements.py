"""Tells what a note asserts from the stock text and the logs that OpenClaw leaves in it."""

import re
from functools import lru_cache

from memlens.language.dates import find_date
from memlens.reading.blocks import Block, parse
from memlens.reading.pieces import kind_in_daily_note, logical_blocks
from memlens.records import View

from ..history import statements
from .stock import is_stock

_SILENT_REPLY = re.compile(r"(?:.{0,60}\W)?(?:HEARTBEAT_OK|NO_REPLY)\W*", re.DOTALL)
_HEARTBEAT_RUN = re.compile(
    r"heartbeat (?:check|log|poll|run)|heartbeat.{0,200}\d:\d\d|\d:\d\d.{0,200}heartbeat",
    re.IGNORECASE,
)
_REPORT_FILE = re.compile(r"(?<![a-z])(?:report|audit|handoff|log)(?![a-z])", re.IGNORECASE)
_UNFILLED = re.compile(r"\w+ (?:\.\.\.|…)")


def debris_kind(name: str, block: Block, in_daily_note: bool = False) -> str | None:
    """What a block of the file with this name is, if it is no memory."""
    if not block.is_prose:
        return None
    if is_stock(name, block.text) or _UNFILLED.fullmatch(block.text):
        return "template"
    # An agent files its reports among the topic notes.
    if _is_report(name) and kind_in_daily_note(block.text, block) == "log":
        return "log"
    if in_daily_note and (_is_heartbeat(block.heading or "") or _is_silent_reply(block.text)):
        return "log"
    return None


@lru_cache(maxsize=16)
def _is_heartbeat(heading: str) -> bool:
    return bool(_HEARTBEAT_RUN.search(heading))


def _is_silent_reply(text: str) -> bool:
    return "_" in text and bool(_SILENT_REPLY.fullmatch(text))


@lru_cache(maxsize=16)
def _is_report(name: str) -> bool:
    return bool(_REPORT_FILE.search(name))


def statements_in(view: View, name: str, text: str) -> list[str]:
    """What some Markdown from the file with this name asserts."""
    is_daily = bool(find_date(name[:10]))
    return [
        text
        for block in logical_blocks(parse(text).blocks)
        if not debris_kind(name, block, is_daily)
        for text in statements([block], in_diary=view.stage == "note")
        if not (is_daily and kind_in_daily_note(text, block))
    ]
