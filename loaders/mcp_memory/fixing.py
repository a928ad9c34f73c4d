"""The tool calls that correct a graph. An observation cannot be edited, only added and deleted."""

import json

from memlens.records import Claim
from memlens.vendor.fixing import Copy, Fixing, Request, Step

from .layout import RELATION, SHADOWED, spoken


def _steps(request: Request) -> list[Step]:
    old = [copy.memory for copy in request.copies if not copy.is_new]
    entities = {memory.context for memory in request.held}
    # Additions come first, so that stopping halfway loses nothing.
    added = [_addition(copy, old, entities) for copy in request.copies if copy.text]
    return list(dict.fromkeys([*added, *map(_deletion, old)]))


def _addition(copy: Copy, old: list[Claim], entities: set[str | None]) -> Step:
    beside = old if copy.is_new else [copy.memory]
    if len({memory.context for memory in beside}) != 1:
        say = f"Add this to the entity of your memory graph that it is about: “{copy.text}”"
        return Step("Add what is true instead.", "unknown", say=say)
    memory = beside[0]
    text = f"Add “{copy.text}” to {_whose(memory)}."
    if (relation := _relation(memory, copy.text)) and relation["to"] in entities:
        return _call(text, "create_relations", relations=[relation])
    added = {"entityName": memory.context, "contents": [copy.text]}
    return _call(text, "add_observations", observations=[added])


def _deletion(memory: Claim) -> Step:
    text = f"Delete “{memory.text}” from {_whose(memory)}."
    if memory.kind == SHADOWED:
        why = "Do it in the file: an earlier entity has this name, and the tool edits only that."
        return Step(f"{text} {why}", "ran")
    if relation := _relation(memory, memory.text):
        return _call(text, "delete_relations", relations=[relation])
    deleted = {"entityName": memory.context, "observations": [memory.text]}
    return _call(text, "delete_observations", deletions=[deleted])


def _relation(memory: Claim, text: str) -> dict[str, str | None] | None:
    """The relation of this memory's type that a text states, if it states one."""
    _, is_relation, verb = (memory.kind or "").partition(RELATION)
    if not (is_relation and text.startswith(lead := f"{spoken(verb)} ")):
        return None
    return {"from": memory.context, "to": text.removeprefix(lead), "relationType": verb}


def _whose(memory: Claim) -> str:
    return f"{memory.context}, in {memory.path}" if memory.owner else f"{memory.context}"


def _call(text: str, tool: str, **arguments: object) -> Step:
    written = json.dumps(arguments, ensure_ascii=False)
    return Step(text, "ran", say=f"Call the memory tool {tool} with exactly this: {written}")


FIXING = Fixing(
    syntax=None,
    steps=_steps,
    caution=(
        "Give the assistant one call at a time, since calls made together can undo each other. "
        "A deletion reports success even if nothing matched, so import the file again afterwards."
    ),
)
