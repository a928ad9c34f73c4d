"""Mem0: the library's saved list with its history.db, or the hosted list and history."""

from dataclasses import replace
from pathlib import Path

from memlens.vendor.loader import Loader

from .fixing import FIXING
from .layout import MEM0
from .live import TARGET
from .pull import PULL
from .read import read_stores
from .store import find_files

LOADER = Loader(
    layouts=(
        replace(MEM0, fixing=FIXING, live=TARGET, suite=Path(__file__).with_name("suite.yaml")),
    ),
    find=find_files,
    read=read_stores,
    order=30,
    pull=PULL,
)
