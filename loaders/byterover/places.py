"""Finds context trees and saved curation history."""

import re

from memlens.reading.export import Export

_TREE = re.compile(r"(?:^|/)\.brv/context-tree/")
_RENAMED_TREE = re.compile(r"(?:^|/)context-tree/")
_HISTORY = re.compile(r'"command":\s*"curate view"|"id":\s*"cur-\d+"')
_OWN_FIELDS = ("related", "keywords", "createdAt", "updatedAt")
_OWN_SECTION = re.compile(r"^## (?:Reason|Raw Concept|Narrative|Facts)$", re.M)
# A topic lies at domain/topic/file.md, or one subtopic deeper.
_DEEPEST_TOPIC = 3


def find_places(export: Export) -> list[str]:
    """The roots of trees, and history files."""
    roots = {path[: match.end()] for path in export.paths if (match := _TREE.search(path))}
    files = [path for path in export.paths if is_history(export, path)]
    for path in export.paths:
        if not path.endswith(".md") or path.startswith(tuple(roots)):
            continue
        named = _RENAMED_TREE.search(path)
        if (named or path.count("/") <= _DEEPEST_TOPIC) and _is_topic(export.peek(path, 8192)):
            if named:
                roots.add(path[: named.end()])
            else:
                files.append(path)
    # A tree that is imported on its own has no name, and shows only by its topics.
    topics = [path for path in files if path.endswith(".md") and path not in export.loose]
    notes = [path for path in export.paths if _could_be_topic(path)]
    if topics and len(topics) * 2 > len(notes):
        return sorted({"", *roots, *set(files) - set(topics)})
    return sorted({*roots, *files})


def is_history(export: Export, path: str) -> bool:
    return export.is_json(path) and bool(_HISTORY.search(export.peek(path)))


def _could_be_topic(path: str) -> bool:
    derived = ("_index.md", "context.md", ".abstract.md", ".overview.md", ".stub.md", "README.md")
    return path.endswith(".md") and not path.endswith(derived)


def _is_topic(text: str) -> bool:
    matter, _, body = text.partition("\n---\n")
    has_fields = text.startswith("---") and all(f"\n{name}:" in matter for name in _OWN_FIELDS)
    return has_fields and bool(_OWN_SECTION.search(body))
