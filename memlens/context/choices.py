"""The sessions that an export can have, and the check of the one that is asked for."""

from collections import Counter
from dataclasses import dataclass, replace

from memlens.context.agents import agents_of
from memlens.context.stored import prompting_of, stored_inputs
from memlens.errors import MemlensError
from memlens.language.sentences import listed
from memlens.prompting import Session
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class Choices:
    owners: list[str]
    owner: str | None
    # Each with its title, or for a version a few words on its rules.
    kinds: dict[str, str]
    versions: dict[str, str]
    projects: list[str]
    # The kinds of session that depend on their day.
    dated_kinds: list[str]


def choices(snapshot: Snapshot, owner: str | None = None) -> Choices:
    """What a session of this owner can be. The default owner has the most memories."""
    held = inventory(snapshot)
    _check("owner", owner, held.owners)
    if not owner and held.owners[1:]:
        sizes = Counter(memory.owner for memory in held.memories if memory.is_held)
        owner = max(held.owners, key=lambda name: sizes[name])
    owner = owner or next(iter(held.owners), None)
    views = sorted((v for v in held.views if v.owner in (owner, None)), key=lambda v: v.position)
    promptings = list(map(prompting_of, dict.fromkeys(view.layout for view in views)))
    projects = {m.project for m in held.memories if m.project and m.owner in (owner, None)}
    return Choices(
        owners=held.owners,
        owner=owner,
        kinds=agents_of(stored_inputs(snapshot), owner)
        | {name: kind.title for prompting in promptings for name, kind in prompting.kinds.items()},
        versions={
            name: words for prompting in promptings for name, words in prompting.versions.items()
        },
        projects=sorted(projects),
        dated_kinds=[
            name for prompting in promptings for name, kind in prompting.kinds.items() if kind.dated
        ],
    )


def checked_session(snapshot: Snapshot, session: Session) -> Session:
    """The session with its owner filled in. One that the export cannot have is refused."""
    possible = choices(snapshot, session.owner)
    kind = None if session.kind == "main" and "main" not in possible.kinds else session.kind
    _check("kind of session", kind, list(possible.kinds) or ["main"])
    kind = kind or next(iter(agents_of(stored_inputs(snapshot), possible.owner)), None)
    _check("project", session.project, possible.projects)
    if session.version and not possible.versions:
        raise MemlensError("memlens knows only one set of rules for this export, so no version.")
    if any(size is not None and size < 1 for size in (session.budget, session.total_budget)):
        raise MemlensError("A budget must be at least 1 character.")
    return replace(session, owner=possible.owner, kind=kind)


def _check(what: str, value: str | None, known: list[str]) -> None:
    if value is not None and value not in known:
        has = listed(known[:20]) or "none"
        raise MemlensError(f"There is no {what} “{value}”. This export has {has}.")
