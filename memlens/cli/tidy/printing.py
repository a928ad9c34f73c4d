"""Prints a tidy-up: its proposals, its changes, and what they do to the prompt."""

from collections import Counter
from collections.abc import Iterator

from memlens.cli import fix, output
from memlens.fixing.cautions import NEW_SESSION
from memlens.fixing.tidying.describing import budget_in_words, summary
from memlens.fixing.tidying.entries import Entry
from memlens.fixing.tidying.outcome import Outcome
from memlens.fixing.tidying.plan import TidyPlan
from memlens.fixing.tidying.proposals import ACTIONS, NO_FINDING, Proposal, Tidying
from memlens.language.sentences import count, listed, shorten
from memlens.runtime.shell import command

ENTRIES_SHOWN = 8


def say_proposals(tidying: Tidying, export: str, lists_all: bool) -> None:
    output.say(summary(tidying))
    for proposal in (*tidying.changes, *tidying.questions):
        output.say("\n".join(["", *proposal_lines(tidying, proposal, lists_all)]))
        if proposal.can_be_fixed:
            call = command("memlens", "fix", "--finding", proposal.problem.id, "--export", export)
            output.say(f"  To fix it: {call}")
    kept = [entry for entry in tidying.entries.values() if entry not in tidying.proposed]
    if kept:
        more = "" if lists_all else " --all lists them."
        output.say(f"\nKeep {count(len(kept), 'entry', 'entries')}. {NO_FINDING}{more}")
    for entry in kept if lists_all else ():
        output.say(entry_line(entry, is_whole=True))


def proposal_lines(tidying: Tidying, proposal: Proposal, is_whole: bool) -> Iterator[str]:
    if proposal.action == "keep":
        title = "Your choice"
    else:
        saved = f", saves {count(proposal.saved, 'character')}" if proposal.saved else ""
        title = f"{ACTIONS[proposal.action]} ({'sure' if proposal.is_sure else 'check it'}{saved})"
    yield f"{proposal.id} {title}: {proposal.problem.headline}"
    if not proposal.is_sure:
        yield f"  {proposal.problem.detail}"
    yield f"  {proposal.why}"
    entries = proposal.entries if is_whole else proposal.entries[:ENTRIES_SHOWN]
    for entry in entries:
        yield entry_line(entry, is_whole)
        if repeat := tidying.repeats.get(entry):
            yield f"      {repeat.kept.id} {repeat.in_words()}"
            if own := [f"“{word}”" for word in repeat.own_words]:
                yield f"      It lacks {'the words' if own[1:] else 'the word'} {listed(own)}."
    if more := len(proposal.entries) - len(entries):
        yield f"  - and {more:,} more; --all lists them"


def entry_line(entry: Entry, is_whole: bool) -> str:
    text = " ".join(entry.text.split()) if is_whole else shorten(entry.text, 120)
    return f"  - {entry.id} {entry.written.place}: {text}"


def say_chosen(plan: TidyPlan) -> None:
    actions = Counter(choice.action for choice in plan.choices.values())
    shares = [f"{ACTIONS[action].lower()} ({number:,})" for action, number in actions.items()]
    output.say(f"Approved: {listed(shares)}." if shares else "No change was approved.")
    fix.say_changes(plan)
    fix.say_remarks(plan)


def say_outcome(
    plan: TidyPlan, outcome: Outcome, is_approved: bool, is_written: bool, with_prompts: bool
) -> None:
    lead = "With these changes" if is_approved else "If every proposal were accepted"
    lead = "Imported again" if is_written else lead if plan.choices else "As it is"
    for pair in outcome.prompts if with_prompts else ():
        name = f"The prompt of {pair.whose}" if outcome.prompts[1:] else "The prompt"
        for when, text in (("before", pair.before), ("after", pair.after)):
            output.say(f"\n===== {name}, {when}: {count(len(text), 'character')}\n{text}")
    if outcome.files:
        output.say(f"\n{lead}, in characters:")
        for whose, rows in outcome.sizes.items():
            if outcome.prompts[1:]:
                output.say(f"\n{whose}")
            output.print_table(
                ["File", "Before", "After", "Saved", "Budget"],
                [
                    (name, f"{old:,}", f"{new:,}", f"{old - new:,}", budget_in_words(new, budget))
                    for name, old, new, budget in rows
                ],
            )
        output.say(f"\n{outcome.summary}")
    for why, misses in outcome.by_reason().items():
        output.say(f"\n{'Warning: ' if misses[0].is_fault else ''}{why}")
        shown = misses if misses[0].is_fault else misses[:ENTRIES_SHOWN]
        for miss in shown:
            output.say(entry_line(miss.entry, is_whole=False))
        if more := len(misses) - len(shown):
            output.say(f"  - and {more:,} more; --json lists them")
    for note in outcome.notes:
        output.say(f"\n{note}")
    if advice := _advice(plan, is_approved, is_written):
        output.say(f"\n{advice}")


def _advice(plan: TidyPlan, is_approved: bool, is_written: bool) -> str | None:
    if is_written:
        return NEW_SESSION
    if not is_approved:
        how = "Approve with --sure, --accept ID or --ask, or choose with --delete ID and the like."
        return f"Nothing was written. {how} Then add --write." if plan.tidying.proposals else None
    advice = " ".join(plan.obstacles) or "Add --write to make this change."
    return f"Nothing was written. {advice}" if plan.edits else None
