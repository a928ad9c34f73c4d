"""A guide for OpenClaw: a section of USER.md, within what the files before it leave."""

from memlens.prompting import Session
from memlens.reading.decode import utf16_length
from memlens.vendor.guide import Destination, GuideFormat, with_section

from .budget import StartBudget
from .layout import START_FILES, USER
from .releases import limits_for


def _budget(destination: Destination) -> int:
    sources = destination.sources
    present = [view.kept_in for view in START_FILES if view.name in sources]
    budget = StartBudget(limits_for(destination.settings, present, Session()))
    earlier = (
        budget.take(sources[view.name]) if view.name in sources else budget.miss(view)
        for view in START_FILES[: START_FILES.index(USER)]
    )
    left = budget.limits.total - sum(block.used for block in earlier if block)
    return min(budget.limits.limit(USER.kept_in), left)


GUIDE = GuideFormat(
    title="OpenClaw",
    file_name=USER.kept_in,
    steps=(
        "Add this section to the end of USER.md in the workspace, in place of any earlier guide. "
        "Only a new session sees it. MEMORY.md is sent later and shares the total budget, so "
        "import again and see on the Context page that it is not cut."
    ),
    view=USER.name,
    compose=with_section,
    budget=_budget,
    size=lambda text: utf16_length(text.rstrip()),
)
