"""The files that a vendor sends as they are written, holding the memories that are given."""

from collections import defaultdict
from dataclasses import replace

from memlens.context.parts import Part
from memlens.context.revising import revised
from memlens.context.standing import part_of, whole_file
from memlens.context.stored import StoredInputs, prompting_of
from memlens.language.spans import Lines, Span, merged, overlap
from memlens.prompting import Block, Opening, Session
from memlens.records import Claim


def file_parts(
    layout: str, memories: list[Claim], stored: StoredInputs, session: Session
) -> tuple[Opening, list[Part]]:
    held: dict[str, list[Claim]] = defaultdict(list)
    for memory in memories:
        # One without a line is known only from a log, unless it is new and so in no cluster.
        if memory.line or not memory.cluster:
            held[memory.path].append(memory)
    sources = {
        source.path: source
        for source in stored.sources
        if source.view.layout == layout and source.view.owner in (session.owner, None)
    }
    changed = {
        path: revised(source, stored.held[path], held[path])
        for path, source in sources.items()
        if [memory.id for memory in held[path]] != [memory.id for memory in stored.held[path]]
    }
    texts = [
        changed[path].source if path in changed else source for path, source in sources.items()
    ]
    if texts and (lay_out := prompting_of(layout).opening):
        opening = lay_out(texts, stored.settings_of(layout, session.owner), session)
    else:
        opening = Opening(
            list(map(whole_file, sorted(texts, key=lambda source: source.view.position)))
        )
    parts: list[Part] = []
    for block in opening.blocks:
        path = block.source.path
        own = held[path] if path in sources else []
        spans = changed[path].spans if path in changed else _spans(block, own)
        part = part_of(block, spans, own, "standing", is_file=True)
        parts.append(replace(part, separator=opening.separator) if parts else part)
    return opening, parts


def _spans(block: Block, memories: list[Claim]) -> dict[str, Span]:
    """Where each memory lies in the text: exactly if it is sent, and by its lines if it is cut."""
    lines, kept, spans = Lines(block.source.text), merged(block.kept), {}
    for memory in memories:
        place = memory.line or 1, memory.end_line
        region = lines.region(*place)
        spans[memory.id] = lines.locate(memory.text, *place) if overlap(region, kept) else region
    return spans
