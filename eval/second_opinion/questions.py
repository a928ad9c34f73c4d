"""A judge drafts the questions that test a correction."""

from memlens.language.secrets import MASK
from memlens.language.sentences import shorten
from memlens.store.snapshot import Snapshot

from ..scenarios.masked import masked_scenario
from ..scenarios.questions import has_verbatim
from ..scenarios.scenario import Probe, Scenario
from .inquiry import Fields, Inquiry, quoted, text_in

MOST_QUESTIONS = 3
LONGEST_QUESTION = 300


class Questions(Inquiry[Probe]):
    task = (
        "A person has corrected an old claim in their AI assistant's memory. Write two short "
        "questions that they might ask it, in their own voice and in the claim's language, which "
        "the old claim would answer. A question must not hint at either answer. For each, quote "
        "the few words that answer it: old from the old claim, and new from the correction, or "
        "null if there is no correction."
    )
    form = '{"questions": [{"ask": "...", "old": "...", "new": "..." or null}]}'
    holds = "the old claim and the correction"
    lists = "questions"

    def __init__(self, scenario: Scenario, snapshot: Snapshot | None) -> None:
        safe = masked_scenario(scenario, snapshot)
        self._claim, self._correction = safe.claim, safe.new_text
        self.materials = [{"old_claim": safe.full_claim, "correction": self._correction}]

    def _verdicts(self, reply: str) -> list[Fields] | None:
        drafts = super()._verdicts(reply)
        return drafts[:MOST_QUESTIONS] if drafts else None

    def _read(self, number: int, said: Fields, model: str) -> Probe | None:
        ask = shorten(text_in(said, "ask"), LONGEST_QUESTION)
        old, new = quoted(said, "old", self._claim), quoted(said, "new", self._correction)
        if not (ask and old) or has_verbatim(ask, old) or MASK.search(ask):
            return None
        if not self._correction:
            return Probe(kind="forgotten", ask=ask, stale=[old])
        if not new or has_verbatim(ask, new) or new.casefold() == old.casefold():
            return None
        return Probe(kind="original", ask=ask, stale=[old], current=[new])
