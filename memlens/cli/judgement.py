"""Commands that change what is concluded about a stored snapshot."""

from dataclasses import asdict

import click

from memlens.cli import output
from memlens.errors import MemlensError


@click.command()
@click.argument("name")
@output.words_option
@output.json_option
def analyse(name: str, words: bool, as_json: bool) -> None:
    """Analyse a stored snapshot again."""
    from memlens.importing.importer import reanalyse
    from memlens.reports import method
    from memlens.store import catalog

    with output.progress_line() as progress:
        snapshot = reanalyse(catalog.open_snapshot(name), progress, False if words else None)
    output.print_limits(snapshot)
    if as_json:
        analysed_with = snapshot.manifest.analysed_with
        output.print_json({"analysed_with": analysed_with, "limits": method.limits(snapshot)})
    else:
        output.say(method.how_checked(snapshot))


@click.command()
@click.argument("name")
@click.argument("claim")
@click.option("--confirm", metavar="ID", help="The link to this message or memory is right.")
@click.option("--reject", metavar="ID", help="It is wrong.")
@click.option("--undo", metavar="ID", help="Take back your decision on it.")
@output.json_option
def link(
    name: str, claim: str, confirm: str | None, reject: str | None, undo: str | None, as_json: bool
) -> None:
    """List the links that memlens guessed for a memory, or confirm or reject one.

    CLAIM is the memory's id, as `why --json` gives it, or its exact text.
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
