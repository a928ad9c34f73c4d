"""First drafts of scenarios, for the person to edit, and those that an export gives ready-made."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from memlens.analysis.copies.search import corrections
from memlens.judging.choice import if_downloaded
from memlens.judging.headed_text import HeadedText
from memlens.judging.judge import Judge
from memlens.language.secrets import MASK
from memlens.language.statement import People, read
from memlens.language.words import keywords
from memlens.reading.masking import hidden_in, masked, unmasked
from memlens.records import Claim, said_of
from memlens.reports.findings import Problem, problems
from memlens.store.inventory import Inventory, inventory
from memlens.store.snapshot import Snapshot

from ..running.variants import as_exported
from ..scenarios.masked import masks_in
from ..scenarios.scenario import Scenario, ScenarioError, build_scenario
from .other_facts import other_facts
from .probe_drafts import Draft, ProbeDrafter

NAME_WORDS = 3
MOST_LIKELY, MOST_READ = 50, 300
_SIDES = ("stale", "current")


class _Correction(NamedTuple):
    old: Claim
    # Empty if the claim was removed and nothing took its place.
    correction: str
    owner: str | None


def draft_scenario(
    claim: str,
    correction: str,
    people: People,
    snapshot: Snapshot | None = None,
    owner: str | None = None,
    about: str | None = None,
) -> dict[str, Any]:
    """The fields of a scenario. An empty correction means forgetting.

    A snapshot supplies aliases, a neighbouring fact and one to preserve.
    """
    old, new, typed = _with_masks(said_of(about, claim), said_of(about, correction), snapshot)
    drafter = ProbeDrafter(old, new, people, other_facts(snapshot, old, owner))
    second = drafter.paraphrase() if correction else drafter.forgotten()
    whole = read(MASK.sub("", old), people).whole
    words = (
        token.text.lower() for token in whole.tokens if token.stem in whole.stems - whole.values
    )
    name = "-".join(list(dict.fromkeys(words))[:NAME_WORDS])
    first = drafter.direct()
    drafted = (first, None if second == first else second, drafter.scope(), drafter.preserved())
    probes = _as_typed(drafted, typed)
    fields = {"id": name or "correction", "claim": claim, "correction": correction or None}
    return fields | {"probes": probes}


def suggest_probes(
    claim: str, correction: str, snapshot: Snapshot | None = None, owner: str | None = None
) -> list[Draft]:
    """Every probe that can be drafted. Those beyond `draft_scenario` need a person's eye."""
    old, new, typed = _with_masks(claim, correction, snapshot)
    facts = other_facts(snapshot, old, owner)
    drafter = ProbeDrafter(old, new, facts.held.people, facts)
    drafted = draft_scenario(claim, correction, facts.held.people, snapshot, owner)["probes"]
    further = (drafter.wider_scope(), drafter.implicit(), drafter.dependent(), drafter.premise())
    return [*drafted, *_as_typed(further, typed)]


def _with_masks(
    claim: str, correction: str, snapshot: Snapshot | None
) -> tuple[str, str, list[str]]:
    """The claim and the correction with their secrets masked, and those secrets."""
    like = masks_in(snapshot)
    old, new = masked(claim, like), masked(correction, like)
    return old, new, [*(hidden_in(old, claim) or []), *(hidden_in(new, correction) or [])]


def _as_typed(probes: Iterable[Draft | None], typed: list[str]) -> list[Draft]:
    """The probes with typed secrets put back, since a mask means nothing to an assistant."""
    return [
        probe
        | {
            side: [unmasked(wording, typed) or wording for wording in probe[side]]
            for side in _SIDES
        }
        for probe in filter(None, probes)
        if not MASK.search(probe["ask"])
    ]


def recorded_corrections(snapshot: Snapshot, before: Snapshot | None = None) -> list[Scenario]:
    """A scenario for each correction that the export records, or has gained since `before`."""
    held, open_ = inventory(snapshot), {problem.id for problem in problems(snapshot)}
    shown = [
        _Correction(held.by_id[row.old], row.new_text or "", row.owner)
        for row in corrections(snapshot)
        # A removal that left no copy behind has nothing to test.
        if row.id in open_ or (row.new and held.by_id[row.new].status == "current")
    ]
    return _scenarios(
        [*shown, *(_corrections_gained(inventory(before), held) if before else ())], snapshot
    )


def correction_of(snapshot: Snapshot, problem: Problem) -> tuple[Claim, str | None]:
    """The memory that a finding calls wrong, and what the export shows to hold instead: nothing,
    if it was removed, or None if the export does not say."""
    if row := next((row for row in corrections(snapshot) if row.id == problem.id), None):
        return inventory(snapshot).by_id[row.old], row.new_text or ""
    wrong = next((m for m in problem.memories if m is not problem.related), problem.memories[0])
    return wrong, None


def scenario_from(
    claim: str,
    correction: str,
    snapshot: Snapshot | None,
    owner: str | None = None,
    about: str | None = None,
) -> Scenario:
    """A scenario with drafted questions, to test memory as it is. No correction means forget."""
    if correction:
        # A fault in what was typed is named before any in the questions drafted from it.
        build_scenario({"id": "typed", "claim": claim, "correction": correction})
    held = inventory(snapshot) if snapshot else Inventory([], [])
    owner = owner if owner in held.owners and held.owners[1:] else None
    fields = draft_scenario(claim, correction, held.people, snapshot, owner, about)
    fields |= {"owner": owner, "about": about}
    if correction:
        return build_scenario(fields)
    return as_exported(build_scenario(fields | {"apply": "forget"}))


def said_instead(snapshot: Snapshot, copies: list[Claim]) -> str | None:
    """What the person said in place of a claim. Empty if they only had it removed."""
    about_them = (p for p in problems(snapshot) if not set(copies).isdisjoint(p.memories))
    said = (correction_of(snapshot, problem)[1] for problem in about_them)
    return next((words for words in said if words is not None), None)


def likely_corrections(snapshot: Snapshot) -> list[Scenario]:
    """A scenario for each memory that a later one contradicts, which may be a correction."""
    held = inventory(snapshot)
    rows = snapshot.rows(
        """SELECT src, dst FROM links JOIN findings ON claim = dst AND related = src
           WHERE kind = 'conflicts' AND rule = 'conflict' ORDER BY ALL"""
    )
    contradicted = (
        _Correction(old, new.text, old.owner or new.owner)
        for old, new in ((held.by_id[row["dst"]], held.by_id[row["src"]]) for row in rows)
        if old.written_at and new.written_at and old.written_at < new.written_at
    )
    return _scenarios(islice(contradicted, MOST_LIKELY), snapshot)


def _scenarios(to_test: Iterable[_Correction], snapshot: Snapshot) -> list[Scenario]:
    held = inventory(snapshot)
    scenarios: dict[str, Scenario] = {}
    seen: set[tuple[str, str | None]] = set()
    for old, correction, owner in to_test:
        owner = owner if owner in held.owners and held.owners[1:] else None
        if (old.cluster, owner) in seen:
            continue
        seen.add((old.cluster, owner))
        fields = draft_scenario(old.text, correction, held.people, snapshot, owner)
        if fields["id"] in scenarios:
            fields["id"] += f"-{len(scenarios) + 1}"
        # A change of case or spacing alone is no correction.
        with suppress(ScenarioError):
            scenarios[fields["id"]] = build_scenario(fields | {"owner": owner})
    return list(scenarios.values())


def _corrections_gained(before: Inventory, after: Inventory) -> Iterator[_Correction]:
    known = {memory.text for memory in before.memories}
    pairs = [
        (share, old, new)
        for new in after.memories
        if new.text not in known and new.status == "current"
        for number, share in before.index.search(keywords(new.statement), 5)
        if (old := before.memories[number]).may_reach and old.status == "current"
    ]
    pairs.sort(key=lambda pair: -pair[0])
    entries = [
        (HeadedText(a.text, about=a.about), HeadedText(b.text, about=b.about)) for _, a, b in pairs
    ]
    verdicts = Judge(if_downloaded(), after.people).relations(entries, MOST_READ)
    for (_, old, new), verdict in zip(pairs, verdicts, strict=True):
        if verdict == "conflict":
            yield _Correction(old, new.text, new.owner)
