"""Turns the person's choices into a plan, which a fix's writer can write."""

from collections import defaultdict
from collections.abc import Mapping

from memlens.errors import MemlensError
from memlens.fixing import cautions
from memlens.fixing.plan import (
    add_steps,
    find_source,
    is_left_to_the_person,
)
from memlens.fixing.tidying.drafts import Drafts
from memlens.fixing.tidying.entries import Entry
from memlens.fixing.tidying.plan import Choice, TidyPlan
from memlens.fixing.tidying.proposals import REMOVING, Tidying
from memlens.language.secrets import MASK
from memlens.loaders import fixing_of
from memlens.vendor.fixing import Request

TITLE = "tidy"


def plan_tidy(tidying: Tidying, choices: Mapping[Entry, Choice]) -> TidyPlan:
    """Nothing is written. Raises if an entry cannot have the action that was chosen for it."""
    plan = TidyPlan(title=TITLE, snapshot=tidying.source.snapshot, tidying=tidying)
    for entry, choice in choices.items():
        if refusal := tidying.refusal(entry, choice.action) or _bad_wording(entry, choice):
            raise MemlensError(f"Cannot {choice.action} {entry.written.place}. {refusal}")
        if choice.action != "keep" and choice != ("reword", entry.text):
            plan.choices[entry] = choice
    _keep_what_others_need(plan)
    drafts, left = Drafts(plan), defaultdict(list)
    by_file: dict[str, dict[Entry, Choice]] = defaultdict(dict)
    for entry, choice in plan.choices.items():
        by_file[entry.written.path][entry] = choice
    for chosen in by_file.values():
        for copy in drafts.change(chosen):
            left[copy.memory.layout].append(copy)
    drafts.add_the_rest()
    drafts.finish()
    find_source(plan, (change.path for change in plan.edits))
    by_hand = [change for change in plan.edits if is_left_to_the_person(plan, change)]
    for change in (*plan.delegated, *by_hand):
        left[change.copies[0].memory.layout] += change.copies
    for layout, copies in left.items():
        claims = "”, “".join(copy.memory.text for copy in copies)
        add_steps(plan, layout, Request(claims, None, copies, is_tidying=True))
    layouts = dict.fromkeys(entry.written.layout for entry in plan.choices)
    plan.warnings += filter(None, (fixing_of(layout).caution for layout in layouts))
    for view in dict.fromkeys(entry.written.view for entry in plan.choices):
        if why := fixing_of(view.layout).generated.get(view.name):
            plan.warnings.append(f"{view.title}: {why}")
    steps = (step for own in plan.steps.values() for step in own)
    if any(MASK.search(step.call or step.say or step.text) for step in steps):
        plan.warnings.append(cautions.MASKED_STEP)
    return plan


def _bad_wording(entry: Entry, choice: Choice) -> str | None:
    if choice.action != "reword":
        return None
    if not choice.text.strip():
        return "Its new wording is empty."
    if choice.text.count("\n") > entry.text.count("\n"):
        return "Its new wording has more lines than it has."
    return None


def _keep_what_others_need(plan: TidyPlan) -> None:
    """Drops a merge whose other copy goes too, and the removal of a line with others under it."""
    choices, repeats = plan.choices, plan.tidying.repeats

    def stays(entry: Entry, seen: tuple[Entry, ...] = ()) -> bool:
        action = choices.get(entry, Choice("keep")).action
        if action == "merge" and entry not in seen:
            return stays(repeats[entry].kept, (*seen, entry))
        return action not in REMOVING

    def keep(entry: Entry, why: str) -> None:
        del choices[entry]
        plan.warnings.append(f"{entry.written.place} stays, since {why}.")

    for entry in [entry for entry, choice in choices.items() if choice.action == "merge"]:
        if not stays(entry):
            keep(entry, "the copy that it was to merge with does not")
    going: dict[str, set[int]] = defaultdict(set)
    removed = [entry for entry, choice in choices.items() if choice.action in REMOVING]
    for entry in sorted(removed, key=lambda entry: -(entry.written.line or 0)):
        own = going[path := entry.written.path]
        if entry.nested and not entry.nested <= plan.tidying.source.structures[path].emptied(own):
            keep(entry, "other lines stand under it")
        else:
            own |= entry.lines
