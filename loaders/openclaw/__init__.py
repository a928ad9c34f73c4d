"""OpenClaw: a workspace, a whole state folder, or a backup of either."""

from dataclasses import replace
from pathlib import Path

from memlens.vendor.loader import Loader

from .fixing import FIXING
from .guide import GUIDE
from .layout import OPENCLAW
from .live import TARGET
from .opening import PROMPTING
from .phases import DREAMING
from .read import read_places
from .recognise import assume_places, find_places

LOADER = Loader(
    layouts=(
        replace(
            OPENCLAW,
            prompting=PROMPTING,
            fixing=FIXING,
            guide=GUIDE,
            live=TARGET,
            dreaming=DREAMING,
            suite=Path(__file__).with_name("suite.yaml"),
        ),
    ),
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
