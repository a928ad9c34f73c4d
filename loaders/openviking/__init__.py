"""OpenViking: an .ovpack export or backup, packed or not, or its folders as they lie on disk."""

from ..base import Loader
from .layout import OPENVIKING
from .read import read_spaces
from .spaces import find_places

LOADER = Loader(
    layouts=(OPENVIKING,),
    find=find_places,
    read=read_spaces,
    names=frozenset({"memories", "sessions", "peers", "soul.md", "identity.md"}),
    folders=frozenset({"memories", "peers"}),
    archives=r".*\.ovpack",
    order=30,
)
