"""Where a claim or its correction comes up in the conversations."""

from memlens.analysis.copies.finder import CopyFinder
from memlens.language.sentences import sentences
from memlens.language.statement import read
from memlens.language.words import keywords, tokens
from memlens.records import Message
from memlens.store.caching import per_snapshot
from memlens.store.snapshot import Snapshot

MESSAGES_EXAMINED = 200


def stating_messages(finder: CopyFinder, snapshot: Snapshot) -> list[Message]:
    """The latest messages that state the claim or the correction."""
    text = f"{finder.claim} {finder.correction}"
    stems = keywords(text)
    words = sorted({token.lower for token in tokens(text) if token.stem in stems})
    # Each way of fixing a claim, and each edit of its questions, asks for the same words.
    if (key := tuple(words)) not in (last := _last_search(snapshot)):
        last.clear()
    candidates = last[key] = last.get(key) or _messages_with(snapshot, words)

    def states_a_side(sentence: str) -> bool:
        if stems.isdisjoint(keywords(sentence)):
            return False
        return finder.change.is_touched_on(read(sentence, finder.people))

    stating = [m for m in candidates if any(map(states_a_side, sentences(m.text[:2000])))]
    return sorted(stating, key=lambda message: message.position)


@per_snapshot
def _last_search(_snapshot: Snapshot) -> dict[tuple[str, ...], list[Message]]:
    return {}


def _messages_with(snapshot: Snapshot, words: list[str]) -> list[Message]:
    shared = " + ".join(["contains(lowered, ?)::INT"] * len(words) or ["0"])
    rows = snapshot.rows(
        f"""FROM messages WHERE position IN (
                SELECT position FROM (
                    SELECT position, {shared} AS shared FROM (
                        SELECT position, lower(text) AS lowered FROM messages
                        WHERE speaker IN ('user', 'assistant')))
                WHERE shared > 0 ORDER BY shared DESC, position DESC LIMIT ?)""",
        [*words, MESSAGES_EXAMINED],
    )
    return [Message(**row) for row in rows]
