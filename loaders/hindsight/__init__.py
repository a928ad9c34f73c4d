"""Hindsight: a bank's zip in either encoding, or saved API replies."""

from dataclasses import replace
from pathlib import Path

from memlens.vendor.loader import Loader

from .files import ARCHIVES, find_files
from .fixing import FIXING
from .guide import GUIDE
from .layout import HINDSIGHT
from .live import TARGET
from .pull import PULL
from .read import read_banks

LOADER = Loader(
    layouts=(
        replace(
            HINDSIGHT,
            fixing=FIXING,
            guide=GUIDE,
            live=TARGET,
            suite=Path(__file__).with_name("suite.yaml"),
        ),
    ),
    find=find_files,
    read=read_banks,
    folders=frozenset({"documents"}),
    archives=ARCHIVES,
    order=30,
    pull=PULL,
)
