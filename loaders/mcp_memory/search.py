"""The server's search_nodes: a query, as one piece, inside a name, a type or an observation."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from memlens.language.words import keywords
from memlens.prompting import Entry, Found, Line, Search, Settings
from memlens.reading.decode import as_mapping, json_in
from memlens.records import said_of

from .layout import RELATION


def _index(entries: Sequence[Entry], _settings: Settings) -> Callable[[str], Found]:
    # `tags` holds an observation's entity type, or the types of a relation's entities by name.
    # By entity: the texts that are searched, and the entries that it brings.
    texts: dict[str, set[str]] = defaultdict(set)
    brought: dict[str, list[int]] = defaultdict(list)
    for number, entry in enumerate(entries):
        if (entry.kind or "").startswith(RELATION):
            types = as_mapping(json_in(entry.tags))
        else:
            types = {entry.context or "": entry.tags or ""}
            texts[entry.context or ""].add(entry.text.lower())
        for name, kind in types.items():
            texts[name] |= {name.lower(), str(kind).lower()}
            brought[name].append(number)

    def matching(query: str) -> set[int]:
        names = (name for name, own in texts.items() if any(query in text for text in own))
        return {number for name in names for number in brought[name]}

    def find(question: str) -> Found:
        words = (word.strip(".,;:!?\"'()") for word in question.lower().split())
        queries = (word.removesuffix("'s") for word in words if keywords(word))
        hits = matching(question.lower()) or set().union(*map(matching, queries))
        return Found(
            [Line(n, f"- {said_of(entries[n].context, entries[n].text)}") for n in sorted(hits)]
        )

    return find


SEARCH = Search(
    method=(
        "The server returns each entity whose name, type or an observation contains the whole "
        "query, in any letter case, with its relations. The assistant words the query, so memlens "
        "tries the question, and then each of its keywords."
    ),
    index=_index,
)
