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

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
LINE_END = re.compile(r"(?<!\r)\r++\n|\r|\n")
# On Windows, the first would be a sign such as ‡ or a capital in the middle of a word.
_MAC_ACCENT = re.compile(rb"(?<=[A-Za-z])[\x87-\x90\x9f](?=[a-z])|(?<=[a-z])\x8e")
_WINDOWS_ACCENT = re.compile(rb"[a-z][\xe0-\xfc]")
_RETURNS = re.compile(r"(?<!\r)\r++\n")


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    encoding: str = "utf-8"
    byte_order_mark: bool = False
    # The first line whose characters rest on a guess.
    doubtful_line: int | None = None


def decode(data: bytes, is_whole: bool = True) -> Decoded:
    """The mere start of a file may end inside a character."""
    if encoding := wide_encoding(data):
        return Decoded(_unix_lines(data.decode(encoding, "replace")), encoding, True)
    marked = data.startswith(codecs.BOM_UTF8)
    data = data.removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a")
    if b"\0" in data.rstrip(b"\0"):
        return _unmarked_utf16(data)
    data = data.rstrip(b"\0")
    try:
        text, _ = codecs.utf_8_decode(data, "strict", is_whole)
        return Decoded(_unix_lines(text), byte_order_mark=marked)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    encoding = _guess_encoding(data)
    return Decoded(_unix_lines(data.decode(encoding, "replace")), encoding, marked, line)


def wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, if a byte-order mark says so. PowerShell's `>` writes the first."""
    return next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)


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


def _unmarked_utf16(data: bytes) -> Decoded:
    for encoding, high, low in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
        if data[high::2].count(0) > len(data) * 0.35 and not data[low::2].count(0):
            return Decoded(_unix_lines(data.decode(encoding, "replace")), encoding, False, 1)
    raise DamagedFileError("It holds binary data, not text.")


def _guess_encoding(data: bytes) -> str:
    lenient = data.decode("utf-8", "replace")
    broken = lenient.count("\ufffd")
    if len(lenient) - len(lenient.encode("ascii", "ignore")) - broken > broken:
        return "utf-8"
    # Accents scattered among Latin letters give a detector too little to go on.
    if not re.search(rb"[\x80-\xff]{4}", data):
        is_mac = _MAC_ACCENT.search(data) and not _WINDOWS_ACCENT.search(data)
        return "mac_roman" if is_mac else "windows-1252"
    best = from_bytes(data).best()
    return best.encoding if best else "windows-1252"
