"""Claude.ai: a data export, in one zip or split into several."""

from dataclasses import replace

from memlens.vendor.loader import Loader

from ..chats.files import assume_files
from .files import ARCHIVES, find_files
from .fixing import FIXING
from .layout import CLAUDE_AI
from .read import read_files

LOADER = Loader(
    layouts=(replace(CLAUDE_AI, fixing=FIXING),),
    find=find_files,
    assume=assume_files,
    read=read_files,
    names=frozenset({"conversations.json", "memories.json", "projects.json", "users.json"}),
    archives=ARCHIVES,
)
