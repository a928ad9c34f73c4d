"""Changes Holographic's facts, with the entities and vectors that it keeps for each."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray

from memlens.reading.database import quoted
from memlens.vendor.fixing import Copy

Phases = NDArray[np.float64]

_TURN = 2 * np.pi
# What Holographic takes for an entity: a name of several words, a quotation, both sides of "aka".
_ENTITIES = (
    r"\b([A-Z][a-z]+(?:\s+[A-Z][a-z]+)+)\b",
    r'"([^"]+)"',
    r"'([^']+)'",
    r"(?i)(\w+(?:\s+\w+)*)\s+(?:aka|also known as)\s+(\w+(?:\s+\w+)*)",
)


def texts(store: Connection) -> dict[str, str]:
    rows = store.execute("SELECT fact_id, content FROM facts WHERE typeof(content) = 'text'")
    return {str(number): content.strip() for number, content in rows if content.strip()}


def rewrite(store: Connection, copies: Sequence[Copy]) -> None:
    """Add, change or delete each copy's fact. The store's triggers update its full-text index."""
    size = _vector_size(store)
    categories = set()
    for copy in copies:
        number: object = copy.memory.native_id
        # Content is unique, and a fact that is already there need not be written.
        taken = store.execute("SELECT 1 FROM facts WHERE content = ?", [copy.text]).fetchone()
        if copy.is_new and taken:
            continue
        if copy.is_new:
            number = store.execute("INSERT INTO facts (content) VALUES (?)", [copy.text]).lastrowid
        categories.update(
            store.execute("SELECT category FROM facts WHERE fact_id = ?", [number]).fetchone()
        )
        if _has(store, "fact_entities"):
            store.execute("DELETE FROM fact_entities WHERE fact_id = ?", [number])
        if taken or not copy.text:
            store.execute("DELETE FROM facts WHERE fact_id = ?", [number])
        else:
            _set_content(store, number, copy.text, size)
    if size and _has(store, "memory_banks"):
        for category in categories:
            _rebuild_bank(store, category, size)


def restore(store: Connection, backup: Connection, numbers: Sequence[str]) -> None:
    """Put facts back as the backup has them. One still there keeps its trust and counts."""
    size, categories = _vector_size(store) or _vector_size(backup), set()
    for number in numbers:
        cursor = backup.execute("SELECT * FROM facts WHERE fact_id = ?", [number])
        old = dict(zip((c[0] for c in cursor.description), cursor.fetchone() or (), strict=False))
        now = store.execute("SELECT category FROM facts WHERE fact_id = ?", [number]).fetchone()
        categories.add(now[0] if now else old["category"])
        if _has(store, "fact_entities"):
            store.execute("DELETE FROM fact_entities WHERE fact_id = ?", [number])
        # Content is unique, and Hermes may have stored the old fact again.
        again = "SELECT 1 FROM facts WHERE content = ? AND fact_id != ?"
        if not old or store.execute(again, [old["content"], number]).fetchone():
            store.execute("DELETE FROM facts WHERE fact_id = ?", [number])
            continue
        if not now:
            names = ", ".join(map(quoted, old))
            insert = f"INSERT INTO facts ({names}) VALUES ({', '.join('?' * len(old))})"
            store.execute(insert, list(old.values()))
        _set_content(store, number, old["content"], size)
    if size and _has(store, "memory_banks"):
        for category in categories:
            _rebuild_bank(store, category, size)


def _set_content(store: Connection, number: object, text: str, size: int) -> None:
    update = "UPDATE facts SET content = ?, updated_at = CURRENT_TIMESTAMP WHERE fact_id = ?"
    store.execute(update, [text, number])
    names = _link_entities(store, number, text) if _has(store, "fact_entities") else []
    if size:
        words = [word.strip(".,!?;:\"'()[]{}") for word in text.lower().split()]
        atoms = [_atom(word, size) for word in filter(None, words)]
        content = _bundle(atoms) if atoms else _atom("__hrr_empty__", size)
        parts = [content + _atom("__hrr_role_content__", size)]
        parts += [_atom(name.lower(), size) + _atom("__hrr_role_entity__", size) for name in names]
        vector = _bundle(parts).tobytes()
        store.execute("UPDATE facts SET hrr_vector = ? WHERE fact_id = ?", [vector, number])


def _link_entities(store: Connection, number: object, text: str) -> list[str]:
    linked: dict[object, str] = {}
    mentions = (match.groups() for pattern in _ENTITIES for match in re.finditer(pattern, text))
    for name in filter(None, (name.strip() for names in mentions for name in names)):
        known = store.execute(
            """SELECT entity_id, name FROM entities
               WHERE name LIKE :name OR ',' || aliases || ',' LIKE '%,' || :name || ',%'
               ORDER BY name NOT LIKE :name""",
            {"name": name},
        ).fetchone()
        insert = "INSERT INTO entities (name) VALUES (?)"
        entity, spelling = known or (store.execute(insert, [name]).lastrowid, name)
        linked[entity] = spelling
    link = "INSERT INTO fact_entities (fact_id, entity_id) VALUES (?, ?)"
    store.executemany(link, [(number, entity) for entity in linked])
    return list(linked.values())


def _rebuild_bank(store: Connection, category: str, size: int) -> None:
    """Bundle a category's facts again, since a removed fact would live on in its bank."""
    query = "SELECT hrr_vector FROM facts WHERE category = ? AND length(hrr_vector) = ?"
    vectors = [np.frombuffer(row[0]) for row in store.execute(query, [category, size * 8])]
    name = f"cat:{category}"
    if not vectors:
        store.execute("DELETE FROM memory_banks WHERE bank_name = ?", [name])
        return
    store.execute(
        """INSERT INTO memory_banks (bank_name, vector, dim, fact_count) VALUES (?, ?, ?, ?)
           ON CONFLICT (bank_name) DO UPDATE SET vector = excluded.vector, dim = excluded.dim,
               fact_count = excluded.fact_count, updated_at = CURRENT_TIMESTAMP""",
        [name, _bundle(vectors).tobytes(), size, len(vectors)],
    )


def _vector_size(store: Connection) -> int:
    """The length of the store's vectors, or zero if Hermes, lacking numpy, made none."""
    if "hrr_vector" not in {row[1] for row in store.execute("PRAGMA table_info(facts)")}:
        return 0
    return int(store.execute("SELECT max(length(hrr_vector)) FROM facts").fetchone()[0] or 0) // 8


def _atom(word: str, size: int) -> Phases:
    blocks = (hashlib.sha256(f"{word}:{n}".encode()).digest() for n in range(size // 16 + 1))
    return np.frombuffer(b"".join(blocks), "<u2")[:size].astype(np.float64) * (_TURN / 65536)


def _bundle(vectors: Iterable[Phases]) -> Phases:
    bundled: Phases = np.angle(np.exp(1j * np.array(list(vectors))).sum(axis=0)) % _TURN
    return bundled


def _has(store: Connection, table: str) -> bool:
    return bool(store.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone())
