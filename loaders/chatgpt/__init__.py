"""ChatGPT: a data export's chats, and the memory that can be rebuilt from them."""

from ..base import Loader
from ..chats.files import assume_files
from .files import ARCHIVES, find_files
from .layout import CHATGPT
from .read import read_files

LOADER = Loader(
    layouts=(CHATGPT,),
    find=find_files,
    assume=assume_files,
    read=read_files,
    archives=ARCHIVES,
)
