"""The files that open a Claude Code session, and the cut at the end of its memory index."""

from collections.abc import Sequence
from dataclasses import replace

from memlens.language.spans import Lines
from memlens.prompting import Block, Opening, Session, Settings, Source
from memlens.reading.decode import utf16_length

from .layout import INDEX, INDEX_CHARS
from .notes import counted_lines, index_fills, index_limit

HEADINGS_ARE_OURS = "The heading above each file is memlens's; Claude Code words its own."


def opening(sources: Sequence[Source], _settings: Settings, session: Session) -> Opening:
    ordered = sorted(sources, key=lambda source: source.view.position)
    return Opening([_block(source, session) for source in ordered], [HEADINGS_ARE_OURS])


def _block(source: Source, session: Session) -> Block:
    counted = counted_lines(source.text)
    budget = session.budget or INDEX_CHARS if source.view.name == INDEX.name else None
    limit = index_limit(counted, budget) if budget else None
    sent = [line for number, line in counted if not limit or number < limit[0]]
    text, lines = "\n".join(sent), Lines(source.text)
    # Front matter and comments are never sent, but no budget cuts them.
    end = lines.region(limit[0])[0] if limit else len(source.text)
    block = Block(
        source=source,
        text=text and source.view.template.replace("{entries}", text),
        kept=[(0, end)],
        size=utf16_length("\n".join(line for _, line in counted)),
        used=utf16_length(text),
        budget=budget,
        fills=index_fills(counted, budget) if budget else (),
    )
    return replace(block, reason=limit[1]) if limit else block
