"""The person's word on links that memlens inferred. It holds ids only, and outlives an import."""

import json
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from memlens import home
from memlens.conclusions import Decision, Verdict
from memlens.records import LinkKind
from memlens.versioned import document_at

FORMAT = 1


def stored() -> list[Decision]:
    path = _path()
    if not path.exists():
        return []
    advice = "It holds the links that you confirmed or rejected. Mend it, or move it away."
    with document_at(path, FORMAT, advice) as document:
        return [
            Decision(**row | {"time": datetime.fromisoformat(row["time"])})
            for row in document["decisions"]
        ]


def record(kind: LinkKind, src: str, dst: str, verdict: Verdict | None) -> None:
    """Keep a decision in place of any earlier one on that link. None takes it back."""

    def is_replaced(earlier: Decision) -> bool:
        # A claim has one best source.
        rival = (
            kind == "source" and earlier.src == src and earlier.verdict == verdict == "confirmed"
        )
        return earlier.kind == kind and ({earlier.src, earlier.dst} == {src, dst} or rival)

    with FileLock(f"{_path()}.lock"):
        kept = [earlier for earlier in stored() if not is_replaced(earlier)]
        if verdict:
            now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
            kept.append(Decision(kind=kind, src=src, dst=dst, verdict=verdict, time=now))
        document = {"format": FORMAT, "decisions": list(map(asdict, kept))}
        home.write_atomically(_path(), json.dumps(document, indent=2, default=datetime.isoformat))


def _path() -> Path:
    return home.folder("decisions") / "links.json"
