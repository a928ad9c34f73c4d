"""OpenViking: an .ovpack export or backup, packed or not, or its folders as they lie on disk."""

from dataclasses import replace

from memlens.vendor.loader import Loader

from .fixing import FIXING
from .layout import OPENVIKING
from .read import read_spaces
from .spaces import find_places

LOADER = Loader(
    layouts=(replace(OPENVIKING, fixing=FIXING),),
    find=find_places,
    read=read_spaces,
    names=frozenset({"memories", "sessions", "peers", "soul.md", "identity.md"}),
    folders=frozenset({"memories", "peers"}),
    archives=r".*\.ovpack",
    order=30,
)
