"""OpenClaw: a workspace, a whole state folder, or a backup of either."""

from dataclasses import replace

from ..base import Loader
from .layout import OPENCLAW
from .opening import PROMPTING
from .read import read_places
from .recognise import assume_places, find_places

LOADER = Loader(
    layouts=(replace(OPENCLAW, prompting=PROMPTING),),
    find=find_places,
    assume=assume_places,
    read=read_places,
    names=frozenset(
        {
            "AGENTS.md",
            "IDENTITY.md",
            "openclaw.json",
            "openclaw.sqlite",
            "openclaw-agent.sqlite",
            ".dreams",
            "state",
            "workspace",
            "main",
            "dreaming",
        }
    ),
    folders=frozenset({"memory", ".dreams", "agents"}),
    order=60,
)
