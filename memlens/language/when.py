"""Reads the days that a text speaks of, counting from when it was written."""

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from memlens.language import lexicon
from memlens.language.dates import DATE, find_date

Lean = Literal["past", "future", "nearest"]

_DAYS_AWAY = {
    "the day before yesterday": -2, "the day after tomorrow": 2, "yesterday": -1, "last night": -1,
    "today": 0, "tonight": 0, "this morning": 0, "this afternoon": 0, "this evening": 0,
    "tomorrow": 1, "前天": -2, "昨天": -1, "今天": 0, "今晚": 0, "明天": 1, "后天": 2, "昨日": -1,
    "今日": 0, "明日": 1, "어제": -1, "오늘": 0, "내일": 1, "모레": 2,
}  # fmt: skip
_NUMBERS = {"a": "1", "one": "1"} | lexicon.NUMBER_WORDS
_AMOUNT = rf"(?:\d{{1,3}}|{'|'.join(_NUMBERS)}) (?:day|week|month|year)s?"
_MONTH = "|".join(lexicon.MONTHS)
_WEEKDAY = "|".join(lexicon.WEEK)
_TIME = re.compile(
    rf"(?<![a-z\d/_.=#-])(?:(?:(?:{_WEEKDAY}),? )?(?:the )?"
    r"(?P<range>\d\d? ?(?:[-–]|to) ?(?=\d\d? ))?"
    rf"(?P<date>{DATE})(?:[-–](?P<to>\d\d?)\b(?:,? (?P<to_year>\d{{4}}))?)?(?!\.[a-z]|[/_]|-[a-z])"
    r"|(?P<cjk>(?:(?P<y>\d{4}) ?[年년] ?)?(?P<m>\d\d?) ?[月월] ?(?P<d>\d\d?) ?[日号일])"
    r"|(?P<slashed>\d\d?[/.]\d\d?[/.]\d{4})"
    rf"|(?P<word>{'|'.join(_DAYS_AWAY)})(?![a-z'’])"
    r"|(?P<which>last|next|this|on|by|until|till|due|before) "
    rf"(?P<weekday>{_WEEKDAY})\b(?!,? \d)"
    rf"|(?P<ago>{_AMOUNT}) ago|(?:in|for the next) (?P<ahead>{_AMOUNT})\b"
    r"|(?P<step>last|this|next|end of (?:the|this)) (?P<unit>weekend|week|month|year)\b"
    rf"|(?:(?P<month>{_MONTH})|q(?P<quarter>[1-4])),? (?P<year>20\d\d|19\d\d)\b"
    r"|(?:(?<=\bin )|(?<=until )|(?<=\bby )|(?<=end of )|(?<=through ))"
    rf"(?P<bare>{_MONTH})\b(?! \d))",
    re.IGNORECASE,
)

# In lower case, every time above has one of these. It is also valid RE2.
TIME_CUE = (
    r"day|tomorrow|night|this |week|month|year|20\d\d|19\d\d|\d[-/.]\d+[-/.]\d|[天日晚月월어오내모]"
    rf"|{_MONTH}|\b(?:{'|'.join(month[:3] for month in lexicon.MONTHS)}|sept)\b"
)
_CUE = re.compile(TIME_CUE)


class Period(NamedTuple):
    first: datetime
    last: datetime
    # Where its words stand in the text.
    start: int
    end: int
    # It names one day or a few, not a whole week, month or year.
    exact: bool


def may_name_a_time(text: str) -> bool:
    return bool(_CUE.search(text.lower()))


def periods(text: str, written: datetime | None, lean: Lean = "nearest") -> Iterator[Period]:
    """Each time that can be placed. `lean` picks the year or week where the words give none."""
    today = written and datetime(written.year, written.month, written.day)
    for found in _TIME.finditer(text):
        try:
            days = _on_calendar(found, today, lean) or (today and _from_today(found, today, lean))
        except (ValueError, OverflowError):
            continue
        if days:
            amount = found["ago"] or found["ahead"] or "day"
            rough = found["unit"] or found["year"] or found["bare"] or "day" not in amount.lower()
            is_cue = (found["which"] or "on").lower() not in ("last", "next", "this", "on")
            start = found.start("weekday") if is_cue else found.start()
            yield Period(*days, start, found.end(), not rough)


def _on_calendar(
    found: re.Match[str], today: datetime | None, lean: Lean
) -> tuple[datetime, datetime] | None:
    if found["slashed"]:
        one, other, year = map(int, re.findall(r"\d+", found[0]))
        if max(one, other) <= 12 and one != other:
            return None
        return (datetime(year, min(one, other), max(one, other)),) * 2
    if found["year"]:
        quarter = int(found["quarter"] or 0)
        month = quarter * 3 - 2 if quarter else lexicon.MONTHS.index(found["month"].lower()) + 1
        first = datetime(int(found["year"]), month, 1)
        return first, _end_of(first, "month", 3 if quarter else 1)
    if found["bare"]:
        day = _in_some_year(f"28 {found['bare']}", today, lean)
        return (day.replace(day=1), _end_of(day.replace(day=1), "month")) if day else None
    if found["cjk"]:
        words = f"{found['d']} {lexicon.MONTHS[(int(found['m']) - 1) % 12]} {found['y'] or ''}"
    elif found["date"] and not re.search(r"\d may\b(?!,? \d{4})|^may ", found["date"]):
        words = f"{found['date']} {found['to_year'] or ''}"
    else:
        return None
    if not (day := _in_some_year(words, today, lean)):
        return None
    opening = re.match(r"\d+", found["range"] or "")
    first = day.replace(day=int(opening[0])) if opening else day
    return min(first, day), max(day, day.replace(day=int(found["to"] or day.day)))


def _in_some_year(words: str, today: datetime | None, lean: Lean) -> datetime | None:
    if (whole := find_date(words)) or not today:
        return whole
    days = [day for step in (-1, 0, 1) if (day := find_date(words, today.year + step))]
    nearest = min(days, key=lambda day: abs(day - today), default=None)
    # A day just gone is not next year's, whatever the tense: notes are often written late.
    if lean == "future":
        return next((day for day in days if day >= today - timedelta(days=45)), nearest)
    if lean == "past":
        return next((day for day in days[::-1] if day <= today + timedelta(days=45)), nearest)
    return nearest


def _from_today(
    found: re.Match[str], today: datetime, lean: Lean
) -> tuple[datetime, datetime] | None:
    if found["word"]:
        return (today + timedelta(days=_DAYS_AWAY[found["word"].lower()]),) * 2
    if found["weekday"]:
        return _weekday(found["which"].lower(), found["weekday"].lower(), today, lean)
    if amount := found["ago"] or found["ahead"]:
        number, unit = amount.lower().rstrip("s").split()
        steps = int(_NUMBERS.get(number, number)) * (-1 if found["ago"] else 1)
        # "Built it in two days" is how long it took.
        return (_moved(today, unit, steps),) * 2 if found["ago"] or lean == "future" else None
    if not found["unit"]:
        return None
    unit, steps = found["unit"].lower(), {"last": -1, "next": 1}.get(found["step"].lower(), 0)
    first = {"month": today.replace(day=1), "year": today.replace(month=1, day=1)}.get(
        unit, today - timedelta(days=today.weekday())
    )
    first = _moved(first, unit, steps)
    return first, _end_of(first, unit)


def _weekday(
    which: str, name: str, today: datetime, lean: Lean
) -> tuple[datetime, datetime] | None:
    ahead = (lexicon.WEEK.index(name) - today.weekday()) % 7
    if which == "last" or (lean == "past" and which != "next"):
        ahead -= 7 if ahead or which == "last" else 0
    elif which == "on" and lean == "nearest":
        # With no tense, "on Friday" may be any Friday.
        return None
    day = today + timedelta(days=ahead or (7 if which == "next" else 0))
    # Some mean the coming Friday by "next Friday", and some that of next week.
    is_open = which == "next" and ahead and today.weekday() + ahead < 7
    return day, day + timedelta(days=7 if is_open else 0)


def _moved(day: datetime, unit: str, steps: int) -> datetime:
    if unit not in ("month", "year"):
        return day + timedelta(days=steps * (1 if unit == "day" else 7))
    year, month = divmod(day.year * 12 + day.month - 1 + steps * (12 if unit == "year" else 1), 12)
    return datetime(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _end_of(first: datetime, unit: str, length: int = 1) -> datetime:
    return _moved(first, unit, length) - timedelta(days=1)
