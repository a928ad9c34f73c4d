"""Keeps OpenClaw from rewriting its memory while a fix does."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from memlens.vendor.locking import attempts, has_ended, present, transaction

from .trust import LOCKS, entries, is_beside, names_of, serves, state_databases, workspace_key

_STALE_SECONDS = 60


@contextmanager
def pausing(files: Sequence[Path]) -> Iterator[None]:
    names = [pair for file in files for pair in names_of(file)]
    users: dict[Path, list[Path]] = {}
    for workspace in {folder for folder, _ in names}:
        for database in state_databases(workspace):
            if serves(database, workspace):
                users.setdefault(database, []).append(workspace)
    served = {workspace for own in users.values() for workspace in own}
    with ExitStack() as held:
        for workspace in sorted({folder for folder, name in names if name.lower() == "memory.md"}):
            dreams = workspace / "memory/.dreams"
            # The lock was a file for as long as the counters that it guards were one.
            is_early = (dreams / "short-term-recall.json").exists()
            if dreams.is_dir() and (is_early or workspace not in served):
                held.enter_context(present(dreams / "short-term-promotion.lock"))
        for database, workspaces in sorted(users.items()):
            held.enter_context(_workspace_lock(database, workspaces))
        yield


@contextmanager
def _workspace_lock(database: Path, workspaces: list[Path]) -> Iterator[None]:
    """Hold a transaction, during which OpenClaw can neither lock a workspace nor record a write.

    Nothing is committed, so a crash leaves no lock behind.
    """
    keys = set(map(workspace_key, workspaces))
    is_own = any(is_beside(database, workspace) for workspace in workspaces)
    for _ in attempts(database):
        with transaction(database) as connection:
            rows = entries(connection, *LOCKS)
            if not any(_is_live(row) for key, row in rows.items() if is_own or key in keys):
                yield
                return


def _is_live(row: dict[str, Any]) -> bool:
    since = row.get("acquiredAt")
    is_fresh = isinstance(since, int) and time.time() - since / 1000 <= _STALE_SECONDS
    return is_fresh or not has_ended(str(row.get("owner")))
