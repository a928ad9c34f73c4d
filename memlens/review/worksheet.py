"""The audit worksheet, filled in with what the export shows and nothing more."""

from memlens.language.dates import day, moment
from memlens.language.sentences import shorten
from memlens.records import Claim, Message
from memlens.reports import labels
from memlens.reports.counts import copies_of, tally
from memlens.reports.findings import Problem
from memlens.reports.labels import RECHECK
from memlens.reports.trail import Trail, trail
from memlens.review.cases import Case
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

NOT_RECORDED = "not recorded"
LONGEST_PASSAGE = 500
MOST_PLACES = 12
FIELDS = {
    "claim": "Claim",
    "stored_in": "Stored in",
    "kind": "Kind",
    "source": "Source",
    "passage": "Exact passage",
    "scope": "Scope supported",
    "later_evidence": "Later evidence",
    "event_time": "Source event time",
    "last_verified": "Last verified against sources",
    "authority": "Authority now",
    "decision": "Decision",
    "recheck": "Recheck trigger",
    "verification": "Verification",
    "uncertainty": "Remaining uncertainty",
}
# The other two are set by deciding, and by linking a run.
TYPED = [name for name in FIELDS if name not in ("decision", "verification")]
KINDS = ("Raw record", "Inference", "Live state")


def fill(snapshot: Snapshot, case: Case) -> dict[str, str]:
    """The fields that the export answers. Reading an export does not verify it."""
    memory, followed = case.memory, trail(snapshot, case.memory)
    passage = passage_of(followed)
    fields = {
        "claim": memory.statement,
        "stored_in": places(snapshot, copies_of(snapshot, memory)),
        "kind": _kind(memory, passage),
        "source": _source(followed),
        "passage": passage,
        "scope": _scope(case),
        "later_evidence": _later_evidence(case, followed),
        "event_time": _event_time(followed),
        "authority": _authority(case, followed),
        "recheck": f"{RECHECK[memory.recheck]} can change at any time." if memory.recheck else "",
        "uncertainty": _uncertainty(snapshot, case, followed),
    }
    return {name: text for name, text in fields.items() if text}


def places(snapshot: Snapshot, copies: list[Claim]) -> str:
    held = inventory(snapshot)
    lines = [
        f"{held.title(copy.view)}: {copy.place} ({labels.REACH[copy.reach].lower()})"
        for copy in copies[:MOST_PLACES]
    ]
    more = [f"and {len(copies) - MOST_PLACES:,} more"] if copies[MOST_PLACES:] else []
    return "\n".join([*lines, *more]) or "No file holds it now."


def passage_of(followed: Trail) -> str:
    """The one passage at the end of a trail. A whole long message is never kept."""
    if message := _message(followed):
        words = followed.steps[-1].link.passage or message.text
    elif followed.quotes:
        words = followed.quotes[0].quote or ""
    else:
        words = followed.steps[-1].source.text if followed.steps else ""
    return words if len(words) <= LONGEST_PASSAGE else f"{words[:LONGEST_PASSAGE]}…"


def is_guess(memory: Claim) -> bool:
    return memory.basis == "inferred" and not memory.confirmed


def _message(followed: Trail) -> Message | None:
    last = followed.steps[-1].source if followed.steps else None
    return last if isinstance(last, Message) else None


def _kind(memory: Claim, passage: str) -> str:
    raw, inference, live = KINDS
    if memory.recheck:
        return live
    if not passage or memory.trail_end not in ("message", "quote"):
        return inference if memory.view.stage == "derived" else ""
    repeats = memory.text.casefold().rstrip(".") == passage.casefold().rstrip(".")
    return raw if repeats and memory.origin in ("user", "evidence") else inference


def _source(followed: Trail) -> str:
    how = labels.BASIS[basis] if (basis := followed.memory.basis) else ""
    if message := _message(followed):
        number = f", message {message.native_id}" if message.native_id else ""
        where = f"{labels.speaker(message)}, in {labels.place(message)}"
        where += f" (session {message.session}{number})"
    elif followed.quotes:
        where = f"{labels.quoted_from(followed.quotes[0])} ({followed.quotes[0].target})"
    elif followed.steps:
        where = labels.place(followed.steps[-1].source)
    else:
        return ""
    return f"{where}\n{how}".strip()


def _scope(case: Case) -> str:
    limits = [f"Only the project {case.memory.project}."] if case.memory.project else []
    if case.has("overreach"):
        limits.insert(0, "Less than the claim says.")
    return " ".join(limits)


def _later_evidence(case: Case, followed: Trail) -> str:
    contradictions = list(map(_contradiction, case.against))
    replaced = [f"Replaced by “{shorten(m.text, 200)}” ({m.place})" for m in followed.replaced_by]
    lines = contradictions or replaced
    return "\n".join([*lines[:3], *([f"and {len(lines) - 3:,} more"] if lines[3:] else [])])


def _contradiction(problem: Problem) -> str:
    if problem.rule == "conflict":
        return problem.headline
    if not (new := problem.related):
        return problem.detail
    when = f" Written: {labels.written(new)}." if new.written_at else ""
    return f"Replaced by “{shorten(new.text, 200)}” ({new.place}).{when}"


def _event_time(followed: Trail) -> str:
    if (message := _message(followed)) and message.time:
        return moment(message.time)
    return day(followed.memory.event_time) if followed.memory.event_time else ""


def _authority(case: Case, followed: Trail) -> str:
    if case.memory.recheck:
        return "The live system. Memory only shows what was true once."
    if newer := case.correction or next(iter(followed.replaced_by), None):
        return f"The later memory in {newer.place}. {labels.origin(newer)}."
    if case.against or case.has("overreach", "assistant-only"):
        return "You. The export does not settle it."
    likely = "Likely your" if is_guess(case.memory) else "Your"
    return {
        "user": f"{likely} own words, as of when you said them.",
        "evidence": "The outside source, as of when it was read.",
    }.get(case.memory.origin, "")


def _uncertainty(snapshot: Snapshot, case: Case, followed: Trail) -> str:
    memory, doubts = case.memory, []
    if is_guess(memory):
        doubts.append("Its source was matched by wording, and may be the wrong one.")
    if memory.trail_end != "message":
        doubts.append(followed.end)
    if case.has("assistant-only"):
        doubts.append("Only the assistant's word supports it.")
    if case.copies[1:]:
        doubts.append(f"{tally(snapshot, memory)}.")
    if unknown := sum(copy.reach == "unknown" for copy in case.copies):
        which = "it" if unknown == len(case.copies) else "each copy"
        doubts.append(f"Whether a session is given {which} is not known.")
    return " ".join(doubts)
