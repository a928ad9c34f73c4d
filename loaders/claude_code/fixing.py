"""Claude Code's memory is plain Markdown, with an index line for each topic."""

from memlens.vendor.fixing import Fixing

from .layout import POINTERS

FIXING = Fixing(
    generated={POINTERS.name: "Claude writes these from the topic files, and may do so again."}
)
