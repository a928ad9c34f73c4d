"""Choosing one profile or workspace of an export."""

from typing import TYPE_CHECKING

import click

from memlens.cli import output
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.store.snapshot import Snapshot

owner_option = click.option("--owner", metavar="NAME", help="Only this profile or workspace.")


def open_for(export: str, owner: str | None) -> "Snapshot":
    from memlens.store.inventory import inventory

    snapshot = output.open_with_warnings(export)
    if owner is not None and owner not in (owners := inventory(snapshot).owners):
        choice = f"Choose from {', '.join(owners)}." if owners else "It has one; leave out --owner."
        raise MemlensError(f"This export has no profile “{owner}”. {choice}")
    return snapshot
