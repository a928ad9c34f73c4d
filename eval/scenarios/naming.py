"""How a scenario names a memory: by its id, its text, its file, or its file and line."""

from memlens.analysis.copies.texts import line_numbers
from memlens.records import Claim

from .scenario import Scenario


def named_in(scenario: Scenario, memory: Claim) -> bool | None:
    """Whether the scenario calls it a copy. None if it does not say."""
    if any(refers_to(reference, memory) for reference in scenario.not_copies):
        return False
    return any(refers_to(reference, memory) for reference in scenario.copies) or None


def refers_to(reference: str, memory: Claim) -> bool:
    is_text = reference.casefold() == memory.text.casefold()
    return is_text or is_file(reference, memory.path) or is_at(reference, memory)


def is_at(place: str, memory: Claim) -> bool:
    if place in (memory.id, memory.native_id):
        return True
    path, _, line = place.rpartition(":")
    is_line = line.isdecimal() and len(line) < 10 and int(line) in line_numbers(memory)
    return is_line and is_file(path, memory.path)


def place_of(memory: Claim) -> str:
    return f"{memory.path}:{memory.line}" if memory.line else memory.id


def is_file(name: str, path: str) -> bool:
    name = name.replace("\\", "/").removeprefix("./")
    return path == name or path.endswith(f"/{name}")
