"""What the columns of a list hold, by their names and their cells."""

import re
from collections.abc import Iterable, Mapping, Sequence

from memlens.language.dates import find_date
from memlens.language.secrets.prose import UNSPACED

# Each in order of preference, as `_plain` spells them.
MEMORY = ("memory", "memories", "memorytext", "fact", "facts", "statement", "observation")
TEXT = ("content", "text", "note", "notes", "value", "body", "summary", "description")
KEY = ("key", "name", "attribute", "field")
LABEL = (*KEY, "title", "label")
ABOUT = ("person", "about", "subject", "entity", "who")
VERB, OBJECT = ("predicate", "relation"), ("object",)
ID = ("id", "memoryid", "uuid")
TIME = ("updatedat", "updated", "createdat", "created", "timestamp", "date", "savedat", "time")
KIND = ("category", "type", "kind", "topic")
OWNER = ("userid", "user", "owner", "username")
SPEAKER = ("role", "speaker", "sender")
ENDED = ("deleted", "isdeleted", "deletedat", "archived", "isarchived", "archivedat")
ACTIVE = ("active", "isactive", "enabled")
STATE = ("status", "state")
OF_THE_FILE = ("version", "schema_version", "$schema", "exported_at", "updated_at")
_KNOWN = {"title", *VERB, *MEMORY, *TEXT, *ID, *TIME, *KIND, *OWNER}
_WORDS = re.compile(rf"[^\W\d_]\S*\s+\S*[^\W\d_]|[{UNSPACED}]{{4}}")


def is_known(column: str) -> bool:
    return _plain(column) in _KNOWN


def named(columns: Iterable[str], names: Sequence[str]) -> list[str]:
    """The columns that have one of these names, in the names' order."""
    spelled = [(_plain(column), column) for column in columns]
    return [column for name in names for plain, column in spelled if plain == name]


def is_prose(cell: str) -> bool:
    return len(cell.split()) > 3 or cell.endswith((".", "。")) or len(cell) > 40


def with_words(rows: Sequence[Mapping[str, str]]) -> list[str]:
    """The columns that could hold the memories, the likeliest first."""
    lengths: dict[str, int] = {}
    for cells in rows:
        for column, cell in cells.items():
            if _WORDS.search(cell[:200]) and (is_prose(cell) or not find_date(cell)):
                lengths[column] = lengths.get(column, 0) + len(cell)
    every = {column: None for cells in rows for column in cells}
    is_keyed = named(every, KEY) and named(every, ["value"])
    by_name = named(every, MEMORY) + named(every if is_keyed else lengths, TEXT)
    labels = named(every, KEY) * bool(is_keyed)
    labels += named(every, (*ABOUT, *ID, *TIME, *KIND, *OWNER, *SPEAKER, *STATE))
    others = sorted(lengths.keys() - {*by_name, *labels}, key=lambda c: (-lengths[c], c))
    return by_name + others


def _plain(column: str) -> str:
    return re.sub(r"[\W_]", "", column.rpartition(".")[2].lower())
