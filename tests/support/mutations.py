"""Damages a file in the ways that editors, downloads and new releases do."""

import json
import sqlite3
from contextlib import closing, suppress
from dataclasses import fields
from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

ODD_VALUES = [
    *(None, True, 0, -1, 1.5, 10**30, 1e308, float("nan"), "", " ", "x", "\ud83d", "a\0b", "²"),
    *("../../x.md", "01/02/2024", "9999-12-31T23:59:59-12:00", "{", "[1]"),
    *([], [None], [[]], ["x"], [{}], {}, {"a": None}, {"text": 1}),
]
ODD_TEXTS = [
    *(
        "",
        "\n",
        "\n\n",
        "---\n",
        "```",
        "<!--",
        "-->",
        "§",
        "- ",
        "  - ",
        "# ",
        "|",
        "[",
        ": ",
        "\t",
    ),
    *(
        "9" * 30,
        "-1",
        "²",
        "2026-13-45",
        "\u2028",
        "上海",
        "@../x.md ",
        "&a [*a]",
        "!!bool x",
        "\r",
    ),
]


def mutated(path, data, random):
    """`random` is a `random.Random`."""
    if data.startswith(b"SQLite") and random.random() < 0.8:
        return _with_odd_cell(data, random)
    if path.endswith((".json", ".jsonl")) and data and random.random() < 0.8:
        documents = data.splitlines() if path.endswith("l") else [data]
        number = random.randrange(len(documents))
        documents[number] = json.dumps(
            with_odd_value(json.loads(documents[number]), random)
        ).encode()
        return b"\n".join(documents)
    return with_odd_bytes(data, random)


def with_odd_bytes(data, random):
    for _ in range(random.randint(1, 3)):
        start = random.randint(0, len(data))
        end = start + random.choice([0, 0, 1, 4, 40, len(data)])
        pieces = [random.choice(ODD_TEXTS).encode(), data[start:end] * 2, random.randbytes(1)]
        data = data[:start] + random.choices(pieces, [6, 1, 1])[0] + data[end:]
    return data


def with_odd_value(document, random):
    holder = [document]
    parent, key = random.choice(list(_places(holder)))
    value = parent[key]
    if parent is not holder and random.random() < 0.15:
        del parent[key]
    elif isinstance(value, str) and random.random() < 0.4:
        parent[key] = _odd_text(value, random)
    else:
        parent[key] = random.choice(ODD_VALUES)
    return holder[0]


def misfits(records):
    """The fields whose values are not of the type that the store has a column for."""
    return [
        (type(row).__name__, name, value)
        for table in fields(records)
        for row in getattr(records, table.name)
        for name, kind in _types(type(row)).items()
        if not _fits(value := getattr(row, name), kind)
    ]


_types = cache(get_type_hints)


def _fits(value, kind):
    if get_origin(kind) in (Union, UnionType):
        return any(_fits(value, one) for one in get_args(kind))
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    if kind is int:
        return isinstance(value, int) and abs(value) < 2**31
    if kind is float:
        return isinstance(value, int | float)
    return isinstance(value, kind) if kind in (str, bool, datetime, NoneType) else True


def _places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from _places(value[key])


def _odd_text(text, random):
    with suppress(ValueError):
        return json.dumps(with_odd_value(json.loads(text), random))
    return with_odd_bytes(text.encode(), random).decode(errors="replace")


def _with_odd_cell(data, random):
    with closing(sqlite3.connect(":memory:")) as database:
        # These two bytes mark a write-ahead log, which a database in memory cannot have.
        database.deserialize(data[:18] + b"\1\1" + data[20:])
        listed = "SELECT name FROM sqlite_master WHERE rootpage > 0 AND type = 'table'"
        tables = [name for (name,) in database.execute(listed) if "fts" not in name]
        cells = {table: _cells(database, table) for table in tables}
        table = random.choice([table for table in tables if cells[table]])
        column, value = random.choice(cells[table])
        odd = random.choice([None, -1, 2**62, 1e308, "", "x", "[1]", b"\xff"])
        odd = _odd_text(value, random) if isinstance(value, str) and random.random() < 0.6 else odd
        with suppress(sqlite3.Error), database:
            change = f'UPDATE "{table}" SET "{column}" = ? WHERE "{column}" IS ?'
            database.execute(change, [odd, value])
        return database.serialize()


def _cells(database, table):
    rows = database.execute(f'SELECT * FROM "{table}"')
    columns = [column[0] for column in rows.description]
    return [cell for row in rows for cell in zip(columns, row, strict=True)]
