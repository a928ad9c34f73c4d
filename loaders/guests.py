"""Tells the person from the others who write in a shared chat, all under the role of "user"."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from memlens.language.statement import find_people
from memlens.language.words import keywords
from memlens.reading.collector import Collector
from memlens.records import Message


@dataclass(frozen=True, slots=True)
class Sender:
    """Who sent a message, as its vendor logged it."""

    id: str = ""
    name: str = ""
    # Where one id means one person: a chat service, or a single chat if that is not known.
    network: str = ""
    in_group: bool = False
    # The vendor says so. Its silence says nothing, since an owner need not be configured.
    is_owner: bool = False


def tell_guests(out: Collector, sent: list[tuple[Message, Sender]]) -> None:
    """Marks what others said. Call it once memory is read, since that names the person.

    A handle can be the person's own, so a guest is only someone beside whom the person is known.
    Any other sender in a shared chat is named, and left in doubt.
    """
    by_owner: dict[str | None, list[tuple[Message, Sender]]] = defaultdict(list)
    for message, sender in sent:
        if message.speaker == "user" and (sender.id or sender.name):
            by_owner[message.owner].append((message, sender))
    for owner, own in by_owner.items():
        networks: dict[str, set[Sender]] = defaultdict(set)
        for _, sender in own:
            networks[sender.network].add(sender)
        handles = _own_handles(networks.values(), _names(out, owner))
        known = {name for name, all_ in networks.items() if handles & _handles(all_)}
        shared = {name for name, all_ in networks.items() if _are_several(all_)}
        for message, sender in own:
            if handles & _handles([sender]):
                continue
            if sender.network in known:
                message.speaker, message.sender = "tool", sender.name or sender.id
            elif sender.in_group or sender.network in shared:
                message.sender = sender.name or sender.id


def _names(out: Collector, owner: str | None) -> frozenset[str]:
    about = (c.text for c in out.records.claims if c.view.about_person and c.owner == owner)
    known = (view.person for view in out.records.views if view.person and view.owner == owner)
    return find_people(about, (), known).person


def _own_handles(networks: Iterable[set[Sender]], names: frozenset[str]) -> set[str]:
    handles: set[str] = set()
    for senders in networks:
        direct = [sender for sender in senders if not sender.in_group]
        handles |= _handles(
            [sender for sender in senders if sender.is_owner]
            or _best_named(senders, names)
            or ([] if _are_several(direct) else direct)
        )
    return handles


def _best_named(senders: set[Sender], names: frozenset[str]) -> list[Sender]:
    """Those who have most of the person's name. A relative has only the surname."""
    shared = {sender: len(keywords(sender.name.replace("_", " ")) & names) for sender in senders}
    most = max(shared.values())
    return [sender for sender in senders if shared[sender] == most > 0]


def _handles(senders: Iterable[Sender]) -> set[str]:
    return {handle for sender in senders for handle in (sender.id, sender.name) if handle}


def _are_several(senders: Iterable[Sender]) -> bool:
    return len({sender.id or sender.name for sender in senders}) > 1
