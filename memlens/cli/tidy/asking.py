"""Asks a person at a terminal about each proposal of a tidy-up."""

import click

from memlens.cli import output
from memlens.cli.prompts import choose
from memlens.cli.tidy.printing import entry_line, proposal_lines
from memlens.fixing.tidying.entries import Entry
from memlens.fixing.tidying.plan import Choice, accepted
from memlens.fixing.tidying.proposals import ACTIONS, Action, Tidying

_KEYS: dict[str, Action] = {
    "k": "keep",
    "g": "merge",
    "m": "move",
    "d": "delete",
    "i": "index",
    "a": "add",
    "r": "reword",
}


def ask(tidying: Tidying, named: dict[Entry, Choice]) -> dict[Entry, Choice]:
    """Asks about all that the options left open. Enter always leaves an entry as it is."""
    choices = dict(named)
    proposals = [*tidying.changes, *tidying.questions]
    for number, proposal in enumerate(proposals, start=1):
        if not (entries := [entry for entry in proposal.entries if entry not in choices]):
            continue
        output.warn(f"\n{number} of {len(proposals)}")
        # Nothing is approved unseen, so every entry is listed in full.
        output.warn("\n".join(proposal_lines(tidying, proposal, is_whole=True)))
        answers = {"e": "choose for each entry", "s": "skip", "x": "skip all the rest"}
        answers = answers if proposal.action == "keep" else {"a": "accept"} | answers
        answer = choose("What should happen?", answers, "s")
        if answer == "x":
            break
        if answer == "a":
            choices = accepted([proposal]) | choices
        elif answer == "e":
            choices |= {entry: _for_entry(tidying, entry) for entry in entries}
    return choices


def _for_entry(tidying: Tidying, entry: Entry) -> Choice:
    output.warn(entry_line(entry, is_whole=True))
    possible = tidying.actions(entry)
    answers = {key: ACTIONS[action].lower() for key, action in _KEYS.items() if action in possible}
    action = _KEYS[choose("  What should happen to it?", answers, "k")]
    if action != "reword":
        return Choice(action)
    return Choice(action, click.prompt("  Type the whole entry", err=True).strip() or entry.text)
