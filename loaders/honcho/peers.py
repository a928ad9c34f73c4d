"""Which peer is the person, and which are assistants. Honcho itself keeps no roles."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from memlens.reading.collector import Collector
from memlens.reading.decode import as_mapping, as_text
from memlens.reading.export import name_of

from .workspace import Kind, Workspace

NOBODY = "None of these"
# So many signs make a peer an assistant without asking.
SURE = 2
# The values that clients put in metadata, and the parts of the ids that they give.
_PEOPLE = {"user", "human", "owner"}
_ASSISTANTS = {"assistant", "agent", "bot", "ai"}
_SIGNS_IN_IDS = dict.fromkeys(("assistant", "agent", "bot"), SURE) | dict.fromkeys(
    ("ai", "hermes", "claude", "gpt", "openclaw"), 1
)
# The field that names a row's peer, and those of its metadata that may give the peer's role.
_METADATA: tuple[tuple[Kind, str, tuple[str, ...]], ...] = (
    ("peers", "id", ("role", "type")),
    ("messages", "peer_id", ("role", "target_peer")),
)


@dataclass(frozen=True, slots=True)
class Roles:
    person: str | None
    assistants: frozenset[str]


def roles_in(out: Collector, workspace: Workspace) -> Roles:
    people, assistants = _declared(out, workspace)
    turns: dict[str, list[str]] = defaultdict(list)
    for _, row in workspace.in_time("messages"):
        turns[str(row.get("session_id"))].append(as_text(row.get("peer_id")))
    speakers = {peer for session in turns.values() for peer in session}
    observed = Counter(observed for _, observed in workspace.pairs())
    # With no messages to show who takes part, any listed peer may be the person.
    peers = {*(speakers or workspace.rows["peers"]), *observed} - {""}
    signs = _signs_of_assistants(workspace, peers, list(turns.values()))
    opened = Counter(session[0] for session in turns.values())
    candidates = sorted(
        (peers & people) or (peers - assistants),
        key=lambda peer: (signs[peer], -opened[peer], -observed[peer], peer),
    )
    if len(candidates) == 1 and candidates[0] in people:
        person: str | None = candidates[0]
    else:
        is_among_people = bool(peers & (people | assistants))
        person = _choose(out, workspace, candidates, signs, is_among_people)
    others = peers - people - {person}
    # While nobody is known to be the person, a weak sign could make an assistant of them.
    least = 1 if person else SURE
    assistants |= {peer for peer in others if signs[peer] >= least or peer not in observed}
    if person and len(others) == 1 and not assistants & peers:
        assistants |= others
    return Roles(person, frozenset(assistants - {person}))


def _choose(
    out: Collector,
    workspace: Workspace,
    candidates: list[str],
    signs: Counter[str],
    is_among_people: bool,
) -> str | None:
    if not candidates:
        return None
    first, *rest = candidates
    if not signs[first] and all(signs[peer] >= SURE for peer in rest):
        return first
    # Until the person answers, nobody is a safer guess than a peer that may be the assistant.
    stands_out = is_among_people or signs[first] < signs[candidates[-1]]
    options = [*candidates, NOBODY] if stands_out and signs[first] < SURE else [NOBODY, *candidates]
    where = f"the Honcho workspace “{workspace.name}”" if workspace.name else "this Honcho export"
    about, question = f"honcho person {workspace.name}", f"Which peer of {where} is you?"
    chosen = out.choose(workspace.path, about, question, options)
    return None if chosen == NOBODY else chosen


def _signs_of_assistants(
    workspace: Workspace, peers: set[str], sessions: list[list[str]]
) -> Counter[str]:
    signs: Counter[str] = Counter()
    for peer in peers:
        signs[peer] = max(_SIGNS_IN_IDS.get(part, 0) for part in re.split(r"[\W_]", peer.lower()))
    for peer, (_, row) in workspace.rows["peers"].items():
        if as_mapping(row.get("configuration")).get("observe_me") is False:
            signs[peer] += SURE
    # An assistant answers: it has the last word in most of its sessions, and seldom the first.
    talks = [session for session in sessions if len(set(session)) > 1]
    joined = Counter(peer for talk in talks for peer in set(talk))
    answered = Counter(talk[-1] for talk in talks) - Counter(talk[0] for talk in talks)
    signs.update(peer for peer in joined if 2 * answered[peer] > joined[peer])
    # It also observes others, who may not observe it.
    watching = {pair for pair in workspace.pairs() if pair[0] != pair[1]}
    signs.update({observer for observer, _ in watching} - {observed for _, observed in watching})
    return signs


def _declared(out: Collector, workspace: Workspace) -> tuple[set[str], set[str]]:
    """The peers that metadata or Hermes's settings call people, and those called assistants."""
    roles = list(_in_hermes_settings(out, workspace.name))
    for kind, key, fields in _METADATA:
        for _, row in workspace.of(kind):
            metadata = as_mapping(row.get("metadata"))
            roles += [(as_text(row.get(key)), as_text(metadata.get(f)).lower()) for f in fields]
    people = {peer for peer, role in roles if role in _PEOPLE}
    assistants = {peer for peer, role in roles if role in _ASSISTANTS}
    return people - assistants, assistants - people


def _in_hermes_settings(out: Collector, workspace: str) -> Iterator[tuple[str, str]]:
    for path in out.export.paths:
        # A backup keeps other programs' settings in `_external`, which is never opened.
        if name_of(path) != "honcho.json" or "_external" in path.split("/"):
            continue
        shared = as_mapping(out.export.json(path))
        if shared.keys().isdisjoint(("hosts", "peerName", "aiPeer")):
            continue
        out.skip(path, "Honcho's settings. Only the names of its peers were used.")
        for host, block in (as_mapping(shared.get("hosts")) or {"hermes": {}}).items():
            own = shared | {key: value for key, value in as_mapping(block).items() if value}
            if workspace in ("", own.get("workspace") or host):
                yield _as_id(own.get("peerName")), "user"
                yield _as_id(own.get("aiPeer") or host), "assistant"


def _as_id(name: object) -> str:
    return re.sub(r"[^a-zA-Z0-9_-]", "-", as_text(name))


def is_misfiled(text: str, observed: str, roles: Roles) -> bool:
    """Whether a fact under an assistant has the person's id as its subject, as Honcho writes it."""
    if not roles.person or observed not in roles.assistants:
        return False
    person, assistant = (rf"(?<![\w-]){re.escape(p)}(?![\w-])" for p in (roles.person, observed))
    return bool(re.match(person, text, re.I)) and not re.search(assistant, text, re.I)
