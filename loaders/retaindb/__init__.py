"""RetainDB: saved replies of its API, or the store of its local edition."""

from dataclasses import replace

from memlens.vendor.loader import Loader

from .files import find_files
from .fixing import FIXING
from .layout import RETAINDB
from .read import read_files

LOADER = Loader(
    layouts=(replace(RETAINDB, fixing=FIXING),), find=find_files, read=read_files, order=30
)
