"""A tidy-up's proposals as totals, and as JSON."""

from typing import Any

from memlens.fixing.tidying.entries import Entry
from memlens.fixing.tidying.plan import Choice
from memlens.fixing.tidying.proposals import NO_FINDING, REMOVING, Proposal, Tidying
from memlens.language.sentences import count


def summary(tidying: Tidying) -> str:
    if not tidying.entries:
        return "Nothing in this export is known to load in every session."
    said = ["No change is proposed."]
    if changes := tidying.changes:
        saved = sum(proposal.saved for proposal in changes)
        saving = f", to save {count(saved, 'character')}" if saved else ""
        said = [f"{count(len(changes), 'change is', 'changes are')} proposed{saving}."]
    if questions := len(tidying.questions):
        said.append(f"{count(questions, 'finding needs', 'findings need')} your choice.")
    return " ".join(said)


def budget_in_words(size: int, budget: int | None) -> str:
    if not budget:
        return ""
    share = "<1%" if 0 < size < budget / 100 else f"{size / budget:.0%}"
    return f"{share} of {budget:,}"


def saved_by(tidying: Tidying, entry: Entry) -> int:
    return entry.saving if _proposed(tidying, entry) in REMOVING else 0


def to_json(tidying: Tidying, choices: dict[Entry, Choice]) -> dict[str, Any]:
    return {
        "summary": summary(tidying),
        "proposals": list(map(_proposal_json, tidying.proposals)),
        "entries": [_entry_json(tidying, e, choices.get(e)) for e in tidying.entries.values()],
    }


def _proposed(tidying: Tidying, entry: Entry) -> str:
    return proposal.action if (proposal := tidying.proposed.get(entry)) else "keep"


def _proposal_json(proposal: Proposal) -> dict[str, Any]:
    return {
        "id": proposal.id,
        "action": proposal.action,
        "sure": proposal.is_sure,
        "rule": proposal.problem.rule,
        "card": proposal.problem.id,
        "headline": proposal.problem.headline,
        "why": proposal.why,
        "saved": proposal.saved,
        "entries": [entry.id for entry in proposal.entries],
    }


def _entry_json(tidying: Tidying, entry: Entry, choice: Choice | None) -> dict[str, Any]:
    proposal, repeat = tidying.proposed.get(entry), tidying.repeats.get(entry)
    return {
        "id": entry.id,
        "path": entry.written.path,
        "line": entry.written.line,
        "text": entry.text,
        "reach": entry.written.reach,
        "claims": [memory.id for memory in entry.memories],
        "action": _proposed(tidying, entry),
        "why": f"{proposal.problem.headline.rstrip('.')}. {proposal.why}"
        if proposal
        else NO_FINDING,
        "saved": saved_by(tidying, entry),
        "proposal": proposal.id if proposal else None,
        "into": repeat.kept.id if repeat else None,
        "own_words": repeat.own_words if repeat else [],
        "chosen": choice.action if choice else None,
    }
