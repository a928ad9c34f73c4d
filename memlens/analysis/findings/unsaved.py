"""What should be in memory, and is not."""

from collections import defaultdict
from collections.abc import Container, Iterator

from memlens.analysis.findings.base import card, quoted
from memlens.analysis.losses import Missing
from memlens.language.sentences import count, listed
from memlens.records import Claim, Finding, Severity

MOST_QUOTED = 5
# One or two entries that are gone without a trace were often deleted by hand.
SELDOM_MEANT = 3
# For one loss, and for several.
_HEADLINES = {
    "refused": ("{text} was never saved: the write was refused", "{n} writes were refused"),
    "pending": ("{text} awaits approval", "{n} writes await approval"),
    "undone": ("{text} was saved, then rolled back", "{n} writes were rolled back"),
    "requested": (
        "You said {text}, and it was never stored",
        "{n} requests to remember were not met",
    ),
    "vanished": (
        "{text} was in {path}, and is gone with no logged removal",
        "{n} entries were in {path}, and are gone with no logged removal",
    ),
    "removed": (
        "{text} was deleted, with no replacement and no request",
        "{n} memories were deleted, with no replacement and no request",
    ),
    "rewritten": ("{text} was lost in a rewrite", "{n} facts were lost in rewrites of {path}"),
}
_KEPT = ("{text} was to be removed, and is still there", "{n} removals did not go through")


def not_saved(losses: list[Missing], stale: Container[str]) -> Iterator[Finding]:
    """One card for each cause. `stale` holds the memories that a stale-copy finding names."""
    groups: dict[object, dict[str, tuple[Missing, Claim]]] = defaultdict(dict)
    for loss in losses:
        # A queue's card counts all that waits in it, corrections too.
        is_told = loss.revision and loss.revision.old.id in stale and loss.cause != "pending"
        if (claim := loss.claim) and not is_told:
            path = claim.path if loss.lost.kind == "dropped" else None
            key = loss.cause, claim.owner, path, claim.is_held
            groups[key].setdefault(claim.id, (loss, claim))
    for group in groups.values():
        own, claims = [loss for loss, _ in group.values()], [claim for _, claim in group.values()]
        first = claims[0]
        number = sum(loss.attempts for loss in own) if own[0].cause == "pending" else len(own)
        headline = (_KEPT if first.is_held else _HEADLINES[own[0].cause])[number > 1]
        headline = headline.format(text=quoted(first.text), n=f"{number:,}", path=first.path)
        yield from card("not-saved", _severity(own), claims, headline, _detail(own, claims, number))


def _severity(losses: list[Missing]) -> Severity:
    if losses[0].cause != "requested" and any(loss.asked for loss in losses):
        return "high"
    only_notes = all(loss.claim and loss.claim.view.role == "notes" for loss in losses)
    is_few = losses[0].cause == "vanished" and len(losses) < SELDOM_MEANT
    return "low" if is_few or (only_notes and losses[0].cause == "refused") else "medium"


def _detail(losses: list[Missing], claims: list[Claim], number: int) -> str:
    first, said = losses[0], []
    if number > 1:
        texts = [
            quoted(claim.text, 70) + (f" ({loss.attempts} times)" if loss.attempts > 1 else "")
            for loss, claim in zip(losses[:MOST_QUOTED], claims, strict=False)
        ]
        more = [count(len(claims) - MOST_QUOTED, "other")] if claims[MOST_QUOTED:] else []
        quotes = listed([*texts, *more])
        said.append(f"They say: {quotes}{'' if quotes.endswith('.”') else '.'}")
    if first.cause == "pending":
        if corrections := sum(bool(loss.revision) for loss in losses):
            said.append(f"That includes {count(corrections, 'correction')} of what still loads.")
        is_queued = claims[0].view.reach == "stored"
        return " ".join([*said, claims[0].view.rule if is_queued else first.lost.why])
    if number == 1 or first.cause == "refused":
        said.append(first.lost.why if number == 1 else f"For the first: {first.lost.why}")
    if number == 1 and first.attempts > 1:
        said.append(f"The assistant tried {first.attempts} times.")
    if first.cause != "requested" and any(loss.asked for loss in losses):
        said.append("You had asked for this to be remembered.")
    if claims[0].is_held:
        said.append("Remove it yourself if it is out of date.")
    elif first.lost.kind == "dropped":
        said.append("Unless you meant that to go, tell the assistant again.")
    else:
        said.append("Tell the assistant again, and check that it is saved.")
    return " ".join(said)
