"""Changes to a person's files, as they are shown: with every secret masked."""

import hashlib
from dataclasses import dataclass, field
from difflib import unified_diff
from typing import Any

from memlens.errors import MemlensError
from memlens.fixing.source import SourceFolder
from memlens.language.secrets import MASK
from memlens.reading.masking import unmasked
from memlens.store.snapshot import Snapshot
from memlens.vendor.fixing import Copy, Lock, Step, Store

UNKNOWN_SECRET = (
    "The change holds the mask of a password or a key, and memlens does not keep the secret "
    "itself. Type the secret in the correction, or make the change by hand."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class FileEdit:
    """The change to one file. For a store, `before` and `after` list the rows that change."""

    path: str
    copies: list[Copy]
    before: str
    after: str
    locks: list[Lock]
    store: Store | None = None
    # The secrets that the person typed in the correction.
    typed: list[str] = field(default_factory=list, repr=False)
    # For a file that is to be made: the file whose owner and permissions it gets, and its line end.
    made_like: str | None = None
    line_end: str = "\n"

    @property
    def is_new(self) -> bool:
        return self.made_like is not None

    @property
    def diff(self) -> str:
        old, new = (
            text.removesuffix("\n").split("\n") if text else []
            for text in (self.before, self.after)
        )
        lines = unified_diff(old, new, f"a/{self.path}", f"b/{self.path}", n=2, lineterm="")
        return "\n".join(lines)

    @property
    def needs_original(self) -> bool:
        """Whether it needs the file itself: a snapshot keeps no secrets, nor a store's tables."""
        return bool(self.store) or unmasked(self.after, self.typed) is None

    @property
    def brings_a_mask(self) -> bool:
        """Whether it would add a secret that is neither in the file nor typed."""
        added = set(MASK.findall(self.after)) - set(MASK.findall(self.before))
        return unmasked(" ".join(added), self.typed) is None

    def as_written(self, text: str, held: list[str]) -> str:
        """The text with its secrets back, given those that the file itself holds."""
        if (whole := unmasked(text, [*held, *self.typed])) is None:
            raise MemlensError(f"{self.path}: {UNKNOWN_SECRET}")
        return whole


@dataclass(slots=True, kw_only=True)
class Patch:
    # What the journal, and so an undo, calls it.
    title: str
    snapshot: Snapshot
    edits: list[FileEdit] = field(default_factory=list)
    # Why the edits cannot be written, if they cannot.
    obstacles: list[str] = field(default_factory=list)
    source: SourceFolder | None = None
    # By the title of the product that they are for.
    steps: dict[str, list[Step]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        """An id that is the same whenever this change is planned from this import."""
        sides = [(edit.path, edit.before, edit.after) for edit in self.edits]
        planned = ascii((self.snapshot.manifest.imported_at, sides))
        return hashlib.sha256(planned.encode()).hexdigest()[:16]

    def to_json(self) -> dict[str, Any]:
        return {
            "edits": [{"path": edit.path, "diff": edit.diff} for edit in self.edits],
            "steps": [
                {"for": title, "text": s.text, "call": s.call, "say": s.say, "known": s.known}
                for title, steps in self.steps.items()
                for s in steps
            ],
            "notes": self.notes,
            "warnings": self.warnings,
            "obstacles": self.obstacles,
        }
