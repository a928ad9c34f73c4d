"""Changing Hermes's memory as its own tools would."""

from memlens.reading.export import name_of
from memlens.records import View
from memlens.vendor.fixing import Fixing, Lock, Request, Step, Store, Syntax, instruction

from . import layout
from .fact_store import restore, rewrite, texts
from .screening import objections_to

_ENTRY_FILES = (layout.AGENT_NOTES.name, layout.USER_PROFILE.name)
_ENTRIES = Syntax(separator=layout.ENTRY_DELIMITER.strip(), entry=str)


def _locks(path: str) -> list[Lock]:
    return [Lock(f"{path}.lock")] if name_of(path).lower() in ("memory.md", "user.md") else []


def _objections(view: View, old: str, new: str) -> list[str]:
    if view.name not in _ENTRY_FILES:
        return []
    before, after = _entries(old), _entries(new)
    added = (entry for entry in after if entry not in before)
    objections = [objection for entry in added for objection in objections_to(entry, old)]
    was, used = (len(layout.ENTRY_DELIMITER.join(entries)) for entries in (before, after))
    if view.budget and used > max(view.budget, was):
        objections.append(
            f"It would hold {used:,} characters, and its budget is {view.budget:,}. Shorten the "
            "correction, or remove another entry first."
        )
    return objections


def _entries(text: str) -> list[str]:
    return list(dict.fromkeys(layout.entries_in(text)))


def _memory_steps(request: Request) -> list[Step]:
    told = Step("Say this to Hermes. It changes one entry at a time.", "ran", say=request.words)
    return [told, *(Step(f"Or by hand: {instruction(c)}", "ran") for c in request.copies)]


def _fact_steps(request: Request) -> list[Step]:
    orders = [
        f"add the fact “{copy.text}”"
        if copy.is_new
        else f"update fact {copy.memory.native_id} to “{copy.text}”"
        if copy.text
        else f"remove fact {copy.memory.native_id}"
        for copy in request.copies
    ]
    words = f"With your fact_store tool, {'; '.join(orders)}. Change nothing else."
    return [Step("To change the store through Hermes, say this.", "source", say=words)]


HERMES_FIXING = Fixing(
    syntax=lambda view: _ENTRIES if view.name in _ENTRY_FILES else Syntax(),
    steps=_memory_steps,
    locks=_locks,
    objections=_objections,
)
HOLOGRAPHIC_FIXING = Fixing(
    store=Store(texts=texts, rewrite=rewrite, restore=restore), steps=_fact_steps
)
