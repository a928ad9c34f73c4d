"""OpenAI's Codex: its home, a memory folder alone, or its sessions."""

from dataclasses import replace
from pathlib import Path

from memlens.prompting import Prompting, Search
from memlens.vendor.loader import Loader

from .fixing import FIXING, GUIDE
from .homes import assume_places, find_places
from .layout import CODEX
from .opening import opening
from .read import read_places

_SEARCH = Search(method="The model picks its own words to search for, so memlens matches keywords.")
_SEARCHES = {view.name: _SEARCH for view in CODEX.views if view.reach == "retrievable"}

LOADER = Loader(
    layouts=(
        replace(
            CODEX,
            prompting=Prompting(opening=opening, searches=_SEARCHES),
            fixing=FIXING,
            guide=GUIDE,
            suite=Path(__file__).with_name("suite.yaml"),
        ),
    ),
    find=find_places,
    assume=assume_places,
    read=read_places,
    folders=frozenset({"memories", "memories_v2", "rollout_summaries", "extensions"}),
    # An OpenClaw workspace has the first claim on its AGENTS.md.
    order=65,
)
