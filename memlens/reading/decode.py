"""Bytes to text, and text to data, for files as people really save them."""

import codecs
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from charset_normalizer import from_bytes

from memlens.errors import DamagedFileError
from memlens.reading import limits

WIDE_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
LINE_END = re.compile(r"(?<!\r)\r++\n|\r|\n")
_RETURNS = re.compile(r"(?<!\r)\r++\n")
_HIGH_BYTES = bytes(range(128, 256))
# Of the encodings that charset-normalizer knows, only these two put NUL bytes in text.
_UNMARKED_UTF16 = ["utf_16_le", "utf_16_be"]
# It tries a declared encoding first, and takes it if the text then looks sound. Without this, it
# reads half of all Western Windows notes as some other encoding.
_TRY_FIRST = b"charset=cp1252\n"


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    encoding: str = "utf-8"
    byte_order_mark: bool = False
    # The first line that is not valid UTF-8, unless a byte-order mark names another encoding.
    doubtful_line: int | None = None


def decode(data: bytes, is_whole: bool = True) -> Decoded:
    """A file's text, with Unix line ends. Unless `is_whole`, it may end inside a character."""
    if encoding := wide_encoding(data):
        return Decoded(_unix_lines(data.decode(encoding, "replace")), encoding, True)
    marked = data.startswith(codecs.BOM_UTF8)
    # Old editors end a file with padding.
    padded = data.removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a")
    data = padded.rstrip(b"\0")
    if b"\0" in data:
        data, line = padded, 1
        encoding = _detected(data)
    else:
        try:
            text, _ = codecs.utf_8_decode(data, "strict", is_whole)
            return Decoded(_unix_lines(text), byte_order_mark=marked)
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
        sample = data if is_whole else data.rstrip(_HIGH_BYTES)
        encoding = "utf-8" if _is_mostly_utf8(data) else _detected(sample)
    return Decoded(_unix_lines(data.decode(encoding, "replace")), encoding, marked, line)


def wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, if a byte-order mark says so. PowerShell's `>` writes the first."""
    return next(
        (name.rpartition("-")[0] for mark, name in WIDE_MARKS if data.startswith(mark)), None
    )


def encoding_warning(encoding: str) -> str:
    """What to tell the person of a file that was read in this encoding, with a doubtful line."""
    if encoding == "utf-8":
        return "Has bytes that are not valid UTF-8; they are shown as �."
    return f"Not UTF-8. Read as {encoding}; check that its accents are right."


def encoding_notices(data: bytes, name: str) -> list[str]:
    """The warning, if one is due, for a file that the person names or uploads on its own."""
    decoded = decode(data)
    return [f"{name}: {encoding_warning(decoded.encoding)}"] if decoded.doubtful_line else []


def utf16_length(text: str) -> int:
    """The length that JavaScript gives, in which some vendors count their budgets."""
    return len(text.encode("utf-16-le", "replace")) // 2


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise DamagedFileError(f"Not valid JSON: {error.msg}.", error.lineno) from error
    except RecursionError as error:
        raise DamagedFileError(limits.TOO_DEEP) from error
    except ValueError as error:
        raise DamagedFileError("Not usable JSON: a number in it is too long.") from error


def json_in(value: object) -> object:
    """A field that may hold JSON as text: parsed, or None if damaged. Any other value as it is."""
    try:
        return parse_json(value) if isinstance(value, str) else value
    except DamagedFileError:
        return None


def as_mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_budget(value: object) -> int | None:
    """A setting as a whole number of at least one, small enough to store."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return int(min(value, 10**9)) if value >= 1 else None


def not_numbers(settings: dict[str, Any], *names: str) -> Iterator[str]:
    """A warning for each of these settings that is given, but not as a number."""
    for name in names:
        if settings.get(name) is not None and type(settings[name]) not in (int, float):
            yield f"{name} is not a plain number, so its default is assumed. Write it as in 1500."


def _unix_lines(text: str) -> str:
    return _RETURNS.sub("\n", text).replace("\r", "\n") if "\r" in text else text


def _is_mostly_utf8(data: bytes) -> bool:
    """charset-normalizer rules UTF-8 out for one bad byte, and would garble all the good ones."""
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - broken > broken


def _detected(data: bytes) -> str:
    """The encoding of bytes that are not UTF-8, and have no byte-order mark."""
    is_wide = b"\0" in data
    best = from_bytes(
        data if is_wide else _TRY_FIRST + data,
        # With the usual 5 samples, a last one of a few bytes can outweigh the rest.
        steps=32,
        cp_isolation=_UNMARKED_UTF16 if is_wide else None,
        cp_exclusion=None if is_wide else _UNMARKED_UTF16,
    ).best()
    if best is None or "\0" in str(best):
        raise DamagedFileError("It holds binary data, not text. If it is text, save it as UTF-8.")
    return "windows-1252" if best.encoding == "cp1252" else codecs.lookup(best.encoding).name
