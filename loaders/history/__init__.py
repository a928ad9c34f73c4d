"""Replays a vendor's logged adds, replacements and removals, to give each memory its history.

A loader parses its own calls into `LoggedChange`s, finds the entry that each one ends, and applies
them to a `MemoryHistory`. `store` then makes the claims, writes, recalls and citations.
"""

from .entries import HistoryEntry, LoggedChange, MemoryHistory, Wording, chat_history, loose_key
from .storing import ExportedFile, store
from .versions import FileVersions, replay_versions, statements

__all__ = [
    "ExportedFile",
    "FileVersions",
    "HistoryEntry",
    "LoggedChange",
    "MemoryHistory",
    "Wording",
    "chat_history",
    "loose_key",
    "replay_versions",
    "statements",
    "store",
]
