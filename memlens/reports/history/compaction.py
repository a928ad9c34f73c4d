"""What the person said, and a conversation's summary left out."""

import re
from collections.abc import Iterator

from memlens.analysis import cues
from memlens.analysis.losses.base import place_of
from memlens.analysis.losses.requests import LONGEST_MESSAGE, to_remember
from memlens.analysis.quoting import is_pasted
from memlens.judging.choice import if_downloaded
from memlens.judging.local_models import READER
from memlens.judging.questions import KindChances, for_kind, said
from memlens.language.sentences import sentences
from memlens.language.words import keywords
from memlens.records import Message
from memlens.reports.history.loss import Loss
from memlens.reports.history.matching import holders
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

LONGEST_FACT = 200
# So many of the latest sentences are read, and this is the least chance that one is lasting.
MOST_READ, LASTING = 300, 0.9
_SPOKEN = "speaker = 'user' AND NOT undone AND NOT private"
_SUMMARY = r"(?is)^.{0,200}(context compaction|context summary|compacted|continued from a previous)"
_OWN = re.compile(r"\b(?:I|my|we|our)\b|^(?:please )?(?:always|never|from now on)\b", re.IGNORECASE)


def left_out_of_summaries(snapshot: Snapshot) -> Iterator[Loss]:
    """Lasting things that the person said before a conversation was compacted.

    Only the reader can tell what is lasting.
    """
    summaries = snapshot.rows(
        """FROM messages WHERE speaker = 'system' AND NOT from_memory
           AND (tool = 'compaction' OR regexp_matches(text, ?))
           QUALIFY position = max(position) OVER (PARTITION BY owner, session)""",
        [_SUMMARY],
    )
    omitted = []
    for summary in summaries:
        kept = keywords(summary["text"])
        query = f"FROM messages WHERE {_SPOKEN} AND session = ? AND position < ?"
        for row in snapshot.rows(query, [summary["session"], summary["position"]]):
            for fact in _of_themselves(row["text"]) if row["owner"] == summary["owner"] else ():
                if len((words := keywords(fact)) & kept) * 2 < len(words):
                    omitted.append((Message(**row), fact, summary["time"]))
    if not (omitted and (models := if_downloaded((READER,)))):
        return
    omitted = sorted(omitted, key=lambda omission: omission[0].position)[-MOST_READ:]
    kinds = models.read(KindChances, [for_kind(said(fact)) for _, fact, _ in omitted])
    omitted = [
        omission for omission, kind in zip(omitted, kinds, strict=True) if kind.lasting >= LASTING
    ]
    memories = inventory(snapshot).memories
    held_by = holders(((fact, message.owner) for message, fact, _ in omitted), memories)
    for message, fact, time in omitted:
        if not held_by[fact, message.owner].same:
            yield Loss(
                kind="dropped",
                text=fact,
                why="You said this before the conversation was compacted. Neither the summary nor "
                "any memory was found to say it.",
                time=time,
                place=place_of(message),
                owner=message.owner,
            )


def _of_themselves(message: str) -> Iterator[str]:
    for sentence in sentences(message[:LONGEST_MESSAGE]):
        is_fact = len(sentence) <= LONGEST_FACT and _OWN.search(sentence)
        if is_fact and not (
            cues.is_question(sentence) or is_pasted(message, sentence) or any(to_remember(sentence))
        ):
            yield sentence
