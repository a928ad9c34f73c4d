"""Finds the entry that each approved edit is for, and refuses one that has since changed."""

from typing import NamedTuple

from memlens.analysis.copies.texts import Texts
from memlens.analysis.copies.wording import reworded_in_place
from memlens.language.sentences import listed, shorten
from memlens.records import Claim

from ..scenarios.naming import is_at, place_of
from ..scenarios.scenario import Edit, Scenario, ScenarioError


class Rewrite(NamedTuple):
    """An entry as it is written, and what it is to say: nothing, if it is removed."""

    entry: Claim
    text: str


def approved_rewrites(scenario: Scenario, texts: Texts) -> list[Rewrite]:
    rewrites: dict[str, Rewrite] = {}
    for number, edit in enumerate(scenario.edits, start=1):
        try:
            rewrite = _rewrite(edit, texts)
            if rewrites.setdefault(place_of(rewrite.entry), rewrite).text != rewrite.text:
                raise ScenarioError("An earlier edit changes the same entry.")
        except ScenarioError as error:
            raise ScenarioError(f"edits[{number}]: {error}") from None
    return list(rewrites.values())


def _rewrite(edit: Edit, texts: Texts) -> Rewrite:
    there = [m for m in (*texts.held.memories, *texts.bare) if is_at(edit.at, m) and m.is_held]
    there = [m for m in there if edit.at.rpartition(":")[0] == m.path] or there
    if not there:
        raise ScenarioError(f"There is no entry at “{edit.at}”. Plan the fix again.")
    fitting = {
        place_of(rewrite.entry): rewrite
        for memory in there
        if (rewrite := _if_unchanged(edit, memory, texts))
    }
    if len(fitting) > 1:
        raise ScenarioError(f"“{edit.at}” can mean {listed(sorted(fitting))}. Give one of them.")
    if not fitting:
        now = shorten(texts.as_written(there[0]).text, 200)
        raise ScenarioError(f"{edit.at} now says “{now}”, which is not `was`. Plan the fix again.")
    return next(iter(fitting.values()))


def _if_unchanged(edit: Edit, memory: Claim, texts: Texts) -> Rewrite | None:
    """The edit's rewrite, if its `was` is still the entry as written or as the tables show it."""
    entry, text = texts.as_written(memory), edit.text or ""
    if edit.was.split() == entry.text.split():
        return Rewrite(entry, text)
    if edit.was.split() != memory.text.split():
        return None
    is_alone = not texts.on_lines(entry.path, entry.line or 0, entry.end_line or 0)[1:]
    if (written := reworded_in_place(entry.text, memory.text, text, is_alone)) is None:
        raise ScenarioError(f"Give the whole of {edit.at} as `was`: “{entry.text}”")
    return Rewrite(entry, written)
