"""What every finding's rule is given, and how it reports."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from memlens.analysis.archive import MessageArchive
from memlens.analysis.citations import CheckedCitations
from memlens.analysis.clusters import Clusters
from memlens.analysis.conflicts import Conflict
from memlens.analysis.corpus import Corpus, exposure
from memlens.analysis.corrections import Corrections
from memlens.analysis.readings import PairReading
from memlens.analysis.trails import Trail
from memlens.language.sentences import shorten
from memlens.records import REACHES, Claim, Finding, Severity, stable_id


@dataclass(frozen=True)
class RuleEvidence:
    corpus: Corpus
    archive: MessageArchive
    clusters: Clusters
    cited: dict[str, CheckedCitations]
    trails: dict[str, Trail]
    corrections: Corrections
    conflicts: list[Conflict]
    readings: list[PairReading]

    def statements(self, where: Callable[[Claim], bool], copies: int = 1) -> Iterator[list[Claim]]:
        """For each statement, its copies that can reach an answer and meet a condition."""
        for members in self.corpus.progress.each(self.live):
            if len(members) >= copies and (chosen := list(filter(where, members))):
                yield by_reach(chosen)

    @cached_property
    def live(self) -> list[list[Claim]]:
        """Each cluster's members that can reach an answer, the most exposed clusters first."""
        superseded = self.corrections.superseded
        clusters = (
            [c for c in members if c.is_in_force and c.id not in superseded and c.mark != "debris"]
            for members in self.clusters.members.values()
        )
        return sorted(filter(None, clusters), key=exposure)


def by_reach(claims: list[Claim]) -> list[Claim]:
    return sorted(claims, key=lambda claim: REACHES.index(claim.reach))


def card(
    rule: str,
    severity: Severity,
    claims: list[Claim],
    headline: str,
    detail: str,
    related: Claim | None = None,
) -> Iterator[Finding]:
    """One problem, as a row for each claim that has it."""
    name = stable_id("card", rule, claims[0].id, related.id if related else "")
    for claim in claims:
        yield Finding(
            rule=rule,
            severity=severity,
            claim=claim.id,
            detail=detail,
            card=name,
            headline=headline,
            related=related.id if related else None,
        )


def severity_of(claims: list[Claim], standing: Severity, otherwise: Severity) -> Severity:
    return standing if any(claim.reach == "standing" for claim in claims) else otherwise


def quoted(text: str, limit: int = 110) -> str:
    return f"“{shorten(text, limit)}”"
