"""Meta Muse: its chat download, and a backup of its workspace, however rearranged."""

from dataclasses import replace
from pathlib import Path

from memlens.vendor.loader import Loader

from .download import find_places, read_places
from .fixing import FIXING
from .layout import MUSE
from .workspaces import assume_roots

LOADER = Loader(
    layouts=(replace(MUSE, fixing=FIXING, suite=Path(__file__).with_name("suite.yaml")),),
    find=find_places,
    assume=assume_roots,
    read=read_places,
    folders=frozenset({"memory", "dreams", "bank", "people", "groups"}),
    archives=r"EYI[ _]Package.*\.zip",
)
