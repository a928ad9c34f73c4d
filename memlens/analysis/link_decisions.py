"""The person's decisions on links, as they bear on one export."""

from collections.abc import Iterable, Mapping

from memlens.language.statement import Statement
from memlens.records import LinkKind
from memlens.records.conclusions import Decision


class LinkDecisions:
    """The decisions that apply here. One on two memories holds for their exact copies too."""

    def __init__(
        self,
        decisions: Iterable[Decision],
        statements: Mapping[str, Statement],
        messages: Mapping[str, object],
    ) -> None:
        self._statements = statements
        self.applied = [
            decision
            for decision in decisions
            if decision.src in statements
            and (decision.dst in statements or decision.dst in messages)
        ]
        self._rejected = {
            self._key(decision.kind, decision.src, decision.dst)
            for decision in self.applied
            if decision.verdict == "rejected"
        }

    def rejects(self, kind: LinkKind, src: str, dst: str) -> bool:
        return bool(self._rejected) and self._key(kind, src, dst) in self._rejected

    def confirmed(self, kind: LinkKind) -> list[tuple[str, str]]:
        return [(d.src, d.dst) for d in self.applied if (d.kind, d.verdict) == (kind, "confirmed")]

    def _key(self, kind: LinkKind, src: str, dst: str) -> tuple[LinkKind, frozenset[str]]:
        ends = (src, dst) if kind == "source" else (self._statements[end].key for end in (src, dst))
        return kind, frozenset(ends)
