"""Reads the report. Apps write most of its prompts, so few of them are the person's speech."""

import re
from datetime import datetime
from typing import Any

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_mapping, as_text
from memlens.reading.export import Export, name_of
from memlens.reading.streams import json_items
from memlens.records import Speaker, stable_id

from ..chats.downloads import report_empty, warn_of_odd_records
from .layout import REQUESTS

# Each request and its file, by its identifier and a digest of its text.
Requests = dict[tuple[str, str], tuple[str, dict[str, Any]]]

EMPTY = (
    "This Apple Intelligence Report has no requests with text. It covers only the last 15 minutes "
    "unless you change that: set its duration to 7 days, use the device, and export it again."
)
_KEY = re.compile(r'"(modelRequests|privateCloudComputeRequests)"\s*:')
_NAME = re.compile(r"apple[ _]intelligence[ _]report.*", re.IGNORECASE)
# Serialised templates, control tokens, slots, JSON, and instructions addressed to a model.
_TEMPLATED = re.compile(
    r"^\s*[\[{]|\w\(\w+: |templateID|<[\w/|-]+>|\{\{|\n|^\s*(you are|system:|instructions?:)", re.I
)
_LONGEST_SPOKEN = 500
_PLACEHOLDER = re.compile(r"(<[\w-]+>\s*)*")
# Apple's own clock starts in 2001. Read as Unix time, its values fall before reports existed.
_APPLE_EPOCH = 978_307_200
_BEFORE_ANY_REPORT = 1_600_000_000


def find_reports(export: Export) -> list[str]:
    return [
        path
        for path in export.paths
        if export.is_json(path)
        and (_NAME.fullmatch(name_of(path)) or _KEY.search(export.peek(path, 4096)))
    ]


def read_reports(out: Collector, paths: list[str]) -> None:
    # Reports of the last seven days overlap.
    requests: Requests = {}
    for path in paths:
        with out.reading(path, out.use(REQUESTS)) as file:
            if not _collect(out, path, requests):
                report_empty(out, file, EMPTY)
    for key in sorted(requests, key=lambda key: _time(requests[key][1]) or datetime.min):
        _add_request(out, key[0], *requests[key])


def _collect(out: Collector, path: str, requests: Requests) -> bool:
    """Add a report's requests to `requests`, and say whether any of them has text."""
    if not out.export.members[path].size:
        return False
    held, odd = False, 0
    for item in json_items(out.export, path, "modelRequests"):
        request = as_mapping(item)
        texts = [request.get("prompt"), request.get("response")]
        odd += not (isinstance(item, dict) and all(isinstance(text, str | None) for text in texts))
        if any(map(_readable, texts)):
            held = True
            name = as_text(request.get("identifier"))
            name = name or stable_id("request", request.get("timestamp"), *texts)
            # Steps of one request can share its identifier.
            requests.setdefault((name, stable_id("", *texts)), (path, request))
    warn_of_odd_records(out, path, odd, "request")
    return held


def _add_request(out: Collector, session: str, path: str, request: dict[str, Any]) -> None:
    said: list[tuple[Speaker, str]] = [
        ("user" if _is_spoken(request) else "system", _readable(request.get("prompt"))),
        ("assistant", _readable(request.get("response"))),
    ]
    for speaker, text in said:
        if text:
            out.message(
                path,
                session,
                speaker,
                text,
                native_id=as_text(request.get("identifier")) or None,
                time=_time(request),
            )


def _is_spoken(request: dict[str, Any]) -> bool:
    """Whether it is a bare line put to Siri. Elsewhere, bare text is a mail or a page."""
    prompt = as_text(request.get("prompt")).strip()
    return (
        "siri" in as_text(request.get("clientIdentifier")).lower()
        and "summar" not in as_text(request.get("useCase")).lower()
        and len(prompt) <= _LONGEST_SPOKEN
        and not _TEMPLATED.search(prompt)
    )


def _readable(value: object) -> str:
    text = as_text(value).replace("<n>", "\n").strip()
    return "" if _PLACEHOLDER.fullmatch(text) else text


def _time(request: dict[str, Any]) -> datetime | None:
    stamp = request.get("timestamp")
    if isinstance(stamp, int | float) and stamp < _BEFORE_ANY_REPORT:
        return to_utc(stamp + _APPLE_EPOCH) if stamp > 1 else None
    return to_utc(stamp)
