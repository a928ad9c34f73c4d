"""The parts that a session gets before anything is asked."""

import re
from collections.abc import Sequence
from dataclasses import replace

from memlens.context.parts import Delivery, Part
from memlens.context.stored import StoredInputs, prompting_of
from memlens.language.spans import Span, is_given, merged
from memlens.prompting import Block, Line, Session, Source
from memlens.records import Claim, Reach, View


def list_part(
    view: View, delivery: Delivery, memories: list[Claim], lines: Sequence[Line] | None = None
) -> Part:
    """Memories as a list. Without `lines` from the vendor, each is written as its view says."""
    if lines is None:
        lines = [Line(n, view.bullet + memory.statement) for n, memory in enumerate(memories)]
    written: list[str] = []
    spans: dict[str, Span] = {}
    span, kept = (0, -len(view.separator)), []
    for line in lines:
        # A line without text repeats the one before it.
        if line.text:
            start = span[1] + len(view.separator)
            span = start, start + len(line.text)
            written.append(line.text)
        spans[memories[line.number].id] = span
        if line.text and line.reach == "standing":
            kept.append(span)
    whole = view.separator.join(written)
    sent = view.separator.join(whole[start:end] for start, end in kept)
    overflow: list[Reach] = [line.reach for line in lines if line.reach != "standing"]
    paths = {memories[line.number].path for line in lines}
    block = Block(
        source=Source(view, paths.pop() if len(paths) == 1 else view.kept_in or view.title, whole),
        text=sent and _framed(view, sent),
        kept=[(start, end + len(view.separator)) for start, end in kept],
        size=len(whole),
        used=len(sent),
        budget=view.budget,
        reason=view.rule if overflow else None,
        otherwise=overflow[0] if overflow else "cut",
    )
    return part_of(block, spans, [memories[line.number] for line in lines], delivery)


def standing_list(
    view: View, memories: list[Claim], stored: StoredInputs, session: Session
) -> Part:
    if lay_out := prompting_of(view.layout).lists.get(view.name.partition("/")[0]):
        lines = lay_out(view, list(map(stored.entry, memories)), session)
        part = list_part(view, "standing", memories, lines)
        budget = view.budget and (session.budget or view.budget)
        return replace(part, block=replace(part.block, budget=budget))
    lines = [
        Line(number, view.bullet + memory.statement, "cut" if memory.reach == "cut" else "standing")
        for number, memory in enumerate(memories)
    ]
    return list_part(view, "standing", memories, lines)


def whole_file(source: Source) -> Block:
    text = source.text.strip()
    return Block(
        source=source,
        text=text and _framed(source.view, text),
        kept=[(0, len(source.text))],
        size=len(text),
        used=len(text),
    )


def cut_to(part: Part, room: int, reason: str) -> Part:
    """The part with whole lines cut from its end, to fit a budget that the person chose."""
    block = replace(part.block, budget=room)
    if block.used > room:
        text = block.source.text
        end = max(0, text.rfind("\n", 0, len(text) - len(text.lstrip()) + room + 1))
        kept = [(start, min(stop, end)) for start, stop in block.kept if start < end]
        sent = "".join(text[start:stop] for start, stop in kept).strip()
        framed = sent and _framed(part.view, sent)
        block = replace(block, text=framed, kept=kept, used=len(sent), reason=reason)
    return part_of(
        block, dict(part.spans), part.memories + part.left_out, part.delivery, part.is_file
    )


def withheld(part: Part, reason: str) -> Part:
    block = Block(source=part.block.source, size=part.block.size, reason=reason, otherwise="stored")
    return part_of(
        block, dict(part.spans), part.memories + part.left_out, part.delivery, part.is_file
    )


def part_of(
    block: Block,
    spans: dict[str, Span],
    held: list[Claim],
    delivery: Delivery,
    is_file: bool = False,
) -> Part:
    kept = merged(block.kept)
    sent = {memory.id for memory in held if is_given(spans[memory.id], kept)}
    return Part(
        delivery=delivery if block.text else "withheld",
        block=block,
        memories=[memory for memory in held if memory.id in sent],
        left_out=[memory for memory in held if memory.id not in sent],
        spans=spans,
        is_file=is_file,
    )


def _framed(view: View, entries: str) -> str:
    budget = view.budget or 0
    values = {
        "entries": entries,
        "used": f"{len(entries):,}",
        "budget": f"{budget:,}",
        "percent": str(min(100, len(entries) * 100 // budget) if budget else 0),
    }
    # One pass, so that braces in a memory stay as they are.
    return re.sub(r"\{(\w+)\}", lambda slot: values.get(slot[1], slot[0]), view.template)
