"""The `link` command."""

from dataclasses import asdict

import click

from memlens.cli import output
from memlens.cli.options import json_option
from memlens.errors import MemlensError


@click.command()
@click.argument("name")
@click.argument("claim")
@click.option("--confirm", metavar="ID", help="Confirm the link to this message or memory.")
@click.option("--reject", metavar="ID", help="Reject the link to this message or memory.")
@click.option("--undo", metavar="ID", help="Take back your decision on the link to this one.")
@json_option
def link(
    name: str, claim: str, confirm: str | None, reject: str | None, undo: str | None, as_json: bool
) -> None:
    """List, confirm or reject a memory's inferred links.

    NAME is a stored snapshot's name. CLAIM is the memory's id, as `why --json` gives it, or its
    exact text. ID is the other end of a link, as this command lists it.

    JSON: an array, each with kind, src, dst, other, text and verdict.
    """
    from memlens.language.sentences import shorten
    from memlens.records.conclusions import Verdict
    from memlens.reports.guesses import QUESTIONS, decide, guesses
    from memlens.store import catalog
    from memlens.store.inventory import inventory

    snapshot = catalog.open_snapshot(name)
    memory = next((m for m in inventory(snapshot).memories if claim in (m.id, m.text)), None)
    if not memory:
        raise MemlensError(f"“{claim}” is neither the id nor the text of a memory in “{name}”.")
    changes: dict[Verdict | None, str | None] = {
        "confirmed": confirm,
        "rejected": reject,
        None: undo,
    }
    for verdict, other in changes.items():
        if other is None:
            continue
        meant = [guess for guess in guesses(snapshot, memory) if guess.other == other]
        if other and not meant:
            raise MemlensError(f"memlens guessed no link between that memory and “{other}”.")
        with output.progress_line() as progress:
            for guess in meant:
                snapshot = decide(snapshot, guess, verdict, progress)
        memory = inventory(snapshot).by_id[memory.id]
    guessed = guesses(snapshot, memory)
    if as_json:
        output.print_json(list(map(asdict, guessed)))
        return
    for guess in guessed:
        output.say(
            f"{guess.other}  {QUESTIONS[guess.kind]} {(guess.verdict or '').title()}".strip()
        )
        output.say(f"  “{shorten(guess.text, 200)}”")
    if not guessed:
        output.say("memlens guessed none of this memory's links.")
