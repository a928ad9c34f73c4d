"""ChatGPT: a data export's chats, and the memory that can be rebuilt from them."""

from dataclasses import replace

from memlens.vendor.loader import Loader

from ..chats.files import assume_files
from .files import ARCHIVES, find_files
from .fixing import FIXING
from .layout import CHATGPT
from .read import read_files

LOADER = Loader(
    layouts=(replace(CHATGPT, fixing=FIXING),),
    find=find_files,
    assume=assume_files,
    read=read_files,
    archives=ARCHIVES,
)
