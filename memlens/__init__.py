"""See what an assistant remembers, where it came from, and whether a correction took."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memlens.eval import Grade
    from memlens.language.compare import Relation
    from memlens.store.snapshot import Snapshot

__all__ = ["grade", "load", "refresh", "relate", "rename"]

# In a checkout, loaders/ and eval/ sit beside this package; installed, they sit inside it.
_here = Path(__file__).resolve().parent
if not (_here / "app.py").exists():
    __path__.append(str(_here.parent))

# The functions import on first use, so that `memlens --help` starts quickly.


def load(path: str | PathLike[str]) -> "Snapshot":
    """Open a stored snapshot by name, or read an export at a path without storing it."""
    from memlens.importing.importer import open_export

    return open_export(path)


def refresh(name: str, *paths: str | PathLike[str]) -> "Snapshot":
    """Read a stored export again, from where it came or from `paths`."""
    from memlens.importing import importer

    return importer.refresh(name, [Path(path).expanduser() for path in paths])


def rename(name: str, new_name: str) -> "Snapshot":
    """Rename a stored snapshot, also in its runs, reviews and earlier versions."""
    from memlens.review import renaming

    return load(renaming.rename(name, new_name))


def relate(pairs: Iterable[tuple[str, str]]) -> list["Relation"]:
    """Judge each pair of statements as "same", "conflict" or "unrelated"."""
    from memlens.judging.choice import available
    from memlens.judging.headed_text import HeadedText
    from memlens.judging.judge import Judge

    return Judge(available()).relations(
        [(HeadedText(first), HeadedText(second)) for first, second in pairs]
    )


def grade(
    question: str, answer: str, current: Sequence[str] = (), stale: Sequence[str] = ()
) -> "Grade":
    """Judge an answer as "current", "stale", "mixed", "abstain" or "other"."""
    from memlens.eval import grade_answer

    return grade_answer(question, answer, current, stale).grade
