"""Reads the parts of an export, and gives each member their own chats and memory."""

from collections import Counter, defaultdict
from functools import partial

from memlens.reading.collector import Collector

from ..chats.files import read_chats
from .conversation import read_conversation
from .files import PartKind, classify, skip_the_rest
from .layout import CHATS, PROJECT_INSTRUCTIONS
from .manifest import check_manifest
from .memory import MemberMemory, store_note
from .notes import read_prose
from .stored import ExportedMemory, Project, read_memories, read_names, read_projects
from .traces import Account


def read_files(out: Collector, paths: list[str]) -> None:
    kinds = classify(out.export)
    parts: dict[PartKind, list[str]] = defaultdict(list)
    for path in paths:
        if path not in out.files:
            # A file of no known kind is here because the person named the layout.
            parts[kinds.get(path, "conversations")].append(path)
    present = set(parts)
    for path in parts["manifest"]:
        check_manifest(out, path, present)
    accounts: dict[str, Account] = {}
    for path in parts["conversations"]:
        read_chats(out, path, out.use(CHATS), partial(read_conversation, out, accounts, path))
    memories = read_memories(out, parts["memories"])
    projects = read_projects(out, parts["projects"])
    names = read_names(out, parts["users"])
    skip_the_rest(out)

    members = sorted({*accounts, *memories} - {""})
    owners = _owners(members, names)
    for ids in [[name] for name in (*members, "")] if owners else [[*members, ""]]:
        owner = owners.get(ids[0])
        chats = [accounts[name] for name in ids if name in accounts]
        for message in (message for account in chats for message in account.messages):
            message.owner = owner
        stored = next((memories[name] for name in ids if name in memories), ExportedMemory())
        memory = MemberMemory(out, stored, owner, names.get(ids[0]))
        memory.replay([trace for account in chats for trace in account.traces])
        memory.store(projects)
    for name, project in projects.items():
        _store_instructions(out, name, project, owners)


def _owners(members: list[str], names: dict[str, str]) -> dict[str, str]:
    """What to call each member of a team. One person alone needs no name."""
    if len(members) < 2:
        return {}
    bearers = Counter(names.values())
    return {
        member: name if (name := names.get(member)) and bearers[name] == 1 else member
        for member in members
    }


def _store_instructions(
    out: Collector, name: str, project: Project, owners: dict[str, str]
) -> None:
    held = project.instructions
    if not held.text.strip():
        return
    creator = owners.get(project.creator)
    owner = creator if project.is_private else None
    audience = "The members of each project" if owners and not owner else None
    view = out.use(PROJECT_INSTRUCTIONS, owner, audience=audience)
    for claim in store_note(out, view, held.path, read_prose(held.text, project.name)):
        claim.writer, claim.project = creator, project.name
        if held.updated:
            claim.written_at, claim.time_basis = held.updated, "first-seen"
        # A person typed these, so the trail ends at their own words.
        out.cite(claim, "message", f"project {name}", speaker="user", quote=claim.text)
