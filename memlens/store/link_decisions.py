"""The person's word on links that memlens inferred. It holds ids only, and outlives an import."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from memlens.records import LinkKind
from memlens.records.conclusions import Decision, Verdict
from memlens.runtime import home
from memlens.store.json_store import JsonStore


@dataclass
class _Document:
    decisions: list[Decision] = field(default_factory=list)


def stored() -> list[Decision]:
    return _store().read_or_new().decisions


def record(kind: LinkKind, src: str, dst: str, verdict: Verdict | None) -> None:
    """Keep a decision in place of any earlier one on that link. None takes it back."""

    def is_replaced(earlier: Decision) -> bool:
        # A claim has one best source.
        rival = (
            kind == "source" and earlier.src == src and earlier.verdict == verdict == "confirmed"
        )
        return earlier.kind == kind and ({earlier.src, earlier.dst} == {src, dst} or rival)

    with _store().changing() as document:
        document.decisions = [kept for kept in document.decisions if not is_replaced(kept)]
        if verdict:
            now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
            document.decisions.append(
                Decision(kind=kind, src=src, dst=dst, verdict=verdict, time=now)
            )


def _store() -> JsonStore[_Document]:
    advice = "It holds the links that you confirmed or rejected. Mend it, or move it away."
    return JsonStore(home.folder("decisions") / "links.json", _Document, advice)
