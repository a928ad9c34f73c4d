"""The folder of Claude's memory tool, in which a model keeps text in any form that it likes."""

import html
import re

from memlens.reading.blocks import Block
from memlens.reading.collector import Collector

from .layout import MEMORY_TOOL

_ELEMENT = re.compile(r"<([\w:-]++)[^<>]*+>(\s*+[^<>]++)(?=<)")


def read_tool_folder(out: Collector, root: str, owner: str | None) -> None:
    for path in out.export.under(root):
        if path in out.files or not out.export.peek(path, 1024):
            continue
        view = out.use(MEMORY_TOOL, owner)
        with out.reading(path, view) as file:
            if path.lower().endswith(".xml"):
                blocks = _elements(out.text(file).text)
            else:
                blocks = out.markdown(file).blocks
            for block in blocks:
                out.block(view, path, block)


def _elements(text: str) -> list[Block]:
    """The text of each element. What a model writes is often not well-formed XML."""
    blocks = []
    line, counted = 1, 0
    for element in _ELEMENT.finditer(text):
        line, counted = line + text.count("\n", counted, element.start(2)), element.start(2)
        end = line + element[2].count("\n")
        words = re.sub(r"(?m)^[ \t]*(?:[-*] )?", "", html.unescape(element[2]))
        blocks.append(Block("paragraph", words, line, end, heading=element[1]))
    return blocks
