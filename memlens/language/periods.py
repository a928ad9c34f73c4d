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


def relative_time(text: str) -> str | None:
    """The first words that count from the day of writing, such as "next Tuesday"."""
    for match in _TIME.finditer(text):
        step = (match["which"] or match["step"] or "").lower()
        if match["word"] or step in ("this", "next", "last"):
            return match[0]
    return None


def periods(text: str, written: datetime | None, lean: Lean = "nearest") -> Iterator[Period]:
    """Each time that can be placed. `lean` picks the year or week where the words give none."""
    today = written and datetime(written.year, written.month, written.day)
    for match in _TIME.finditer(text):
        try:
            days = _on_calendar(match, today, lean) or (today and _from_today(match, today, lean))
        except (ValueError, OverflowError):
            continue
        if days:
            amount = match["ago"] or match["ahead"] or "day"
            rough = match["unit"] or match["year"] or match["bare"] or "day" not in amount.lower()
            is_cue = (match["which"] or "on").lower() not in ("last", "next", "this", "on")
            start = match.start("weekday") if is_cue else match.start()
            yield Period(*days, start, match.end(), not rough)


def _on_calendar(
    match: re.Match[str], today: datetime | None, lean: Lean
) -> tuple[datetime, datetime] | None:
    if match["slashed"]:
        left, right, year = map(int, re.findall(r"\d+", match[0]))
        if max(left, right) <= 12 and left != right:
            return None
        return (datetime(year, min(left, right), max(left, right)),) * 2
    if match["year"]:
        quarter = int(match["quarter"] or 0)
        month = quarter * 3 - 2 if quarter else lexicon.MONTHS.index(match["month"].lower()) + 1
        first = datetime(int(match["year"]), month, 1)
        return first, _end_of(first, "month", 3 if quarter else 1)
    if match["bare"]:
        day = _in_some_year(f"28 {match['bare']}", today, lean)
        return (day.replace(day=1), _end_of(day.replace(day=1), "month")) if day else None
    if match["cjk"]:
        words = f"{match['d']} {lexicon.MONTHS[(int(match['m']) - 1) % 12]} {match['y'] or ''}"
    elif match["date"] and not re.search(r"\d may\b(?!,? \d{4})|^may ", match["date"]):
        words = f"{match['date']} {match['to_year'] or ''}"
    else:
        return None
    if not (day := _in_some_year(words, today, lean)):
        return None
    opening = re.match(r"\d+", match["range"] or "")
    first = day.replace(day=int(opening[0])) if opening else day
    return min(first, day), max(day, day.replace(day=int(match["to"] or day.day)))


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
    match: re.Match[str], today: datetime, lean: Lean
) -> tuple[datetime, datetime] | None:
    if match["word"]:
        return (today + timedelta(days=_DAYS_AWAY[match["word"].lower()]),) * 2
    if match["weekday"]:
        return _weekday(match["which"].lower(), match["weekday"].lower(), today, lean)
    if amount := match["ago"] or match["ahead"]:
        number, unit = amount.lower().rstrip("s").split()
        steps = int(_NUMBERS.get(number, number)) * (-1 if match["ago"] else 1)
        # "Built it in two days" is how long it took.
        return (_moved(today, unit, steps),) * 2 if match["ago"] or lean == "future" else None
    if not match["unit"]:
        return None
    unit, steps = match["unit"].lower(), {"last": -1, "next": 1}.get(match["step"].lower(), 0)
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
