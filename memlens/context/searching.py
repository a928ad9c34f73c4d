"""Past conversations that a question would find."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from memlens.context.builder import ContextBuilder
from memlens.context.stored import prompting_of
from memlens.loaders import layouts
from memlens.prompting import Entry, Found, Search
from memlens.records import Message, View
from memlens.store.caching import per_snapshot
from memlens.store.snapshot import Snapshot

_Archive = tuple[list[Message], Callable[[str], Found]]


@dataclass(frozen=True, slots=True)
class ArchiveSearch:
    """A search of past chats. It runs only if the model asks, so is no part of a session's text."""

    view: View
    method: str
    messages: list[Message]
    hits: list[Message]
    # Messages that match and are not returned, with the reason.
    passed_over: list[tuple[Message, str]]


def archive_search(
    snapshot: Snapshot, builder: ContextBuilder, question: str
) -> list[ArchiveSearch]:
    searches, owner, known = [], builder.session.owner, _archives(snapshot)
    for view, search in _searchable(snapshot, builder):
        if search.index and (view.layout, owner) not in known:
            messages = _messages(snapshot, view.layout, owner)
            entries = [Entry(text=message.text, context=message.session) for message in messages]
            settings = builder.stored.settings_of(view.layout, owner)
            known[view.layout, owner] = messages, search.index(entries, settings)
        messages, find = known[view.layout, owner]
        ranking = find(question)
        hits = [messages[hit.number] for hit in ranking.hits]
        passed = [(messages[number], why) for number, why in sorted(ranking.passed_over.items())]
        if messages:
            searches.append(ArchiveSearch(view, search.method, messages, hits, passed))
    return searches


@per_snapshot
def _archives(_snapshot: Snapshot) -> dict[tuple[str, str | None], _Archive]:
    return {}


def _searchable(snapshot: Snapshot, builder: ContextBuilder) -> Iterator[tuple[View, Search]]:
    """The layouts' archives. They hold no claims, so a snapshot may lack their views."""
    for layout in filter(None, map(layouts().get, snapshot.layouts)):
        for view in layout.views:
            search = prompting_of(layout.name).searches.get(view.name)
            is_archive = view.role == "conversations"
            if is_archive and search and search.index and not builder.barred(view):
                yield view, search


def _messages(snapshot: Snapshot, layout: str, owner: str | None) -> list[Message]:
    rows = snapshot.rows(
        """SELECT m.* FROM messages m JOIN files f USING (path)
           WHERE f.layout = ? AND (m.owner ISNULL OR m.owner = ?)
           AND speaker IN ('user', 'assistant') AND NOT undone AND m.text <> ''
           ORDER BY position""",
        [layout, owner],
    )
    return [Message(**row) for row in rows]
