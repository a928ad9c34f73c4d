"""Claude Code: its own folder, a project, a memory folder or transcripts; and the memory tool."""

from dataclasses import replace
from pathlib import Path

from memlens.prompting import Prompting, Search
from memlens.vendor.loader import Loader

from .fixing import FIXING
from .guide import GUIDE
from .layout import CLAUDE_CODE, FOLDERS, MEMORY_TOOL, PATH_RULES, TOPICS
from .opening import opening
from .places import assume_places, find_places
from .read import read_places

_SEARCHES = {
    view.name: Search(method=f"{view.rule} There is no search, so memlens matches keywords.")
    for view in (TOPICS, PATH_RULES, FOLDERS, MEMORY_TOOL)
}

LOADER = Loader(
    layouts=(
        replace(
            CLAUDE_CODE,
            prompting=Prompting(opening=opening, searches=_SEARCHES),
            fixing=FIXING,
            guide=GUIDE,
            suite=Path(__file__).with_name("suite.yaml"),
        ),
    ),
    find=find_places,
    assume=assume_places,
    read=read_places,
    names=frozenset(
        {
            "CLAUDE.md",
            "CLAUDE.local.md",
            "AGENTS.md",
            "MEMORY.md",
            "settings.json",
            ".claude",
            "projects",
            "memory",
            "rules",
        }
    ),
    folders=frozenset({".claude", "projects", "memory", "agent-memory"}),
    # Other assistants' workspaces use some of the same names, and have the first claim on them.
    order=70,
)
