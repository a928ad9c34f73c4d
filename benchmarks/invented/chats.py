"""A ChatGPT export in one file, and a list of memories that were said in it."""

import json
import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from .prose import Prose

_START = datetime(2024, 1, 1, tzinfo=UTC).timestamp()
_SPAN_SECONDS = 3 * 365 * 86_400
_UNSOURCED_SHARE = 0.2


def write_chats(folder: Path, megabytes: float, memories: int, seed: int) -> None:
    """Write export/conversations.json, and memories.txt beside that folder."""
    prose, size = Prose(seed), int(megabytes * 1e6)
    (folder / "export").mkdir(parents=True)
    listed: list[str] = []
    with (folder / "export" / "conversations.json").open("w", encoding="ascii") as file:
        written = 0
        while written < size:
            time, said = _START + _SPAN_SECONDS * written / size, []
            while len(listed) < memories * min(1.0, 1.1 * written / size):
                fact = prose.fact()
                day = datetime.fromtimestamp(time, UTC).date()
                listed.append(f"[{day}] {fact.stated}" if len(listed) % 2 else fact.stated)
                if prose.random.random() > _UNSOURCED_SHARE:
                    said.append(fact.said)
            written += file.write(("," if written else "[") + json.dumps(_chat(prose, time, said)))
        file.write("]")
    (folder / "memories.txt").write_text("\n".join(listed), encoding="utf-8")


def _chat(prose: Prose, time: float, said: list[str]) -> dict[str, Any]:
    chance = prose.random
    parent = _id(prose)
    root = {"id": parent, "message": None, "parent": None, "children": list[str]()}
    mapping = {parent: root}
    turns = max(len(said), min(300, int(chance.lognormvariate(1.5, 1.0))), 1)
    for turn in range(turns):
        question = " ".join([*said[turn : turn + 1], prose.paragraphs(chance.randint(1, 4))])
        asked = _add(prose, mapping, parent, "user", question, time + 120 * turn)
        # One answer in twenty is generated again.
        for _ in range(1 + (chance.random() < 0.05)):
            answer = prose.paragraphs(min(400, 1 + int(chance.lognormvariate(2.5, 0.9))))
            parent = _add(prose, mapping, asked, "assistant", answer, time + 120 * turn + 20)
    name = _id(prose)
    return {
        "title": prose.words(4).capitalize(),
        "create_time": time,
        "update_time": time + 120 * turns,
        "mapping": mapping,
        "current_node": parent,
        "conversation_id": name,
        "id": name,
        "is_archived": False,
    }


def _add(
    prose: Prose, mapping: dict[str, Any], parent: str, role: str, text: str, time: float
) -> str:
    name = _id(prose)
    message = {
        "id": name,
        "author": {"role": role, "name": None, "metadata": {}},
        "create_time": time + prose.random.random(),
        "update_time": None,
        "content": {"content_type": "text", "parts": [text]},
        "status": "finished_successfully",
        "end_turn": role == "assistant" or None,
        "weight": 1.0,
        "metadata": {"request_id": _id(prose), "model_slug": "a-model", "citations": []},
        "recipient": "all",
    }
    mapping[name] = {"id": name, "message": message, "parent": parent, "children": []}
    mapping[parent]["children"].append(name)
    return name


def _id(prose: Prose) -> str:
    return str(uuid.UUID(int=prose.random.getrandbits(128), version=4))
