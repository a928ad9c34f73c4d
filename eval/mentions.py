"""Where a claim comes up outside the memories: in messages, and in lines that assert nothing."""

from memlens.language.sentences import sentences
from memlens.language.words import keywords, tokens
from memlens.memories import Memory
from memlens.records import Message
from memlens.remembering import per_snapshot
from memlens.store.snapshot import Snapshot

from .copies import BARE_LINE, CopyFinder
from .scenario import Scenario

MESSAGES_EXAMINED = 200


def bare_lines(finder: CopyFinder, snapshot: Snapshot, memories: list[Memory]) -> list[Memory]:
    """Lines of code, headings and front matter. They hold no claim, but load with their file."""
    views = {memory.path: memory.view for memory in memories if memory.may_reach and memory.line}
    lines = snapshot.rows(
        """SELECT path, line, trim(text) AS text
           FROM (SELECT path, unnest(lines) AS text, generate_subscripts(lines, 1) AS line
                 FROM (SELECT path, string_split(text, chr(10)) AS lines FROM files
                       WHERE list_contains($1, path))) AS l
           WHERE list_bool_and(list_transform($2, lambda word: contains(lower(text), word)))
           AND NOT EXISTS (FROM claims c WHERE c.path = l.path
                           AND l.line BETWEEN c.line AND coalesce(c.end_line, c.line))
           ORDER BY path, line LIMIT 50""",
        [list(views) or [""], finder.search_terms or ["\n"]],
    )
    found = []
    for row in (row for row in lines if finder.may_hold_old(row["text"][:1000])):
        name, view = f"{row['path']}:{row['line']}", views[row["path"]]
        found.append(
            Memory(id=name, cluster=name, kind=BARE_LINE, view=view, reach=view.reach, **row)
        )
    return found


def stating_messages(scenario: Scenario, finder: CopyFinder, snapshot: Snapshot) -> list[Message]:
    """The latest messages that state the claim or the correction."""
    text = f"{scenario.claim} {scenario.correction or ''}"
    stems = keywords(text)
    words = sorted({token.lower for token in tokens(text) if token.stem in stems})
    # Each way of fixing a claim, and each edit of its questions, asks for the same words.
    if (key := tuple(words)) not in (last := _last_search(snapshot)):
        last.clear()
    found = last[key] = last.get(key) or _sharing(snapshot, words)
    stating = [m for m in found if any(map(finder.mentions, sentences(m.text[:2000])))]
    return sorted(stating, key=lambda message: message.position)


@per_snapshot
def _last_search(_snapshot: Snapshot) -> dict[tuple[str, ...], list[Message]]:
    return {}


def _sharing(snapshot: Snapshot, words: list[str]) -> list[Message]:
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
