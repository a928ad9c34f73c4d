"""An eval's results, for a terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memlens.cli import output
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.eval import Live, MemoryCheck, Result

COPIES_SHOWN = 50


def announce(check: "MemoryCheck", as_json: bool) -> None:
    if as_json:
        output.warn(f"{check.scenario.id}: {check.reason}")
    else:
        say_check(check)


def finish(result: "Result", as_json: bool) -> None:
    """Save the run and say its result, even if it cannot be saved."""
    from memlens.eval import how_to_grade, save_run

    try:
        save_run(result)
    except MemlensError as error:
        output.warn(f"Warning: {error}")
    if not as_json:
        say_result(result)
    elif pointer := how_to_grade(result):
        output.warn(pointer)


def say_check(check: "MemoryCheck", lists_copies: bool = True) -> None:
    is_real = check.scenario.apply in ("none", "tell")
    lead = "memory is" if is_real else "in a rehearsal on a copy, memory would be"
    output.say(f"{check.scenario.id}: {lead} {check.state}. {check.reason}")
    for file in check.unread[:COPIES_SHOWN]:
        output.say(f"  ! {file.path} was not read. {file.why}")
    for mark, memories in (("-", check.stale), ("?", check.possible)) if lists_copies else ():
        for memory in memories[:COPIES_SHOWN]:
            output.say(f"  {mark} {memory.place}: {memory.text}")
        if rest := memories[COPIES_SHOWN:]:
            output.say(f"  {mark} And {len(rest):,} more; --json lists them all.")
    if check.state == "unsure":
        output.say("  Settle these with --ask, or with --copy, --not-copy and --checked.")


def say_result(result: "Result") -> None:
    from memlens.eval import how_to_grade, next_steps, wording

    if result.live:
        _say_live(result.live)
    _say_answers(result)
    if earlier := result.earlier:
        output.say(
            f"\n  Old copies since {earlier.snapshot.name}: {len(earlier.removed)} gone, "
            f"{len(earlier.surviving)} surviving, {len(earlier.appeared)} new."
        )
    stopped = f", stopped at {result.stopped_at}" if result.stopped_at else ""
    output.say(f"\n  Verdict: {result.verdict}{stopped}")
    advice = [f"Next: {step}" for step in next_steps(result)]
    for line in (*result.reasons[1:], *wording.caveats(result), *advice):
        output.say(f"  {line}")
    if result.is_simulated and result.check.state != "unknown":
        output.say(f"  {wording.NOT_THE_VENDORS}")
    if pointer := how_to_grade(result):
        output.say(f"  {pointer}")
    output.say(f"  Saved as run {result.run}.\n" if result.run else "")


def say_side_by_side(
    results: Sequence["Result"], titles: Sequence[str], without: Sequence[str] = ()
) -> None:
    from memlens.eval import wording
    from memlens.language.sentences import shorten

    width = max(20, 80 // len(results))
    rows = [
        [
            "*" if row.differs else "",
            shorten(row.title, 36),
            *(shorten(str(cell), width) for cell in row.cells),
        ]
        for row in wording.side_by_side(results)
        if row.key not in without
    ]
    output.print_table(["", "", *titles], rows)


def _say_live(live: "Live") -> None:
    from memlens.cli.history import say_diff
    from memlens.language.sentences import shorten

    if live.told:
        output.say(f"\n  {live.title} was told: {live.told}")
    if live.reply:
        output.say(f"  It replied: {shorten(live.reply, 200)}")
    if live.changes:
        output.say()
        say_diff(live.changes)


def _say_answers(result: "Result") -> None:
    from memlens.eval import wording
    from memlens.language.sentences import shorten

    answers = [a for outcome in result.probes for arm in outcome.arms for a in outcome.of(arm)]
    if answers and all(answer.error for answer in answers):
        # The verdict's reasons give the cause, once.
        output.say(f"\n  {wording.who_answered(result)}.")
        return
    if result.probes:
        output.say(f"\n  {wording.who_answered(result)}:")
    for outcome in result.probes:
        output.say(f"\n  {outcome.probe.ask} ({outcome.probe.kind})")
        for arm in outcome.arms:
            for answer in {a.text or a.error: a for a in outcome.of(arm)}.values():
                said = shorten(answer.text or answer.error or "", 200)
                output.say(f"    {arm:<8}{answer.label:<9}{said}")
                if answer.settled_as or answer.second_opinion:
                    output.say(f"{'':21}{' '.join(wording.grade_notes(answer))}")
            if score := wording.score(result, outcome, arm):
                output.say(f"{'':12}{score}")
