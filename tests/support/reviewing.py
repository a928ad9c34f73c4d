"""An assistant whose memory changes between imports."""

from memlens.importing.importer import import_paths
from memlens.review.deciding import decide
from memlens.review.queue import find_item, queue
from tests.support.helpers import write_files

OTHERS = ("Keeps bees.", "Reads Welsh.", "Plays the cello.")


def imported(home, *entries, files=None):
    text = "\n§\n".join([*entries, *OTHERS])
    return import_paths([write_files(home, {"memories/USER.md": text} | (files or {}))])


def queue_item(snapshot, words):
    return find_item(snapshot, queue(snapshot), words)


def decided(snapshot, words, decision, wording="", due=None):
    return decide(snapshot, [queue_item(snapshot, words)], decision, wording, due)[0]
