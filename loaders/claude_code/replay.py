"""Works out a file's versions from Write, Edit and MultiEdit calls, and logs its reads."""

from datetime import datetime
from functools import lru_cache

from memlens.language.words import keywords
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.records import Action, Claim, Message, Outcome, Recall, View

from ..history import FileVersions, LoggedChange, replay_versions, statements
from .notes import parse_note
from .transcripts import Call

_WRITING_TOOLS = ("Write", "Edit", "MultiEdit")
_DENIED = "The user doesn't want to"

# The old text, the new text, and whether every occurrence is replaced.
Replacement = tuple[str, str, bool]


def replay(
    out: Collector, view: View, path: str, claims: list[Claim], calls: list[Call]
) -> dict[str, Message]:
    """Log a file's reads and writes. Returns the call that last wrote each claim, by id."""
    calls = sorted(calls, key=lambda call: call.message.time or datetime.min)
    writing = [call for call in calls if call.tool in _WRITING_TOOLS]
    applied = [call for call in writing if call.result and not call.failed]
    failed = [_attempt(call) for call in writing if call.failed or not call.result]
    now = out.files[path].text if path in out.files else None
    versions = [
        FileVersions(call.message, call.message.time, _statements(before), _statements(after))
        for call, before, after in _versions(applied, now)
    ]
    _statements.cache_clear()
    stored = replay_versions(out, view, path, claims, versions, failed)
    reads = [
        call.result for call in calls if call.tool == "Read" and call.result and not call.failed
    ]
    worded = [(claim, keywords(claim.text)) for claim in claims if reads]
    for result in reads:
        _log_read(out, result, worded)
    return {claim.id: entry.write.message for entry, claim in stored if entry.write}


def _versions(calls: list[Call], now: str | None) -> list[tuple[Call, str, str]]:
    """The file before and after each call.

    The call that created a file is often in a transcript that has expired. Then an edit's text is
    found by undoing edits from the file as it is now, and failing that only its fragments are used.
    """
    undone: list[str | None] = []
    for call in reversed(calls):
        now = None if call.tool == "Write" else _edited(now, _reversed(_edits(call)))
        undone.append(now)
    versions = []
    text: str | None = None
    for call, earlier in zip(calls, reversed(undone), strict=True):
        known = [version for version in (call.original, text, earlier) if version is not None]
        if call.tool == "Write":
            text = as_text(call.arguments.get("content"))
            versions.append((call, known[0] if known else "", text))
            continue
        edits = _edits(call)
        for before in known:
            if (text := _edited(before, edits)) is not None:
                versions.append((call, before, text))
                break
        else:
            versions += [(call, old, new) for old, new, _ in edits]
    return versions


def _edits(call: Call) -> list[Replacement]:
    edits = map(as_mapping, as_list(call.arguments.get("edits")) or [call.arguments])
    return [
        (as_text(e.get("old_string")), as_text(e.get("new_string")), bool(e.get("replace_all")))
        for e in edits
    ]


def _reversed(edits: list[Replacement]) -> list[Replacement]:
    return [(new, old, everywhere) for old, new, everywhere in reversed(edits)]


def _edited(text: str | None, edits: list[Replacement]) -> str | None:
    """The text after the edits, or None if an edit has no single place in it."""
    for old, new, everywhere in edits:
        if text is None or not (text.count(old) == 1 or (everywhere and old and old in text)):
            return None
        text = text.replace(old, new)
    return text


@lru_cache(maxsize=2)
def _statements(text: str) -> list[str]:
    note = parse_note(text.replace("\r\n", "\n"))
    return statements([*filter(None, [note.description]), *note.blocks])


def _attempt(call: Call) -> LoggedChange:
    written = as_text(call.arguments.get("content")) or "\n".join(new for _, new, _ in _edits(call))
    action: Action = "add" if call.tool == "Write" else "replace"
    outcome: Outcome = "rejected" if call.failed else "unconfirmed"
    change = LoggedChange(call.message, call.message.time, action, outcome, written or None)
    change.old_text = "\n".join(old for old, _, _ in _edits(call)) or None
    change.declined = bool(call.result and call.result.text.startswith(_DENIED))
    return change


def _log_read(out: Collector, result: Message, claims: list[tuple[Claim, set[str]]]) -> None:
    shown = keywords(result.text)
    for claim, words in claims:
        written = claim.written_at if claim.time_basis == "logged" else None
        if written and result.time and written > result.time:
            continue
        if words and words <= shown:
            out.records.recalls.append(Recall(message=result.id, claim=claim.id, how="read"))
