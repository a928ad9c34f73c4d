"""Reads a graph: each observation and each relation is a statement about its entity."""

import codecs
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from memlens.language.sentences import shorten
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.records import Claim, View, stable_id

from .files import is_strict_json, values_on, whole_graph
from .layout import GRAPH, OBSERVATION, RELATION, SHADOWED, spoken

# What the prompt in the server's README calls the person, and its usual shortening.
_USERS = ("default_user", "user")
_NOBODY = "None of these"
_MOST_OPTIONS = 12
_FAILS = "The server cannot parse the file, so each of its tools fails until that is mended."


class Record(NamedTuple):
    line: int | None
    fields: dict[str, Any]


def read_files(out: Collector, paths: list[str]) -> None:
    for path in paths:
        with out.reading(path, GRAPH) as file:
            faults: dict[int, str] = {}
            text = out.text(file).text
            # If it were kept, a fix would offer a whole entity's line as a copy of one observation.
            file.text = None
            saved = whole_graph(text)
            records = [Record(None, row) for row in saved or ()]
            if saved is None:
                records = list(_records(text, faults))
                with out.export.stream(path) as stream:
                    if stream.read(3).startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE)):
                        faults.setdefault(1, "It starts with a byte-order mark. Save it as UTF-8.")
            graph = _Graph(out, path, records, path if paths[1:] else None)
            claims = [claim for record in records for claim in graph.add(record)]
            for line, fault in faults.items():
                out.warn(path, line, f"{fault} {_FAILS}")
            if faults:
                line = min(faults)
                headline = f"Line {line} of {path} keeps the whole graph from loading"
                out.report(claims[:1], "withheld", "high", headline, f"{faults[line]} {_FAILS}")


def _records(text: str, faults: dict[int, str]) -> Iterator[Record]:
    for number, line in enumerate(text.split("\n"), start=1):
        values = list(values_on(line))
        if any(isinstance(value, ValueError) for value in values):
            faults[number] = "Text on this line is not valid JSON, and was left out."
        elif values[1:]:
            faults[number] = f"{len(values)} records share this line. Give each a line of its own."
        elif values and not is_strict_json(line):
            faults[number] = "A text on this line holds a raw tab or control character. Escape it."
        yield from (Record(number, as_mapping(v)) for v in values if not isinstance(v, ValueError))


class _Graph:
    def __init__(self, out: Collector, path: str, records: list[Record], owner: str | None) -> None:
        self.out, self.path = out, path
        self.types: dict[str, list[str]] = defaultdict(list)
        for _, fields in records:
            if fields.get("type") == "entity":
                self.types[as_text(fields.get("name"))].append(as_text(fields.get("entityType")))
        self.seen: Counter[str] = Counter()
        self.person = self._person()
        name = None if (self.person or "").lower() in _USERS else self.person
        self.view: View = out.use(GRAPH, owner, person=name)

    def _person(self) -> str | None:
        """The entity that stands for the person. Nothing in a graph marks it."""
        if users := [name for name in self.types if name.lower() in _USERS]:
            return users[0]
        people = [n for n, own in self.types.items() if n and own[0].lower() in ("person", "user")]
        if not (people := people[:_MOST_OPTIONS]):
            return None
        about, question = f"mcp-memory person {people[0]}", "Which entity of this graph is you?"
        chosen = self.out.choose(self.path, about, question, [_NOBODY, *people])
        return None if chosen == _NOBODY else chosen

    def add(self, record: Record) -> list[Claim]:
        kind = record.fields.get("type")
        if kind == "entity":
            return self._entity(record)
        if kind == "relation":
            return self._relation(record)
        self.out.unknown(self.path, record.line, kind)
        return []

    def _entity(self, record: Record) -> list[Claim]:
        name, kind = (as_text(record.fields.get(key)) for key in ("name", "entityType"))
        observations = record.fields.get("observations")
        texts = [text for text in as_list(observations) if isinstance(text, str)]
        if texts != observations or not name:
            problem = "An entity lacks a name or a list of texts, which makes read_graph fail."
            self.out.warn(self.path, record.line, problem)
        if name and not texts:
            self.out.passage(self.view, self.path, f"{name} ({kind})", "entity", None, None)
        repeat = self.seen[name]
        self.seen[name] += 1
        if repeat == 1:
            problem = f"“{shorten(name, 60)}” is defined again. The tools can edit only the first."
            self.out.warn(self.path, record.line, problem)
        role, entity = SHADOWED if repeat else OBSERVATION, (name, kind, repeat)
        return [self._claim(name, text, role, [entity]) for text in texts if text.strip()]

    def _relation(self, record: Record) -> list[Claim]:
        start, verb, end = (as_text(record.fields.get(k)) for k in ("from", "relationType", "to"))
        if not (start and verb and end):
            self.out.warn(self.path, record.line, "A relation that lacks a field was left out.")
            return []
        ends = [(name, self.types[name][0], 0) for name in (start, end) if name in self.types]
        claim = self._claim(start, f"{spoken(verb)} {end}", RELATION + verb, ends)
        if missing := [name for name in (start, end) if name not in self.types]:
            headline = f"A relation names “{shorten(missing[0], 60)}”, which is not in the graph"
            detail = "The server accepts a relation to an entity that does not exist."
            self.out.report([claim], "broken-reference", "low", headline, detail)
        return [claim]

    def _claim(
        self, name: str, text: str, kind: str, entities: list[tuple[str, str, int]]
    ) -> Claim:
        # It has no line, since all of an entity's observations share one. Its text is not
        # trimmed, since the server deletes only an exact match.
        return self.out.claim(
            self.view,
            self.path,
            text,
            native_id=stable_id("statement", name, text),
            kind=kind,
            context=name or None,
            about=None if name == self.person else name or None,
            tags=json.dumps(entities, ensure_ascii=False),
        )
