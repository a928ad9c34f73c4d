"""The curation log: what ByteRover was sent, and which files it changed in answer."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from memlens.errors import DamagedFileError
from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text, parse_json
from memlens.records import Message, Speaker

from .layout import HISTORY

DEFAULT_PAGE = 10
# How Hermes sends a turn. Nothing says who wrote any other input.
_TURN = re.compile(r"User: (.*?)\nAssistant: (.*)", re.S)
_MIRRORED = ("[User profile] ", "[Agent memory] ")


@dataclass(frozen=True, slots=True)
class Curation:
    message: Message
    time: datetime | None
    # The session that holds the person's words, if the input was a turn of a conversation.
    session: str | None
    operations: list[dict[str, Any]]


def read_history(
    out: Collector, path: str, owner: str | None, seen: set[str], spoken: dict[str, list[Message]]
) -> list[Curation]:
    """The curations in a saved page, but for those in `seen`, since pages can overlap.

    `spoken` holds what the person said to the host, by its text.
    """
    curations = []
    with out.reading(path, out.use(HISTORY, owner)) as file:
        text = out.export.decoded(path).text
        file.chars, saved = len(text), parse_json(text)
        if saved.get("success") is False:
            raise DamagedFileError("It holds an error from brv, not history. Save it again.")
        data = saved.get("data", saved)
        entries = [as_mapping(entry) for entry in (data if isinstance(data, list) else [data])]
        if len(entries) == DEFAULT_PAGE:
            problem = f"It has exactly {DEFAULT_PAGE} entries, so it is probably cut short."
            out.warn(path, None, f"{problem} Save it again with `--limit 1000`.")
        for entry in sorted(entries, key=lambda row: to_utc(row.get("startedAt")) or datetime.min):
            if (name := as_text(entry.get("id"))) and name not in seen:
                seen.add(name)
                curations.append(_curation(out, path, owner, entry, spoken))
    return curations


def _curation(
    out: Collector,
    path: str,
    owner: str | None,
    entry: dict[str, Any],
    spoken: dict[str, list[Message]],
) -> Curation:
    name, started = entry["id"], to_utc(entry.get("startedAt"))

    def say(speaker: Speaker, text: str, **fields: Any) -> Message:
        fields |= {"native_id": name, "time": started, "owner": owner}
        return out.message(path, name, speaker, text.strip(), **fields)

    text = as_text(as_mapping(entry.get("input")).get("context"))
    turn, session = _TURN.fullmatch(text), None
    same = spoken.get(turn[1].strip(), []) if turn else []
    originals = [said for said in same if owner in (None, said.owner)]
    if turn and not originals:
        say("user", turn[1])
        message, session = say("assistant", turn[2]), name
    else:
        # A turn that the host's transcript also holds is one piece of evidence, not two.
        message = say("system", text, from_memory=text.startswith(_MIRRORED))
        session = originals[0].session if len(originals) == 1 else None
    operations = [as_mapping(operation) for operation in as_list(entry.get("operations"))]
    return Curation(message, to_utc(entry.get("completedAt")) or started, session, operations)
