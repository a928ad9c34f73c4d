"""The server's search_nodes: a query, as one piece, inside a name, a type or an observation."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from memlens.language.words import keywords
from memlens.prompting import Entry, Found, Line, Search, Settings
from memlens.reading.decode import as_list, json_in
from memlens.records import said_of

from .layout import RELATION

_Entity = tuple[str, int]


def _index(entries: Sequence[Entry], _settings: Settings) -> Callable[[str], Found]:
    # By entity, whose name may repeat: the texts that are searched, and its observations.
    texts: dict[_Entity, set[str]] = defaultdict(set)
    observations: dict[_Entity, list[int]] = defaultdict(list)
    relations: dict[str, list[int]] = defaultdict(list)
    for number, entry in enumerate(entries):
        is_relation = (entry.kind or "").startswith(RELATION)
        # `tags` lists the entities that it belongs to, each as its name, type and number.
        for name, kind, repeat in as_list(json_in(entry.tags)):
            texts[name, repeat] |= {name.lower(), kind.lower()}
            if is_relation:
                relations[name].append(number)
            else:
                texts[name, repeat].add(entry.text.lower())
                observations[name, repeat].append(number)

    def matching(query: str) -> set[int]:
        entities = (key for key, own in texts.items() if any(query in text for text in own))
        return {number for key in entities for number in observations[key] + relations[key[0]]}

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
