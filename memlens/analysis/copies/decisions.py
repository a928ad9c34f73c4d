"""What the person has settled about an old claim's copies, stored as hashes and no text."""

from contextlib import AbstractContextManager
from pathlib import PurePosixPath

from pydantic import BaseModel

from memlens.analysis.copies.texts import BARE_LINE, Texts
from memlens.language.words import normalise
from memlens.records import Claim, stable_id
from memlens.runtime import home
from memlens.store.json_store import JsonStore


class CopyDecisions(BaseModel):
    # Whether each entry is a copy, by `entry_key`.
    copies: dict[str, bool] = {}
    # By `text_key`: the wordings that the person approved, the unread files that they looked
    # through, and the entries that memory held when they checked it for other wordings.
    approved: set[str] = set()
    files: set[str] = set()
    checked: set[str] = set()

    def has_approved(self, texts: Texts, memory: Claim) -> bool:
        is_own = memory.id in texts.held.by_id or memory.mark == BARE_LINE
        written = texts.as_written(memory) if self.approved and is_own else memory
        return text_key(written.text) in self.approved


def text_key(text: str) -> str:
    return stable_id("", " ".join(normalise(text).casefold().split()).rstrip(".。"))[1:]


def entry_key(texts: Texts, memory: Claim, claim: str) -> str:
    """A hash of an entry's words and place, which outlasts a new import and edits elsewhere."""
    place = PurePosixPath(memory.path).name if memory.line else memory.view.name
    above = [*texts.titles(memory), *(texts.file_titles(memory)[:1] if memory.about else ())]
    # Only what comes before it tells a line of code, or the claim itself, from its like.
    if texts.position(memory).in_code or text_key(memory.text) == text_key(claim):
        above += [line for line in texts.earlier_lines(memory, 3) if line != memory.text][:1]
    return text_key("\n".join([place, memory.project or "", *above, memory.text]))


def stored_decisions(claim: str) -> CopyDecisions:
    return _store(claim).read_or_new()


def decided_claims() -> set[str]:
    """The `text_key` of each claim on which the person has decided something."""
    paths = home.folder("decisions").glob("copies-*.json")
    return {path.stem.removeprefix("copies-") for path in paths}


def last_decided(claim: str) -> int:
    """A number that changes whenever a decision on this claim does. 0 if there is none."""
    path = _store(claim).path
    return hash(path.read_bytes()) if path.exists() else 0


def changing_decisions(claim: str) -> AbstractContextManager[CopyDecisions]:
    return _store(claim).changing()


def _store(claim: str) -> JsonStore[CopyDecisions]:
    advice = "It holds what you decided about a claim's copies. Delete it to be asked again."
    return JsonStore(
        home.folder("decisions") / f"copies-{text_key(claim)}.json", CopyDecisions, advice
    )
