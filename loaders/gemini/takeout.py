"""Accounts for the rest of a Takeout, so that attachments and Drive files are not memory."""

import re

from memlens.reading.collector import Collector
from memlens.reading.export import folder_of, name_of

from ..chats.downloads import ACCOUNT, ATTACHMENT, is_memory_list, skip_files

# Takeout adds sixteen hexadecimal digits to the name of each attachment.
_ATTACHMENT_NAME = re.compile(r".*-[0-9a-f]{16}(\.\w+)?")
_TAKEOUT_FOLDER = re.compile(r"(?:.*?/)??takeout(?: \d+| \(\d+\))?/", re.IGNORECASE)
_INDEX_PAGE = re.compile(r"archiv\w*_\w+\.html", re.IGNORECASE)
_ACCOUNT_FOLDER = re.compile(r"(?:^|/)(?:Google (?:Account|Pay|Wallet|Store)|Profile)/")


def skip_the_rest(out: Collector, attachments: dict[str, set[str]]) -> None:
    """Skip the other files. `attachments` has the names that each folder's chats mention."""
    paths = [path for path in out.export.paths if path not in out.files]
    attached = (
        path
        for path in paths
        if (names := attachments.get(folder_of(path))) is not None
        and (name_of(path) in names or _ATTACHMENT_NAME.fullmatch(name_of(path)))
    )
    skip_files(out, attached, ATTACHMENT, "gemini")
    roots = {match[0] for path in paths if (match := _TAKEOUT_FOLDER.match(path))}
    roots |= {folder_of(path) for path in paths if _INDEX_PAGE.fullmatch(name_of(path))}
    # Takeout puts every product in a folder, so a note at its top is the person's own.
    for path in paths:
        if not path.startswith(tuple(roots)) or folder_of(path) in roots:
            continue
        if folder_of(path) in attachments:
            skip_files(out, [] if is_memory_list(path) else [path], ATTACHMENT, "gemini")
        else:
            other = "Part of Google Takeout, but not Gemini's chats or memory."
            skip_files(out, [path], ACCOUNT if _ACCOUNT_FOLDER.search(path) else other, "gemini")
