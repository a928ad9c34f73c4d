"""Memory that was saved again and again: a fact with no new evidence, or a rule that is ignored."""

import re
from collections.abc import Hashable, Iterator
from datetime import datetime

from memlens.analysis.findings.base import RuleEvidence, card, quoted, severity_of
from memlens.language.dates import day
from memlens.language.sentences import count, sentences
from memlens.language.words import keywords
from memlens.records import Claim, Finding, Message

ECHOES = 3
# A diary repeats routine lines without relying on them.
ECHOES_IN_A_DIARY = 10
_QUOTED = re.compile(r"""["“`]([^"“”`\n]{2,40})["”`]""")


def echoes(evidence: RuleEvidence) -> Iterator[Finding]:
    for claims in evidence.statements(lambda claim: not claim.view.mirrors, ECHOES):
        yield from list(_ignored_rule(evidence, claims)) or _from_one_source(evidence, claims)


def _from_one_source(evidence: RuleEvidence, claims: list[Claim]) -> Iterator[Finding]:
    writes = (evidence.corpus.write_of.get(claim.id) for claim in claims)
    occasions = {
        write.message if write else claim.written_at
        for claim, write in zip(claims, writes, strict=True)
    } - {None}
    origins = {evidence.trails[claim.id].evidence for claim in claims} - {None}
    traced = any(evidence.trails[claim.id].origin != "unknown" for claim in claims)
    in_diary = all(claim.view.stage == "note" for claim in claims)
    if (
        len(occasions) >= (ECHOES_IN_A_DIARY if in_diary else ECHOES)
        and len(origins) == 1
        and traced
    ):
        headline = f"{quoted(claims[0].text)} was stored {len(occasions):,} times from one source"
        copies = count(len(claims), "copy", "copies")
        detail = f"Its {copies} make it look well supported, but repetition adds no evidence."
        yield from card("echo", severity_of(claims, "medium", "low"), claims, headline, detail)


def _ignored_rule(evidence: RuleEvidence, claims: list[Claim]) -> Iterator[Finding]:
    # Another profile or project never had the rule, so saving it there is no repeat.
    claims = [c for c in claims if (c.owner, c.project) == (claims[0].owner, claims[0].project)]
    saves = _saves(evidence, claims)
    if len(saves) < ECHOES or not all(map(evidence.corpus.is_instruction, claims[:ECHOES])):
        return
    sources = {evidence.trails[c.id].evidence or "" for c in claims}
    said = [message for name in sources if (message := evidence.corpus.messages.get(name))]
    times = sorted(filter(None, saves.values()))
    since = times[0] if times else datetime.max
    again = [m for m in said if m.speaker == "user" and m.time and m.time > since]
    if len(said) == 1 and not again:
        return
    breaches = _breaches(evidence, claims[0], since)
    state = "is not being followed" if again or breaches else "may be getting ignored"
    headline = f"{quoted(claims[0].text)} was saved {len(saves):,} times, and {state}"
    span = f", from {day(times[0])} to {day(times[-1])}" if len(times) == len(saves) else ""
    parts = [f"It was saved on separate occasions{span}."]
    if again:
        last = max(again, key=lambda message: message.time or since)
        parts.append(
            f"You had to say it {count(len(again), 'more time')}: {quoted(last.text, 160)}"
        )
    if breaches:
        replies = count(len(breaches), "reply", "replies")
        parts.append(
            f"What it forbids is in {replies} after the first save: {quoted(breaches[-1])}"
        )
    if not (again or breaches):
        parts.append("No conversation here shows why, or whether it was broken.")
    parts.append("Saving it once more is unlikely to help.")
    severity = "medium" if again or breaches else severity_of(claims, "medium", "low")
    yield from card("echo", severity, claims, headline, " ".join(parts))


def _saves(evidence: RuleEvidence, claims: list[Claim]) -> dict[Hashable, datetime | None]:
    """The separate occasions on which a statement was saved, each with its time if known."""
    saves: dict[Hashable, datetime | None] = {}
    wordings: set[str] = set()
    for claim in sorted(claims, key=lambda claim: claim.written_at or datetime.max):
        cited, wording = evidence.cited.get(claim.id), evidence.corpus.statements[claim.id].key
        days = {time.date() for time in saves.values() if time}
        if write := evidence.corpus.write_of.get(claim.id):
            call = evidence.corpus.messages[write.message]
            turn = evidence.archive.turn_before(call)
            saves.setdefault(turn[0].id if turn else call.id, write.time)
        # Without a log, the same words again are a template, a backup or a copy.
        elif wording not in wordings and cited and cited.sessions:
            saves.setdefault(cited.sessions[0], claim.written_at)
        elif wording not in wordings and claim.written_at and claim.written_at.date() not in days:
            saves[claim.written_at.date()] = claim.written_at
        wordings.add(wording)
    return saves


def _breaches(evidence: RuleEvidence, rule: Claim, since: datetime) -> list[str]:
    """For a rule that bans some quoted words, a sentence of each later reply that uses them."""
    denied = evidence.corpus.statements[rule.id].whole.denied
    banned = [text for text in _QUOTED.findall(rule.text) if set() < keywords(text) <= denied]
    if len(banned) != 1:
        return []
    used = re.compile(rf"""(?<![\w"“'`]){re.escape(banned[0])}(?![\w"”'`])""", re.IGNORECASE)

    def is_later_reply(message: Message) -> bool:
        is_reply = message.speaker == "assistant" and message.owner == rule.owner
        return is_reply and bool(
            message.time and message.time > since and used.search(message.text)
        )

    replies = sorted(
        filter(is_later_reply, evidence.archive.testimony), key=lambda m: m.time or since
    )
    # A reply to a remark about those words is about the rule, and no breach of it.
    return [
        next(filter(used.search, sentences(reply.text)), reply.text)
        for reply in replies
        if not any(
            banned[0].lower() in asked.text.lower()
            for asked in evidence.archive.turn_before(reply)[:1]
        )
    ]
