"""Any folder of Markdown or text, a pasted list, or a list in CSV or JSON."""

from memlens.reading.collector import Collector
from memlens.vendor.design import Fact, Map, Part
from memlens.vendor.loader import Layout, Loader

from .lists import LIST, find_lists, read_lists
from .read import DATED_NOTES, NOTES, find_notes, read_notes


def _read(out: Collector, _roots: list[str]) -> None:
    read_lists(out)
    read_notes(out)


LOADER = Loader(
    layouts=(
        Layout(
            name="plain",
            title="Plain notes",
            expects="Markdown or text files with at least one note, a list in CSV or JSON",
            how_to_export=(
                "Use any folder of `.md` or `.txt` files, or a list in a `.csv`, `.json` or "
                "`.jsonl` file. Or copy the list from your assistant's memory settings and paste "
                "it, one memory a line."
            ),
            views=(NOTES, DATED_NOTES, LIST),
            traits={
                "location": Fact(
                    "In your own files, or in the program that listed it.", "seen", "Your own files"
                ),
                "trails": Fact(
                    "A date at most, unless its chats are imported with it.",
                    "seen",
                    "A date at most",
                ),
                "omits": Fact(
                    "Conversations, and what a session is given.", "seen", "Chats, and what is sent"
                ),
            },
            map=Map(
                parts=(
                    Part("notes", "Files named by date", (DATED_NOTES,)),
                    Part("memory", "`.md`, `.txt` files", (NOTES,)),
                    Part("memory", "`.csv`, `.json` lists", (LIST,)),
                ),
            ),
        ),
    ),
    find=lambda export: [""] if find_notes(export) or find_lists(export) else [],
    read=_read,
)
