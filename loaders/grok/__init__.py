"""Grok: the account download of grok.com, with its chats and projects."""

from dataclasses import replace

from memlens.vendor.loader import Loader

from .fixing import FIXING
from .layout import GROK
from .read import find_files, read_files

LOADER = Loader(
    layouts=(replace(GROK, fixing=FIXING),),
    find=find_files,
    read=read_files,
    names=frozenset({"prod-grok-backend.json"}),
)
