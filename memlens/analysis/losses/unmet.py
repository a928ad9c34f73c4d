"""Requests to remember that no memory answers."""

from collections import defaultdict
from collections.abc import Iterator

from memlens.analysis import cues
from memlens.analysis.corpus import share_owner
from memlens.analysis.losses.base import Log, Missing, place_of, unsaved_claim
from memlens.analysis.losses.requests import to_remember
from memlens.judging.questions import said
from memlens.language.sentences import shorten
from memlens.language.words import keywords
from memlens.records import Claim, Message, View
from memlens.records.conclusions import Lost

# A memory this near in meaning may be the request in other words. So many are compared.
ALIKE, MOST_COMPARED = 0.45, 500


def unmet_requests(log: Log) -> Iterator[Missing]:
    asked = [
        (message, *request) for message in log.may_ask for request in to_remember(message.text)
    ]
    held_by = log.holders(((subject, m.owner) for m, _, subject in asked), log.records.claims)
    cited: dict[str, list[Claim]] = defaultdict(list)
    for link in log.links if asked else ():
        if link.kind == "source" and link.basis != "inferred":
            cited[link.dst].append(log.corpus.claims[link.src])
    for message, words, subject in log.corpus.progress.each(asked):
        writes = log.writes_in_turn[message.id]
        written = [*cited[message.id], *(log.corpus.claims[w.claim] for w in writes if w.claim)]
        # What was written in reply may word it quite differently, or in another language.
        is_all = len(words) * 2 > len(message.text)
        same, against = held_by[subject, message.owner]
        if same or any(is_all or keywords(subject) & keywords(m.text) for m in written):
            continue
        why = "No memory in this export was found to say this."
        if other := next((memory for memory in against if memory.status == "current"), None):
            why = f"Memory says otherwise: “{shorten(other.text, 160)}”"
        promise = _promise(log, message)
        lost = Lost(
            kind="unsaved",
            text=words,
            why=f"{why} The assistant answered “{shorten(promise, 120)}”" if promise else why,
            time=message.time,
            place=place_of(message),
            owner=message.owner,
        )
        # A write in reply either saved it, or is a failure with a finding of its own.
        view = None if writes or against else _memory_for(log, message)
        if view and _is_surely_missing(log, message, subject, bool(promise)):
            yield Missing(lost, "requested", unsaved_claim(view, message.path, lost), asked=True)
        else:
            yield Missing(lost, "requested")


def _memory_for(log: Log, message: Message) -> View | None:
    """Where the assistant would have kept it, if the export holds that and not just a log of it."""
    layout = log.corpus.layout_of.get(message.path)
    views = (
        view
        for view in log.records.views
        if view.layout == layout and share_owner(view.owner, message.owner)
        if view.stage == "memory" and not view.authored
        if view.key in log.sent or view.key in log.listed
    )
    return next(views, None)


def _is_surely_missing(log: Log, message: Message, subject: str, was_promised: bool) -> bool:
    if log.resembling(subject, message.owner) or log.was_unwanted(subject, message.time):
        return False
    if not (models := log.corpus.judge.models):
        return was_promised
    if not log.is_lasting(said(subject)):
        return False
    own = (memory for memory in log.current if share_owner(memory.owner, message.owner))
    since = [m for m in own if not (m.written_at and message.time and m.written_at < message.time)]
    pairs = [(subject, memory.text) for memory in since if not memory.view.authored]
    return not pairs or (len(pairs) <= MOST_COMPARED and max(models.likeness(pairs)) < ALIKE)


def _promise(log: Log, message: Message) -> str:
    session, at = log.around(message)
    spoken = (m for m in session[at + 1 :] if m.speaker in ("user", "assistant") and m.text)
    reply = next(spoken, None)
    is_promise = reply and reply.speaker == "assistant"
    return (
        reply.text if reply and is_promise and cues.ACKNOWLEDGEMENT.search(reply.text[:200]) else ""
    )
