"""What sessions show of a memory folder: who wrote each note, and which lines a reply cited."""

import re
from collections import defaultdict

from memlens.reading.collector import Collector
from memlens.reading.export import name_of
from memlens.records import Claim, Message, Recall, Write

from .layout import NOTES
from .sessions import Session

_CITED = re.compile(r"^([\w./-]+\.md):(\d{1,9})-(\d{1,9})\|", re.MULTILINE)
_UNCHANGED = "The summary is still as it was before this note was written."


def follow_sessions(
    out: Collector, folder: str, claims: list[Claim], sessions: list[Session], opening: str
) -> None:
    """`opening` is the summary as a session would get it today."""
    by_path: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        by_path[claim.path].append(claim)
    unplaced = {
        name_of(path): own for path, own in by_path.items() if own[0].view.name == NOTES.name
    }
    for session in sessions:
        is_unchanged = bool(session.summary) and f"\n{session.summary}\n=" in opening
        for call in session.calls:
            for name in [name for name in unplaced if name in call.text]:
                # A call that only reads a note has its name, but not its words.
                if not any(_has_words(call.text, claim) for claim in unplaced[name]):
                    continue
                for claim in unplaced.pop(name):
                    if call.time:
                        claim.written_at, claim.time_basis = call.time, "logged"
                    claim.note = claim.note or (_UNCHANGED if is_unchanged else None)
                    out.records.writes.append(_write_of(claim, call))
        # Line numbers mean nothing once the files have been generated again.
        for reply, cited in session.citing if is_unchanged else ():
            out.records.recalls += [
                Recall(message=reply.id, claim=claim.id, how="cited")
                for path, first, last in _CITED.findall(cited)
                for claim in by_path.get(folder + path, ())
                if int(first) <= (claim.line or 0) <= int(last)
            ]


def _has_words(call: str, claim: Claim) -> bool:
    return all(word in call for word in re.findall(r"\w+", claim.text))


def _write_of(claim: Claim, call: Message) -> Write:
    return Write(
        message=call.id,
        time=call.time,
        layout=claim.layout,
        view=claim.view.name,
        action="add",
        text=claim.text,
        claim=claim.id,
    )
