"""Tells a sentence from the shorthand of working notes, which the models misjudge."""

import re

_SHORTHAND = re.compile(r"[✅❌⚠✓✔→⇒|=`{}<>]|\w/\w[\w./-]*[./]\w|^\W*[\"“]|:[^:]*[,;][^:]*: ")


def is_prose(text: str) -> bool:
    """False for a table's row, a pointer, a setting or a quotation."""
    return not _SHORTHAND.search(text)
