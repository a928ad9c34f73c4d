"""Claude Code's memory is plain Markdown, with an index line for each topic."""

from memlens.fixing.rules import Fixing

from .layout import CLAUDE_CODE, POINTERS

FIXING = {
    CLAUDE_CODE.name: Fixing(
        generated={POINTERS.name: "Claude writes these from the topic files, and may do so again."}
    )
}
