"""The files that open a Codex session, and the cut in the middle of its summary."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from memlens.prompting import Block, Fill, Opening, Session, Settings, Source

from ..sending import as_on_disk, plain_length
from .layout import BYTES_PER_TOKEN, SUMMARY, SUMMARY_BYTES

_CUT = "Codex sends its start and its end, and drops the middle."
_NOTES = {
    "assumed": "Without a readable config.toml, memories are taken to be switched on.",
    "paused": "config.toml switches generate_memories off, so new sessions add nothing to memory.",
}


def opening(sources: Sequence[Source], settings: Settings, session: Session) -> Opening:
    ordered = sorted(sources, key=lambda source: source.view.position)
    notes = [note for name, note in _NOTES.items() if name in settings]
    notes.append("The rules are those of Codex 0.177.4. Its own instructions are not shown.")
    return Opening([block_of(source, session.budget) for source in ordered], notes)


def block_of(source: Source, budget: int | None = None) -> Block:
    on_disk = as_on_disk(source)
    text = on_disk.strip()
    data = text.encode("utf-8", "replace")
    block = Block(source=source, kept=[(0, len(source.text))], size=len(data), used=len(data))
    if source.view.name == SUMMARY.name:
        budget = budget or SUMMARY_BYTES
        fill = Fill(len(data), budget, "bytes", f"Past that, {_CUT}", _CUT)
        block = replace(block, budget=budget, fills=[fill])
        if fill.is_over:
            head = data[: budget // 2].decode("utf-8", "ignore")
            tail = data[budget // 2 - budget :].decode("utf-8", "ignore")
            start, end = len(on_disk) - len(on_disk.lstrip()), len(on_disk.rstrip())
            cut_from = plain_length(on_disk[: start + len(head)])
            cut_to = plain_length(on_disk[: end - len(tail)])
            text = f"{head}…{ceil((len(data) - budget) / BYTES_PER_TOKEN)} tokens truncated…{tail}"
            block = replace(
                block,
                kept=[(0, cut_from), (cut_to, len(source.text))],
                used=budget,
                reason=f"The summary has {fill.figures}. {_CUT}",
            )
    return replace(block, text=text and source.view.template.replace("{entries}", text))
