"""Honcho: saved API replies, or its command line's list of conclusions."""

from dataclasses import replace
from pathlib import Path

from memlens.vendor.loader import Loader

from .fixing import FIXING
from .layout import HONCHO
from .live import TARGET
from .pull import PULL
from .read import read_workspaces
from .workspace import find_files

LOADER = Loader(
    layouts=(
        replace(HONCHO, fixing=FIXING, live=TARGET, suite=Path(__file__).with_name("suite.yaml")),
    ),
    find=find_files,
    read=read_workspaces,
    order=30,
    pull=PULL,
)
