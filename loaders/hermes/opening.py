"""The snapshot of memory that Hermes takes when a session starts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from memlens.language.spans import Span
from memlens.prompting import Block, Entry, Fill, Line, Opening, Session, Settings, Source
from memlens.reading.export import name_of
from memlens.records import View

from .layout import ENTRY_DELIMITER, HEADINGS, PERSONA, RULE_LINE
from .releases import FILES_READ_APART, Release, rules_for
from .screening import placeholder, suspicions

LONGEST_DESCRIPTION = 60
FROZEN = "Hermes takes this snapshot once. What it writes later reaches only the next session."


def opening(sources: Sequence[Source], settings: Settings, session: Session) -> Opening:
    rules = rules_for(settings, session)
    blocks = [
        persona_block(source, session.budget)
        if source.view.name == PERSONA.name
        else _memory_block(source, settings, rules.release, session.budget)
        for source in sorted(sources, key=lambda source: source.view.position)
    ]
    return Opening(blocks, [FROZEN, rules.remark])


def persona_block(source: Source, budget: int | None = None) -> Block:
    text, limit = source.text.strip(), budget or source.view.budget or 0
    near, over = "Hermes is about to leave out its middle.", "Hermes leaves out its middle."
    fills = [Fill(len(text), limit, if_near=near, if_over=over)] if limit else []
    block = Block(source=source, size=len(text), budget=limit or None, fills=fills)
    if not limit or len(text) <= limit:
        return replace(block, text=text, kept=[(0, len(source.text))], used=len(text))
    head, tail, start = int(limit * 0.7), int(limit * 0.2), source.text.index(text)
    notice = (
        f"[...truncated SOUL.md: kept {head}+{tail} of {len(text)} chars. The middle is omitted — "
        "if you need the full instructions, read the complete file with the read_file tool: "
        f"{source.path}]"
    )
    return replace(
        block,
        text=f"{text[:head]}\n\n{notice}\n\n{text[len(text) - tail :]}",
        kept=[(0, start + head), (start + len(text) - tail, len(source.text))],
        used=head + tail,
        reason=f"SOUL.md has {len(text):,} characters and a budget of {limit:,}, so Hermes leaves "
        "out its middle.",
    )


def memory_fill(entries: Iterable[str], budget: int) -> Fill:
    size = len(ENTRY_DELIMITER.join(entries))
    refusing = "refuses" if size >= budget else "is about to refuse"
    return Fill(
        size,
        budget,
        if_near=f"Hermes {refusing} new memories until others are shortened or removed.",
        if_over="Hermes still sends all of it, but refuses new memories until it is shorter.",
    )


def skill_lines(_view: View, skills: Sequence[Entry], _session: Session) -> list[Line]:
    def brief(text: str) -> str:
        return text if len(text) <= LONGEST_DESCRIPTION else f"{text[: LONGEST_DESCRIPTION - 3]}..."

    ordered = sorted(enumerate(skills), key=lambda skill: skill[1].context or "")
    return [
        Line(number, f"    - {skill.context}: {brief(skill.text)}") for number, skill in ordered
    ]


def _memory_block(
    source: Source, settings: Settings, release: Release, budget: int | None
) -> Block:
    view, name = source.view, name_of(source.view.kept_in)
    block = Block(source=source, size=len(source.text.strip()), otherwise="stored")
    if view.reach != "standing":
        return replace(block, reason=view.rule)
    if "undecodable" in settings and release < FILES_READ_APART:
        return replace(block, reason="A memory file is not UTF-8, so Hermes loads neither.")
    if source.path in settings.get("undecodable", "").split("\n"):
        return replace(block, reason="It is not UTF-8, so Hermes does not load it.")
    sent: dict[str, str] = {}
    withheld: list[Span] = []
    for span, entry in _entries(source, release):
        if threats := {} if entry.startswith("[BLOCKED:") else suspicions(entry, release):
            withheld.append(span)
        sent.setdefault(
            entry, placeholder(name, view.name, list(threats), release) if threats else entry
        )
    body, limit = ENTRY_DELIMITER.join(sent.values()), budget or view.budget or 1
    usage = f"[{min(100, int(len(body) / limit * 100))}% — {len(body):,}/{limit:,} chars]"
    reasons = ["Hermes takes an entry for an injection, and sends a placeholder."] * bool(withheld)
    if len(body) > limit:
        reasons.append("It is over its budget. Hermes sends all of it, but refuses new entries.")
    edges = [0, *(edge for span in withheld for edge in span), len(source.text)]
    return replace(
        block,
        text=body and f"{RULE_LINE}\n{HEADINGS[view.name]} {usage}\n{RULE_LINE}\n{body}",
        kept=list(zip(edges[::2], edges[1::2], strict=True)),
        used=len(body),
        budget=limit,
        fills=[memory_fill(sent, limit)],
        reason=" ".join(reasons) or None,
    )


def _entries(source: Source, release: Release) -> Iterator[tuple[Span, str]]:
    ends = [match.span() for match in re.finditer(ENTRY_DELIMITER, source.text)]
    start = 0
    for end, resume in [*ends, (len(source.text), 0)]:
        mark = "\ufeff" * (source.byte_order_mark and not start and release < FILES_READ_APART)
        if entry := (mark + source.text[start:end]).strip():
            yield (start, end), entry
        start = resume
