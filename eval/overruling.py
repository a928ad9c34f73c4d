"""Records in a scenario what the person says is, or is not, a copy."""

from memlens.memories import Inventory, Memory

from .copies import names
from .scenario import Scenario


def ruled_out(scenario: Scenario, held: Inventory) -> list[Memory]:
    entries = scenario.not_copies
    memories = held.memories if entries else []
    return [m for m in memories if m.may_reach and any(names(entry, m) for entry in entries)]


def overrule_copies(
    scenario: Scenario, held: Inventory, group: list[Memory], is_copy: bool
) -> dict[str, list[str]]:
    """The scenario's `copies` and `not_copies`, with these memories of one wording moved."""
    joined, left = ("copies", "not_copies") if is_copy else ("not_copies", "copies")
    remaining = []
    for entry in getattr(scenario, left):
        if any(names(entry, memory) for memory in group):
            # An entry that names a whole file still holds for the file's other memories.
            named = (m for m in held.memories if names(entry, m) and m not in group)
            remaining += [memory.id for memory in named if memory.may_reach]
        else:
            remaining.append(entry)
    # The words fit a later export too, but the same words can be about someone else.
    text = group[0].text
    is_ambiguous = any(m.text == text and m.about != group[0].about for m in held.memories)
    entries = [memory.id for memory in group] if is_ambiguous else [text]
    return {left: remaining, joined: list(dict.fromkeys([*getattr(scenario, joined), *entries]))}
