"""The dates of Takeout's HTML, which are in the account's language and time zone."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal

Order = Literal["day first", "month first"]

# How each month's name starts, without accents, in the languages that spell it out.
_MONTHS = (
    "jan ene gen sty oca янв січ ιαν",
    "feb fev lut sub фев лют φεβ",
    "mar mrt maa мар бер μαρ",
    "apr avr abr kwi nis апр кві απρ",
    "may mai mag mei maj мая маи тра μαι",
    "jun juin giu cze haz июн чер ιουν",
    "jul juil lug lip tem июл лип ιουλ",
    "aug aou ago agu sie авг сер αυγ",
    "sep set wrz eyl сен вер σεπ",
    "oct okt ott out paz eki окт жов οκτ",
    "nov lis kas ноя лис νοε",
    "dec dez dic des gru ara дек гру δεκ",
)
# Hours ahead of UTC. CST, IST and AST are left out: each names several zones.
_ZONES = {
    -10: "HST",
    -9: "AKST",
    -8: "PST AKDT",
    -7: "MST PDT",
    -6: "MDT",
    -5: "EST CDT COT PET",
    -4: "EDT",
    -3.5: "NST",
    -3: "ADT BRT ART",
    -2.5: "NDT",
    0: "UTC GMT Z WET WEZ",
    1: "CET MEZ BST WEST WESZ WAT",
    2: "CEST MESZ EET OEZ SAST CAT",
    3: "EEST OESZ MSK TRT EAT IDT",
    5: "PKT",
    7: "WIB ICT",
    8: "HKT SGT AWST MYT PHT WITA",
    9: "JST KST WIT",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_OFFSETS = {name: hours for hours, names in _ZONES.items() for name in names.split()}

_CLOCK = re.compile(r"(?<![\d.:])(\d\d?)([:.])(\d\d)\2(\d\d)(?![\d:]|\.\d)")
_AFTERNOON = re.compile(r"(?<![a-z])p\.? ?m\b\.?|오후|下午|晚上|中午|午後|μ\.μ\.", re.IGNORECASE)
_MORNING = re.compile(r"(?<![a-z])a\.? ?m\b\.?|오전|上午|凌晨|清晨|早上|午前|π\.μ\.", re.IGNORECASE)
_NUMERIC_ZONE = re.compile(r"(?:GMT|UTC)? ?([+−-])(\d\d?)(?::?(\d\d))?")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4})")
_LONGEST_STAMP = 70


class UnclearTimeError(Exception):
    """Its message completes "The date ... "."""


def is_stamp(text: str) -> bool:
    return len(text) <= _LONGEST_STAMP and bool(_CLOCK.search(text) and re.search(r"\d{4}", text))


def order_shown_by(stamps: Iterable[str]) -> Order | None:
    """Whether a file's dates put the day or the month first, if a 13th or later shows it."""
    dates = [match for stamp in stamps if (match := _YEAR_LAST.search(stamp))]
    day_first, month_first = (any(int(date[part]) > 12 for date in dates) for part in (1, 3))
    if day_first == month_first:
        return None
    return "day first" if day_first else "month first"


def read_stamp(stamp: str, order: Order | None) -> datetime:
    """The time in UTC. Raises UnclearTimeError rather than guess."""
    if not (clock := _CLOCK.search(stamp)):
        raise UnclearTimeError("is missing")
    hour = int(clock[1])
    if _AFTERNOON.search(stamp):
        hour = hour % 12 + 12
    elif _MORNING.search(stamp):
        hour %= 12
    before, after = (
        _MORNING.sub("", _AFTERNOON.sub("", part)).strip(" ,")
        for part in (stamp[: clock.start()], stamp[clock.end() :])
    )
    try:
        year, month, day = _date(before, order)
        local = datetime(year, month, day, hour, int(clock[3]), int(clock[4]))
        # Thai dates count years from another era.
        if not 2000 < year < 2200:
            raise UnclearTimeError("is in a calendar that memlens does not know")
        return local - _offset(after)
    except (ValueError, OverflowError) as error:
        raise UnclearTimeError("is not one that memlens can read") from error


def _date(text: str, order: Order | None) -> tuple[int, int, int]:
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    if date := _YEAR_LAST.search(text):
        first, second, year = int(date[1]), int(date[3]), int(date[4])
        # No language puts the month first between dots.
        if date[2] == "." or first == second or order == "day first":
            return year, second, first
        if order is None:
            raise UnclearTimeError("could have its day or its month first")
        return year, first, second
    if len(numbers) == 3 and numbers[0] > 31:
        return numbers[0], numbers[1], numbers[2]
    day, year = sorted(numbers)
    return year, _month(text), day


def _month(text: str) -> int:
    letters = unicodedata.normalize("NFD", text.lower())
    words = re.findall(r"[^\W\d]+", "".join(c for c in letters if not unicodedata.combining(c)))
    # Finnish "marraskuu" is November, and Croatian "lip" and "lis" are not the Polish months.
    if any(word.startswith("marras") for word in words) or re.search(r"\d\. li[ps]", letters):
        raise ValueError(text)
    [month] = {
        number
        for number, starts in enumerate(_MONTHS, start=1)
        if any(word.startswith(tuple(starts.split())) for word in words)
    }
    return month


def _offset(zone: str) -> timedelta:
    if zone in _OFFSETS:
        return timedelta(hours=_OFFSETS[zone])
    if match := _NUMERIC_ZONE.fullmatch(zone):
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        return offset if match[1] == "+" else -offset
    raise UnclearTimeError("has a time zone that is unknown, or that names several places")
