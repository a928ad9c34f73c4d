"""ByteRover: a context tree, and its saved curation history."""

from dataclasses import replace

from memlens.vendor.fixing import Fixing
from memlens.vendor.loader import Loader

from .layout import BYTEROVER, DIGESTS, STUBS, SUMMARIES
from .places import find_places
from .read import read_places

_FIXING = Fixing(
    generated={
        SUMMARIES.name: "ByteRover writes these again from the topics.",
        DIGESTS.name: "ByteRover writes these again from their topic.",
        STUBS.name: "The archived topic keeps its full text, which can be restored.",
    }
)

LOADER = Loader(
    layouts=(replace(BYTEROVER, fixing=_FIXING),),
    find=find_places,
    read=read_places,
    names=frozenset({".brv", "context-tree", "_archived", "_index.md", "context.md"}),
    folders=frozenset({".brv", "context-tree"}),
    order=30,
)
