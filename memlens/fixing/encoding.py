"""Puts an edited text back into a file's own encoding and line ends."""

import codecs
import re
from difflib import SequenceMatcher

from memlens.errors import MemlensError
from memlens.reading.decode import decode

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LINE_END = re.compile(r"(\r+\n|\r|\n)")
_UNDECODED = re.compile("[\udc80-\udcff]")


def encode_like(original: bytes, text: str, path: str) -> bytes:
    """`text` is an edit of what `decode` reads in `original`. Unchanged lines keep their bytes."""
    read = decode(original)
    wide = next((pair for pair in _MARKS if original.startswith(pair[0])), None)
    mark, encoding = wide or (codecs.BOM_UTF8 if read.byte_order_mark else b"", read.encoding)
    body = original[len(mark) :]
    # Old editors end a file with padding.
    padding = b"" if encoding[:6] in ("utf-16", "utf-32") else body[len(body.rstrip(b"\x1a\0")) :]
    body = body[: len(body) - len(padding)]
    try:
        raw = body.decode(encoding, "surrogateescape")
        if raw.encode(encoding, "surrogateescape") != body:
            raise _damaged(path)
        merged = _merged(raw, read.text.split("\n"), text.split("\n"), path)
        return mark + merged.encode(encoding, "surrogateescape") + padding
    except UnicodeEncodeError as error:
        raise MemlensError(
            f"{path} is saved as {encoding}, which has no “{error.object[error.start]}”. "
            "Save it as UTF-8, or word the correction without that character."
        ) from error
    except UnicodeDecodeError as error:
        raise _damaged(path) from error


def _merged(raw: str, old: list[str], new: list[str], path: str) -> str:
    pieces = _LINE_END.split(raw)
    lines, ends = pieces[::2], pieces[1::2]
    if len(lines) != len(old):
        raise _damaged(path)
    # The last line has no end of its own, but needs one if a line is added after it.
    ends.append(ends[-1] if ends else "\n")
    merged: list[str] = []
    for change, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        for offset, line in enumerate(new[new_start:new_end]):
            at = min(start + offset, max(start, end - 1), len(old) - 1)
            is_kept = change == "equal" or line == old[at]
            if not is_kept and "\ufffd" in line and any(map(_UNDECODED.search, lines[start:end])):
                raise _damaged(path)
            merged += [lines[at] if is_kept else line, ends[at]]
    return "".join(merged[:-1])


def _damaged(path: str) -> MemlensError:
    return MemlensError(
        f"{path} has bytes that are not valid text, which a fix would destroy. "
        "Save it as UTF-8, and import it again."
    )
