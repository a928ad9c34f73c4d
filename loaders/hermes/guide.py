"""A guide for Hermes: an entry of USER.md for each rule, so that one replace changes only one."""

from collections.abc import Sequence

from memlens.records.conclusions import APPROVED_RULE
from memlens.vendor.guide import Destination, GuideFormat, is_rule

from .layout import ENTRY_DELIMITER, USER_PROFILE, entries_in
from .screening import objections_to


def _entries(text: str) -> list[str]:
    return entries_in(text.replace("\r\n", "\n"))


def _compose(lines: Sequence[str], text: str) -> str:
    if not (lines or APPROVED_RULE in text):
        return text
    # An entry can hold more than a rule, if the guide was pasted in without a § line.
    rest = ([line for line in entry.split("\n") if not is_rule(line)] for entry in _entries(text))
    return ENTRY_DELIMITER.join(filter(None, [*("\n".join(kept).strip() for kept in rest), *lines]))


def _budget(destination: Destination) -> int | None:
    return destination.views.get(USER_PROFILE.name, USER_PROFILE).budget


def _objection(line: str) -> str | None:
    return next(iter(objections_to(line)), None)


GUIDE = GuideFormat(
    title="Hermes",
    file_name="USER.md",
    steps=(
        "Add these entries to the end of memories/USER.md in your Hermes home, after a line that "
        "holds only §, in place of any earlier guide. Only a new session sees them."
    ),
    view=USER_PROFILE.name,
    compose=_compose,
    budget=_budget,
    size=lambda text: len(ENTRY_DELIMITER.join(_entries(text))),
    objection=_objection,
)
