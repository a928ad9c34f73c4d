"""The MCP memory server: one file that holds a graph of entities and relations."""

from dataclasses import replace

from memlens.prompting import Prompting
from memlens.vendor.loader import Loader

from .files import find_files
from .fixing import FIXING
from .layout import GRAPH, MCP_MEMORY
from .read import read_files
from .search import SEARCH

LOADER = Loader(
    layouts=(
        replace(MCP_MEMORY, fixing=FIXING, prompting=Prompting(searches={GRAPH.name: SEARCH})),
    ),
    find=find_files,
    read=read_files,
    order=30,
)
