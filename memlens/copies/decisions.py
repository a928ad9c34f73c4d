"""What the person has settled about an old claim's copies. It holds hashes, and no text."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from filelock import FileLock
from pydantic import BaseModel

from memlens import home
from memlens.copies.texts import BARE_LINE, Texts
from memlens.errors import MemlensError
from memlens.language.words import normalise
from memlens.memories import Memory
from memlens.records import stable_id
from memlens.versioned import document_at

FORMAT = 1


class Decisions(BaseModel):
    format: int = FORMAT
    # Whether each entry is a copy, by `entry_key`.
    copies: dict[str, bool] = {}
    # By `text_key`: the wordings that the person approved, the unread files that they looked
    # through, and the entries that memory held when they checked it for other wordings.
    approved: set[str] = set()
    files: set[str] = set()
    checked: set[str] = set()

    def has_approved(self, texts: Texts, memory: Memory) -> bool:
        is_own = memory.id in texts.held.by_id or memory.kind == BARE_LINE
        written = texts.as_written(memory) if self.approved and is_own else memory
        return text_key(written.text) in self.approved


def text_key(text: str) -> str:
    return stable_id("", " ".join(normalise(text).casefold().split()).rstrip(".。"))[1:]


def entry_key(texts: Texts, memory: Memory, claim: str) -> str:
    """It outlasts a new import, and an edit elsewhere. The same words in another place differ."""
    place = PurePosixPath(memory.path).name if memory.line else memory.view.name
    above = [*texts.titles(memory), *(texts.file_titles(memory)[:1] if memory.about else ())]
    # Only what comes before it tells a line of code, or the claim itself, from its like.
    if texts.position(memory).in_code or text_key(memory.text) == text_key(claim):
        above += [line for line in texts.earlier_lines(memory, 3) if line != memory.text][:1]
    return text_key("\n".join([place, memory.project or "", *above, memory.text]))


def stored_decisions(claim: str) -> Decisions:
    if not (path := _path(claim)).exists():
        return Decisions()
    advice = "It holds what you decided about a claim's copies. Delete it to be asked again."
    with document_at(path, FORMAT, advice) as document:
        return Decisions.model_validate(document)


def decided_claims() -> set[str]:
    """The `text_key` of each."""
    paths = home.folder("decisions").glob("copies-*.json")
    return {path.stem.removeprefix("copies-") for path in paths}


def last_decided(claim: str) -> int:
    """Changes whenever a decision on this claim does. 0 if there is none."""
    path = _path(claim)
    return hash(path.read_bytes()) if path.exists() else 0


@contextmanager
def changing_decisions(claim: str) -> Iterator[Decisions]:
    path = _path(claim)
    try:
        with FileLock(path.with_name("copies.lock")):
            yield (decisions := stored_decisions(claim))
            home.write_atomically(path, json.dumps(decisions.model_dump(mode="json")))
    except OSError as error:
        raise MemlensError(f"Could not save your decision in {path}: {error.strerror}.") from error


def _path(claim: str) -> Path:
    return home.folder("decisions") / f"copies-{text_key(claim)}.json"
