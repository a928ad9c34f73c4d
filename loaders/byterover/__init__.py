"""ByteRover: a context tree, and its saved curation history."""

from dataclasses import replace

from memlens.vendor.loader import Loader

from .fixing import FIXING
from .layout import BYTEROVER
from .places import find_places
from .read import read_places

LOADER = Loader(
    layouts=(replace(BYTEROVER, fixing=FIXING),),
    find=find_places,
    read=read_places,
    names=frozenset({".brv", "context-tree", "_archived", "_index.md", "context.md"}),
    folders=frozenset({".brv", "context-tree"}),
    order=30,
)
