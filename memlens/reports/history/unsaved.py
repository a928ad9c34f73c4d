"""What was said or written, and did not reach memory."""

import re
from collections import defaultdict
from collections.abc import Iterator

from memlens.analysis import cues
from memlens.analysis.quoting import is_pasted
from memlens.judging.choice import available
from memlens.judging.local_models import READER
from memlens.judging.questions import KindChances, for_kind, said
from memlens.language.sentences import sentences, shorten
from memlens.language.words import keywords
from memlens.records import Claim, Message
from memlens.reports import labels
from memlens.reports.history.loss import Loss
from memlens.reports.history.matching import holders
from memlens.reports.history.requests import LONGEST_MESSAGE, MAY_ASK, to_remember
from memlens.store.inventory import inventory
from memlens.store.snapshot import Row, Snapshot

LONGEST_FACT = 200
# So many of the latest sentences are read, and this is the least chance that one is lasting.
MOST_READ, LASTING = 300, 0.9
_SPOKEN = "speaker = 'user' AND NOT undone AND NOT private"
_SUMMARY = r"(?is)^.{0,200}(context compaction|context summary|compacted|continued from a previous)"
_OWN = re.compile(r"\b(?:I|my|we|our)\b|^(?:please )?(?:always|never|from now on)\b", re.IGNORECASE)
_ERROR = re.compile(r"""\berror\W{1,4}([^\n"]{4,})""", re.IGNORECASE)
_FAILURES = {
    "rejected": "was rejected",
    "staged": "was left waiting for approval",
    "unconfirmed": "has no result in the log",
}


def unmet_requests(snapshot: Snapshot) -> Iterator[Loss]:
    held = inventory(snapshot)
    rows = snapshot.rows(f"FROM messages WHERE {_SPOKEN} AND regexp_matches(text, ?)", [MAY_ASK])
    asked = [(Message(**row), *request) for row in rows for request in to_remember(row["text"])]
    held_by = holders(((subject, said.owner) for said, _, subject in asked), held.memories)
    written: dict[str, list[Claim]] = defaultdict(list)
    links = snapshot.rows(
        """SELECT src, dst FROM links WHERE kind = 'source' AND basis <> 'inferred'
           UNION SELECT claim, said.id FROM writes JOIN messages m ON m.id = message
                 ASOF JOIN (FROM messages WHERE speaker = 'user') said
                      ON said.session = m.session AND said.position < m.position
                 WHERE claim IS NOT NULL"""
    )
    for link in links:
        written[link["dst"]].append(held.by_id[link["src"]])
    for message, words, subject in asked:
        # What was written in reply may word it quite differently, or in another language.
        is_all = len(words) * 2 > len(message.text)
        replies = (is_all or keywords(subject) & keywords(m.text) for m in written[message.id])
        same, against = held_by[subject, message.owner]
        if same or any(replies):
            continue
        why = "No memory in this export was found to say this."
        if other := next((memory for memory in against if memory.status == "current"), None):
            why = f"Memory says otherwise: “{shorten(other.text, 160)}”"
        yield Loss(
            kind="unsaved",
            text=words,
            why=why + _reply(snapshot, message),
            time=message.time,
            place=_place(message),
            owner=message.owner,
        )


def failed_writes(snapshot: Snapshot) -> Iterator[Loss]:
    rows = snapshot.rows(
        """SELECT DISTINCT w.*, m.owner, m.path, m.line, m.position, m.session
           FROM writes w LEFT JOIN messages m ON m.id = w.message
           WHERE outcome IN ('rejected', 'staged') OR (outcome = 'unconfirmed' AND claim IS NULL)
           ORDER BY position, w.text"""
    )
    held_by = holders(
        ((row["text"] or "", row["owner"]) for row in rows), inventory(snapshot).memories
    )
    for row in rows:
        same = held_by[row["text"] or "", row["owner"]].same
        attempt = "Removing this" if row["action"] == "remove" else "Saving this"
        why = f"{attempt} {_FAILURES[row['outcome']]}.{_error(snapshot, row)}"
        if row["action"] == "remove" and any(memory.status == "current" for memory in same):
            why += " Memory still holds it."
        yield Loss(
            kind="rejected",
            text=row["text"] or "(The log omits its words.)",
            why=why,
            time=row["time"],
            place=f"{row['path']}, session {row['session']}" if row["path"] else row["view"],
            owner=row["owner"],
            saved=same[0] if same and row["action"] != "remove" else None,
        )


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
    if not (omitted and (models := available(needed=(READER,)))):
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
                place=_place(message),
                owner=message.owner,
            )


def _of_themselves(message: str) -> Iterator[str]:
    for sentence in sentences(message[:LONGEST_MESSAGE]):
        is_fact = len(sentence) <= LONGEST_FACT and _OWN.search(sentence)
        if is_fact and not (
            cues.is_question(sentence) or is_pasted(message, sentence) or any(to_remember(sentence))
        ):
            yield sentence


def _reply(snapshot: Snapshot, message: Message) -> str:
    """The assistant's promise, if it made one."""
    query = """SELECT speaker, text FROM messages WHERE session = ? AND position > ?
               AND speaker IN ('user', 'assistant') AND text <> '' ORDER BY position LIMIT 1"""
    for row in snapshot.rows(query, [message.session, message.position]):
        if row["speaker"] == "assistant" and cues.ACKNOWLEDGEMENT.search(row["text"][:200]):
            return f" The assistant answered “{shorten(row['text'], 120)}”"
    return ""


def _error(snapshot: Snapshot, write: Row) -> str:
    if write["outcome"] != "rejected" or write["position"] is None:
        return ""
    query = """SELECT speaker, tool, text FROM messages WHERE session = $1
               AND position BETWEEN $2 - 1 AND $2 + 1 AND position <> $2 ORDER BY position DESC"""
    around = snapshot.rows(query, [write["session"], write["position"]])
    # Of several calls made at once, the next result may be another's.
    at_once = any(row["speaker"] == "assistant" and row["tool"] for row in around)
    if not around or around[0]["speaker"] != "tool" or at_once:
        return ""
    result = around[0]
    named = _ERROR.search(result["text"])
    return f" The tool said “{shorten(named[1] if named else result['text'], 200)}”"


def _place(message: Message) -> str:
    return f"{labels.place(message)}, {labels.chat(message)}"
