"""Reads the chats first, then rebuilds memory from them and from any downloaded list."""

from datetime import datetime
from functools import partial

from memlens.language.sentences import count
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list

from ..chats.files import read_chats
from ..history import Wording
from .conversation import read_conversation
from .files import is_list, skip_the_rest
from .layout import CHATS, SAVED
from .lists import row_wording
from .memory import MemoryReplay
from .traces import Traces


def read_files(out: Collector, paths: list[str]) -> None:
    paths = [path for path in paths if path not in out.files]
    lists = [path for path in paths if is_list(out.export, path)]
    chats = [path for path in paths if path not in lists]
    traces = Traces()
    for path in chats:
        read_chats(out, path, out.use(CHATS), partial(read_conversation, out, traces, path))
    if chats:
        skip_the_rest(out, chats, traces.attached)
    memory = MemoryReplay(out, traces)
    memory.replay()
    downloads = {path: _read_list(out, path) for path in lists}
    for path in sorted(downloads, key=lambda path: _newest(downloads[path])):
        memory.settle(downloads[path], path)
    memory.store()


def _read_list(out: Collector, path: str) -> list[Wording]:
    wordings: list[Wording] = []
    with out.reading(path, out.use(SAVED)):
        rows = as_list(out.export.json(path).get("memories"))
        wordings = [wording for row in rows if (wording := row_wording(row))]
        if empty := len(rows) - len(wordings):
            out.warn(path, None, f"Left out {count(empty, 'memory', 'memories')} with no text.")
    return wordings


def _newest(wordings: list[Wording]) -> datetime:
    return max((wording.time for wording in wordings if wording.time), default=datetime.min)
