"""Grok Bot: the private, shared and project memory on the Bots' cloud computer."""

from dataclasses import replace

from memlens.prompting import Prompting
from memlens.vendor.loader import Loader

from .budget import fact_lines
from .fixing import FIXING
from .layout import GROK_BOT, PARTS
from .read import read_places
from .shards import assume_places, find_places

_PROMPTING = Prompting(lists={part.view.name: fact_lines for part in PARTS.values()})

LOADER = Loader(
    layouts=(replace(GROK_BOT, prompting=_PROMPTING, fixing=FIXING),),
    find=find_places,
    assume=assume_places,
    read=read_places,
    folders=frozenset({"agents", "user-memory", "projects", "by-agent"}),
)
