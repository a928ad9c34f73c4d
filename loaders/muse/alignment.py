"""The three YAML files that Muse's nightly alignment run keeps."""

from collections.abc import Iterator

import yaml

from memlens.errors import DamagedFileError
from memlens.reading.collector import Collector
from memlens.reading.safe_yaml import compose_yaml
from memlens.records import File, View

from .dreams import record_guidance, record_outcome, record_repair
from .layout import REPAIRS, STATE
from .links import safe_text

# Shorter values are labels, ids and enumerations rather than statements.
FEWEST_WORDS = 4


def read_alignment(out: Collector, view: View, file: File) -> None:
    root = compose_yaml(safe_text(out, file))
    if isinstance(root, yaml.ScalarNode) and not root.tag.endswith(":null"):
        raise DamagedFileError("Expected a YAML list or mapping.", 1)
    if view.name == STATE.name:
        _read_state(out, view, file.path, root)
        record_guidance(out, view, file.path)
    else:
        for record in _records(root):
            values = [(key, value.value) for key, value in _values(record, "")]
            words = "; ".join(f"{key}: {value}" for key, value in values)
            line = record.start_mark.line + 1
            out.passage(view, file.path, words, "log", line, max(line, record.end_mark.line))
            add = record_repair if view.name == REPAIRS.name else record_outcome
            add(out, view, file.path, line, values)


def _read_state(out: Collector, view: View, path: str, root: yaml.Node | None) -> None:
    for key, node in _values(root, ""):
        text, line = " ".join(node.value.split()), node.start_mark.line + 1
        if len(text.split()) >= FEWEST_WORDS or (len(text) > 8 and not text.isascii()):
            out.claim(view, path, text, line=line, end_line=line, context=key.replace("_", " "))
        else:
            out.passage(view, path, f"{key}: {text}", "setting", line, line)


def _records(node: yaml.Node | None) -> list[yaml.Node]:
    """The items of the file's list, whether it stands alone or under a key."""
    if isinstance(node, yaml.MappingNode):
        lists = (value for _, value in node.value if isinstance(value, yaml.SequenceNode))
        return [item for value in lists for item in value.value]
    return list(node.value) if isinstance(node, yaml.SequenceNode) else []


def _values(node: yaml.Node | None, key: str) -> Iterator[tuple[str, yaml.ScalarNode]]:
    """Every value that is not empty, with the keys that lead to it."""
    # An alias repeats a value, which is still one statement on one line.
    seen: set[int] = set()
    waiting = [(key, node)]
    while waiting:
        key, node = waiting.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            waiting += [(f"{key} {name.value}".strip(), value) for name, value in node.value[::-1]]
        elif isinstance(node, yaml.SequenceNode):
            waiting += [(key, item) for item in node.value[::-1]]
        elif isinstance(node, yaml.ScalarNode) and node.value and not node.tag.endswith(":null"):
            yield key, node
