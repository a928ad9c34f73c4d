"""Gemini: chats and Gems from Google Takeout, in any language."""

from dataclasses import replace

from memlens.vendor.loader import Loader

from .fixing import FIXING
from .layout import GEMINI
from .read import find_files, read_files

LOADER = Loader(
    layouts=(replace(GEMINI, fixing=FIXING),),
    find=find_files,
    read=read_files,
    folders=frozenset({"takeout"}),
)
