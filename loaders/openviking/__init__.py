"""OpenViking: an .ovpack export or backup, packed or not, or its folders as they lie on disk."""

from dataclasses import replace

from memlens.vendor.fixing import Fixing
from memlens.vendor.loader import Loader

from .layout import OPENVIKING
from .read import read_spaces
from .spaces import find_places

_FIXING = Fixing(
    caution=(
        "OpenViking answers from its server, not from these files. Send each corrected file "
        "to it with POST /api/v1/content/write, which also indexes it again."
    )
)

LOADER = Loader(
    layouts=(replace(OPENVIKING, fixing=_FIXING),),
    find=find_places,
    read=read_spaces,
    names=frozenset({"memories", "sessions", "peers", "soul.md", "identity.md"}),
    folders=frozenset({"memories", "peers"}),
    archives=r".*\.ovpack",
    order=30,
)
