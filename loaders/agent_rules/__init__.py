"""Coding agents' instruction files: AGENTS.md, GEMINI.md, and Cursor's and Copilot's rules."""

from dataclasses import replace

from memlens.prompting import Prompting, Search
from memlens.vendor.fixing import Fixing
from memlens.vendor.loader import Loader

from .layout import AGENT_RULES, AGENTS
from .opening import opening
from .places import find_places
from .read import read_places

_SEARCHES = {
    view.name: Search(method=f"{view.rule} There is no search, so memlens matches keywords.")
    for view in AGENT_RULES.views
    if view.reach == "retrievable"
}

LOADER = Loader(
    layouts=(
        replace(
            AGENT_RULES,
            prompting=Prompting(opening=opening, searches=_SEARCHES, agents=AGENTS),
            fixing=Fixing(
                caution="If a tool writes these instruction files from one source, change that too."
            ),
        ),
    ),
    find=find_places,
    read=read_places,
    names=frozenset({"AGENTS.md"}),
    folders=frozenset({".cursor", ".gemini", ".github"}),
    # After Claude Code, which takes an AGENTS.md that it loads.
    order=75,
)
