"""claude-mem: a database of what an observing model noted during coding sessions."""

from dataclasses import replace

from memlens.vendor.loader import Loader

from .files import FOLDER, databases, find_places
from .fixing import FIXING
from .layout import CLAUDE_MEM
from .read import read_places

LOADER = Loader(
    layouts=(replace(CLAUDE_MEM, fixing=FIXING),),
    find=find_places,
    read=read_places,
    assume=lambda export: databases(export, export.paths),
    folders=frozenset({FOLDER}),
    order=30,
)
