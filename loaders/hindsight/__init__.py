"""Hindsight: a bank's zip in either encoding, or saved API replies."""

from ..base import Loader
from .files import ARCHIVES, find_files
from .layout import HINDSIGHT
from .pull import PULL
from .read import read_banks

LOADER = Loader(
    layouts=(HINDSIGHT,),
    find=find_files,
    read=read_banks,
    folders=frozenset({"documents"}),
    archives=ARCHIVES,
    order=30,
    pull=PULL,
)
