"""Any folder of Markdown or text, or a pasted list, dated or not."""

from memlens.vendor.loader import Layout, Loader

from .read import DATED_NOTES, NOTES, find_notes, read_notes

LOADER = Loader(
    layouts=(
        Layout(
            name="plain",
            title="Plain notes",
            expects="Markdown or text files with at least one note",
            how_to_export=(
                "Use any folder of `.md` or `.txt` files, or copy the list from your assistant's "
                "memory settings and paste it, one memory a line."
            ),
            views=(NOTES, DATED_NOTES),
        ),
    ),
    find=lambda export: [""] if find_notes(export) else [],
    read=read_notes,
)
