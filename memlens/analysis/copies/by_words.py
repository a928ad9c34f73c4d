"""Tells which side of a correction an entry holds by its words alone, when there is no reader."""

from functools import cached_property
from typing import TYPE_CHECKING

from memlens.language.sentences import shorten
from memlens.language.statement import Part
from memlens.records import Claim

if TYPE_CHECKING:
    from memlens.analysis.copies.finder import CopyFinder

_MAY_BE_ANOTHER = "It is worded like the old claim, but may be about someone or something else."


class ByWords:
    def __init__(self, finder: "CopyFinder") -> None:
        self._finder, self._subjects = finder, finder.subjects
        self._parts: dict[tuple[str, str | None], list[Part]] = {}

    @cached_property
    def shortlist(self) -> list[Claim]:
        return self._finder.sharing_words

    def seems_old(self, memory: Claim) -> bool:
        return self._subjects.says_only(memory, self._finder.claim) or bool(self._stale(memory))

    def doubt(self, memory: Claim) -> str | None:
        return other_subject(self._finder, memory, self._stale(memory))

    def holds_new(self, memory: Claim) -> bool:
        is_own = not self._subjects.other_title(memory)
        return is_own and self._finder.change.holds_new(self._finder.read(memory))

    def _stale(self, memory: Claim) -> list[Part]:
        if (wording := (memory.text, memory.about)) not in self._parts:
            self._parts[wording] = self._finder.change.stale_parts(self._finder.read(memory))
        return self._parts[wording]


def other_subject(finder: "CopyFinder", memory: Claim, stale: list[Part]) -> str | None:
    """Why a memory may be about someone or something else. `stale` are its parts that matter."""
    subjects = finder.subjects
    if title := subjects.other_title(memory):
        return f"It stands under “{shorten(title, 60)}”, so it may be about something else."
    text = finder.value.respelled(memory.text)
    word = subjects.qualifier(text)
    sentences = [part.text for part in stale] or [text]
    if word or all(subjects.own_subject(memory, sentence) for sentence in sentences):
        return _MAY_BE_ANOTHER
    is_anothers = all(subjects.goes_on_from_another(text, sentence) for sentence in sentences)
    return _MAY_BE_ANOTHER if is_anothers else None
