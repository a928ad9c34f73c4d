"""A tidy-up's proposals as totals, and as JSON."""

from collections import Counter
from typing import Any

from memlens.fixing.tidying.entries import Entry
from memlens.fixing.tidying.plan import Choice
from memlens.fixing.tidying.proposals import NO_FINDING, REMOVING, Proposal, Tidying
from memlens.language.sentences import count, listed

_DONE = {"keep": "keep", "merge": "merge", "move": "move out of the prompt", "delete": "delete"}


def summary(tidying: Tidying) -> str:
    standing = [entry for entry in tidying.entries.values() if entry.is_standing]
    actions = Counter(_proposed(tidying, entry) for entry in standing)
    shares = [f"{words} {actions[action]:,}" for action, words in _DONE.items() if actions[action]]
    entries = count(len(standing), "entry", "entries")
    said = [
        f"Of {entries} in standing memory: {listed(shares)}."
        if standing
        else "This export has no standing memory."
    ]
    changed = [entry for proposal in tidying.changes for entry in proposal.entries]
    if saved := sum(saved_by(tidying, entry) for entry in changed if entry.is_standing):
        said.append(f"Those that go take up {count(saved, 'character')}.")
    if others := sum(not entry.is_standing for entry in changed):
        said.append(f"A change is proposed for {count(others, 'entry', 'entries')} elsewhere.")
    if questions := len(tidying.questions):
        said.append(f"{count(questions, 'finding needs', 'findings need')} your choice.")
    return " ".join(said)


def budget_in_words(size: int, budget: int | None) -> str:
    return f"{size / budget:.0%} of {budget:,}" if budget else ""


def saved_by(tidying: Tidying, entry: Entry) -> int:
    return entry.size if _proposed(tidying, entry) in REMOVING else 0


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
