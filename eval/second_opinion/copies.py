"""A judge says whether entries still hold the old claim, and how each could be worded instead."""

from collections.abc import Sequence
from dataclasses import dataclass

from memlens.language.secrets import MASK
from memlens.language.sentences import count
from memlens.records import Claim

from ..memory.outcome import MemoryCheck
from ..results.probes import Opinion
from ..scenarios.naming import place_of
from ..scenarios.scenario import Scenario
from .inquiry import Fields, Inquiry, Report, quoted, reason_in, text_in

MOST_ENTRIES = 100
LONGEST_ENTRY = 8_000


class Copies(Inquiry[Opinion]):
    """Asks about each entry in its own request, so that a misleading one cannot affect another."""

    task = (
        "A person says that an old claim in an AI assistant's memory is wrong. Decide whether the "
        "entry would still lead the assistant to believe the old claim. It is not a copy if it is "
        "about someone or something else, or gives the claim only as history. For a copy, reword "
        "the whole entry so that it agrees with the correction, or, if there is no correction, so "
        "that it no longer holds the claim. Keep every other fact, its language and its markup, "
        "and add nothing. The wording is empty if nothing would be left, and null for no copy."
    )
    form = (
        '{"verdict": "copy" or "not-copy" or "unsure", "quote": "from the entry", '
        '"why": "one sentence", "wording": "..." or null}'
    )
    holds = "the old claim, the correction, and one entry with its file name and headings"

    def __init__(self, check: MemoryCheck, entries: list[Claim] | None = None) -> None:
        """Asks about the check's possible copies, unless other entries are given."""
        assert check.finder
        scenario, titles = check.scenario, check.finder.texts.titles
        entries = check.possible if entries is None else entries
        self._entries = [m for m in entries if len(m.text) <= LONGEST_ENTRY][:MOST_ENTRIES]
        self._unasked = len(entries) - len(self._entries)
        self._correction = scenario.new_text
        said = {"old_claim": scenario.full_claim, "correction": self._correction}
        self.materials = [
            said | {"file": entry.path, "under": titles(entry), "entry": entry.text}
            for entry in self._entries
        ]

    def _read(self, number: int, said: Fields, model: str) -> Opinion | None:
        entry, verdict = self._entries[number], text_in(said, "verdict").lower()
        quote = quoted(said, "quote", entry.text)
        if not quote or verdict not in ("copy", "not-copy"):
            return None
        text = text_in(said, "wording")
        is_worded = verdict == "copy" and isinstance(said.get("wording"), str)
        # A mask that the judge made up or misspelt stands for no secret, and cannot be written.
        known = set(MASK.findall(f"{entry.text} {self._correction}"))
        is_usable = is_worded and text != entry.text and known.issuperset(MASK.findall(text))
        return Opinion(
            model=model,
            verdict=verdict,
            quote=quote,
            why=reason_in(said),
            claim=entry.id,
            at=place_of(entry),
            text=text if is_usable else None,
        )

    def _left_out(self, report: Report[Opinion]) -> list[str]:
        entries = count(self._unasked, "entry was", "entries were")
        limits = f"it gets the first {MOST_ENTRIES}, of up to {LONGEST_ENTRY:,} characters each"
        return [f"{entries} not put to {report.model}: {limits}."] if self._unasked else []


@dataclass(frozen=True, slots=True)
class Ruling:
    """Lets a judge's opinions count in one run. They reach neither decisions nor the scenario."""

    # The check whose possible copies were judged.
    asked: MemoryCheck | None = None
    opinions: Sequence[Opinion] = ()

    def lent_to(self, scenario: Scenario) -> Scenario:
        """The scenario with the opinions in its lists. Give each check of it to `attribute`."""
        lists = {"copies": [*scenario.copies], "not_copies": [*scenario.not_copies]}
        for opinion in self.opinions:
            lists["copies" if opinion.is_copy else "not_copies"].append(opinion.claim or "")
        return scenario.model_copy(update=lists)

    def attribute(self, check: MemoryCheck) -> None:
        """Credits the lent opinions to the judge, since a check takes them for the person's."""
        if not (self.asked and self.opinions):
            return
        own = self.asked.scenario
        lists = {"copies": own.copies, "not_copies": own.not_copies}
        check.scenario = check.scenario.model_copy(update=lists)
        check.confirmed, check.dismissed = self.asked.confirmed, self.asked.dismissed
        check.remarks = check.remarks_except("ruled out")
        check.remarks += [remark for remark in self.asked.remarks if remark.topic == "ruled out"]
        judged = count(len(self.opinions), "possible copy was", "possible copies were")
        check.reason += f" {judged} settled by {self.opinions[0].model}, and not by you."
        for opinion in self.opinions:
            check.note("judge", f"{opinion.at}: {opinion.in_words()}")
