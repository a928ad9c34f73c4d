"""How Muse's files are corrected. They are copies, which the person must give back to it."""

from memlens.vendor.fixing import Fixing, Syntax

from . import layout

_NOTES = Syntax(below=r"\s+- (?:claim|quote|supersedes|sources):")
_BANK = "Muse copies it from its notes and MEMORY.md, and keeps replaced statements in it."

FIXING = Fixing(
    syntax=lambda _view: _NOTES,
    generated={bank.name: _BANK for bank in layout.BANKS.values()},
    caution=(
        "These files are a copy of the ones that Muse works from. Give it the corrected files, "
        "and ask it to replace its own with them."
    ),
)
