"""Gems: a page that repeats a bold label for the name, the instructions and the files."""

from dataclasses import dataclass, field

from memlens.reading.collector import Collector
from memlens.records import View

from ..chats.downloads import add_instructions
from .markup import lines_of, parse_html, tidy


@dataclass(slots=True)
class Gem:
    name: str
    instructions: list[str] = field(default_factory=list)


def read_gems(out: Collector, view: View, path: str) -> None:
    # The page is not kept, since it has download links for each Gem's files.
    for gem in _gems(out.export.decoded(path).text):
        add_instructions(out, view, path, tidy("\n".join(gem.instructions)), f"Gem: {gem.name}")


def _gems(html: str) -> list[Gem]:
    """The page's Gems. Its labels are translated, so they are told apart by their order."""
    body = parse_html(html)
    lines = [line for part in list(body.iter("div")) or [body] for line in lines_of(part)]
    labels = list(dict.fromkeys(line.label for line in lines if line.label))
    gems: list[Gem] = []
    in_instructions = False
    for line in lines:
        if line.label and line.label == labels[0]:
            gems.append(Gem(tidy(line.text)))
            in_instructions = False
        elif line.label:
            in_instructions = bool(line.text.strip()) and not line.links
        if in_instructions:
            gems[-1].instructions.append(line.text)
    return gems
