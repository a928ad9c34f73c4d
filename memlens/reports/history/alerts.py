"""What a reader of a diff must know first: a file that was gutted, or that is not there."""

from collections import Counter

from memlens.language.junk import is_placeholder
from memlens.language.sentences import count, shorten
from memlens.reading.export import name_of
from memlens.records import Claim
from memlens.reports.history.relatives import shared_memories
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

MOST_ALERTS = 3
# Losing this many memories, if they are also half of a file, is seldom meant.
MANY = 5


def alerts(before: Snapshot, after: Snapshot, lost: list[Claim]) -> list[str]:
    warnings = []
    if len(lost) >= MANY and not shared_memories(before, after):
        warnings.append("The two share no memory. Check that they are exports of one assistant.")
    sizes = Counter(m.path for m in inventory(before).current)
    files = {file["path"]: file for file in after.rows("SELECT path, outcome, text FROM files")}
    by_name = {name_of(path): file for path, file in files.items()}
    for path, number in Counter(memory.path for memory in lost).most_common():
        file = files.get(path) or by_name.get(name_of(path))
        loss = f"{path} lost {number:,} of its {count(sizes[path], 'memory', 'memories')}."
        lines = ((file and file["text"]) or "").split("\n")
        if not file and number >= MANY:
            warnings.append(f"{loss} The later export has no such file.")
        elif file and file["outcome"] != "read":
            warnings.append(f"{loss} The later file could not be read, so it may still hold them.")
        elif stand_in := next(filter(is_placeholder, lines), None):
            place = f"Line {lines.index(stand_in) + 1} says “{shorten(stand_in)}”"
            warnings.insert(0, f"{loss} {place}, but such a note keeps nothing.")
        elif number >= max(MANY, sizes[path] / 2):
            warnings.append(loss)
    return warnings[:MOST_ALERTS]
