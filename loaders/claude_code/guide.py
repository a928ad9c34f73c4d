"""A guide for Claude Code: a section of CLAUDE.md, which is sent whole."""

import re

from memlens.vendor.guide import GuideFormat, with_section

from .layout import USER

# Outside backticks, a word that opens with @ and looks like a path brings that file in.
_CODE_OR_PATH = re.compile(r"`[^`]+`|(?<!\S)(@(?:~|[\w.-]*)[/.]\w\S*|@[~.]*/\S+)")


def _objection(line: str) -> str | None:
    path = next(filter(None, _CODE_OR_PATH.findall(line)), None)
    return path and f"Claude Code would try to import the file {path}. Put it between backticks."


GUIDE = GuideFormat(
    title="CLAUDE.md",
    file_name="CLAUDE.md",
    steps=(
        "Add this section to ~/.claude/CLAUDE.md for every project, or to one project's "
        "CLAUDE.md, in place of any earlier guide. Only a new session sees it."
    ),
    view=USER.name,
    compose=with_section,
    objection=_objection,
)
