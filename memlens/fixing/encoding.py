"""Puts an edited text back into a file's own encoding and line ends."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher

from memlens.errors import MemlensError
from memlens.reading.decode import LINE_END, WIDE_MARKS, decode

_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True, slots=True)
class SavedText:
    """A file's text with its own line ends, and how it is saved."""

    text: str
    encoding: str
    mark: bytes = b""
    padding: bytes = b""

    def holding(self, text: str) -> bytes:
        """The bytes of a file that is saved in this way, and has this text."""
        return self.mark + text.encode(self.encoding, "surrogateescape") + self.padding

    def edited(self, old: str, new: str, path: str) -> bytes:
        """The bytes with `old`, as `decode` reads it, changed to `new`. Other lines keep theirs."""
        try:
            data = self.holding(_merged(self.text, old.split("\n"), new.split("\n"), path))
        except UnicodeEncodeError as error:
            raise MemlensError(
                f"{path} is saved as {self.encoding}, which has no “{error.object[error.start]}”. "
                "Save it as UTF-8, or word the correction without that character."
            ) from error
        known = set(old)
        unseen = [letter for letter in new if not letter.isascii() and letter not in known]
        if unseen and not self._is_confirmed(old, new):
            raise MemlensError(
                f"{path} is not UTF-8, and too little shows that it is {self.encoding} for "
                f"“{unseen[0]}” to be written safely. Save it as UTF-8, and import it again."
            )
        return data

    def _is_confirmed(self, old: str, new: str) -> bool:
        """Whether more than a detector's guess speaks for the encoding."""
        if self.encoding.startswith("utf-"):
            return True
        # The person matched or approved these lines as they were read.
        replaced = set(old.split("\n")) - set(new.split("\n"))
        has_been_read = any(c.isalpha() and not c.isascii() for line in replaced for c in line)
        # Any Western file passes for Windows-1252, but only its own have these small letters.
        return has_been_read or (self.encoding == "windows-1252" and bool(re.search("[à-ÿ]", old)))


def saved_text(data: bytes, path: str) -> SavedText:
    """How these bytes are saved. Raises if saving their text again would change any of them."""
    read = decode(data)
    wide = next((pair for pair in WIDE_MARKS if data.startswith(pair[0])), None)
    mark, encoding = wide or (codecs.BOM_UTF8 if read.byte_order_mark else b"", read.encoding)
    body = data[len(mark) :]
    # Old editors end a file with padding.
    padding = b"" if encoding[:6] in ("utf-16", "utf-32") else body[len(body.rstrip(b"\x1a\0")) :]
    with suppress(UnicodeError):
        text = body.removesuffix(padding).decode(encoding, "surrogateescape")
        if (form := SavedText(text, encoding, mark, padding)).holding(text) == data:
            return form
    raise not_valid_text(path)


def encode_like(original: bytes, text: str, path: str) -> bytes:
    """`text`, an edit of what `decode` reads in `original`, saved as the original is."""
    return saved_text(original, path).edited(decode(original).text, text, path)


def _merged(raw: str, old: list[str], new: list[str], path: str) -> str:
    lines, ends = LINE_END.split(raw), LINE_END.findall(raw)
    if len(lines) != len(old):
        raise not_valid_text(path)
    # The last line has no end of its own, but needs one if a line is added after it.
    ends.append(ends[-1] if ends else "\n")
    merged: list[str] = []
    for change, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        for offset, line in enumerate(new[new_start:new_end]):
            at = min(start + offset, max(start, end - 1), len(old) - 1)
            is_kept = change == "equal" or line == old[at]
            if not is_kept and "\ufffd" in line and any(map(_UNDECODED.search, lines[start:end])):
                raise not_valid_text(path)
            merged += [lines[at] if is_kept else line, ends[at]]
    return "".join(merged[:-1])


def not_valid_text(path: str) -> MemlensError:
    return MemlensError(
        f"{path} has bytes that are not valid text, which a fix would destroy. "
        "Save it as UTF-8, and import it again."
    )
