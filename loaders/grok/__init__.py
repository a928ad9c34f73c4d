"""Grok: the account download of grok.com, with its chats and projects."""

from ..base import Loader
from .layout import GROK
from .read import find_files, read_files

LOADER = Loader(
    layouts=(GROK,), find=find_files, read=read_files, names=frozenset({"prod-grok-backend.json"})
)
