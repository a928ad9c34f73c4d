"""One folder for each vendor. docs/contributing/vendors.md says how to add one."""

from memlens.vendor.design import Fact
from memlens.vendor.loader import Layout, Loader, Pull, Trait

from .chats.downloads import is_memory_list, skip_descriptions
from .plain import LOADER as PLAIN_LOADER
from .registry import fixing_of, layout_title, layouts, loader_of, loaders
from .sending import send_standing_files

__all__ = [
    "PLAIN_LOADER",
    "Fact",
    "Layout",
    "Loader",
    "Pull",
    "Trait",
    "fixing_of",
    "is_memory_list",
    "layout_title",
    "layouts",
    "loader_of",
    "loaders",
    "send_standing_files",
    "skip_descriptions",
]
