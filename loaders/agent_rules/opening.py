"""The files that open an agent's session, and Codex's cut at the end of AGENTS.md."""

from collections.abc import Sequence

from memlens.prompting import Block, Fill, Opening, Session, Settings, Source

from ..sending import as_on_disk, plain_length
from .layout import CODEX_BYTES, SHARED

HEADINGS_ARE_OURS = "The heading above each file is memlens's; each agent words its own."


def opening(sources: Sequence[Source], settings: Settings, session: Session) -> Opening:
    blocks = []
    for source in sorted(sources, key=lambda source: source.view.position):
        # With no agent named, the view has a budget if only Codex is known to read it.
        is_codex = session.kind == "codex" if session.kind else source.view.budget is not None
        if is_codex and source.view.name == SHARED.name:
            blocks.append(
                codex_block(source, session.budget or int(settings.get("bytes", CODEX_BYTES)))
            )
        else:
            blocks.append(_whole(source))
    return Opening(blocks, [HEADINGS_ARE_OURS])


def codex_block(source: Source, budget: int) -> Block:
    data = as_on_disk(source).encode("utf-8", "replace")
    end = plain_length(data[:budget].decode("utf-8", "ignore"))
    near = "Codex is about to stop loading its last lines, and any folder's AGENTS.md."
    over = "Codex does not load its last lines, or any folder's AGENTS.md."
    reason = f"Codex loads only the first {budget:,} of its {len(data):,} bytes."
    return Block(
        source=source,
        text=_framed(source, source.text[:end]),
        kept=[(0, end)],
        size=len(source.text),
        used=end,
        budget=budget,
        reason=reason if len(data) > budget else None,
        fills=[Fill(len(data), budget, "bytes", near, over)] if budget else (),
    )


def _whole(source: Source) -> Block:
    size = len(source.text)
    text = _framed(source, source.text)
    return Block(source=source, text=text, kept=[(0, size)], size=size, used=size)


def _framed(source: Source, text: str) -> str:
    return text.strip() and source.view.template.replace("{entries}", text.strip())
