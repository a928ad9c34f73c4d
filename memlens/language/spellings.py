"""The ways in which one date, time or number can be written."""

import re
from functools import cache

from babel.dates import format_date, format_skeleton
from unicode_rbnf import FormatPurpose, RbnfEngine

from memlens.language.dates import DATE, find_date
from memlens.language.words import tokens

CLOCK = r"\d\d?(?:[:.]\d\d)? ?[ap](?:m\b|\.m\.)|\d\d?:\d\d(?![\d:])"
NUMBER = r"\d+(?:[.,]\d+)*"
_LANGUAGES = ("en", "de", "es", "fr", "it", "pt", "nl", "zh", "ja", "ko")
# A leap year, for a date that is given without one.
_ANY_YEAR = 2000
_LARGEST_IN_WORDS = 10**6
_engine_for = cache(RbnfEngine.for_language)


@cache
def spellings(value: str) -> dict[str, str]:
    """A value's spellings by the name of each form, so that another can be written alike."""
    forms = {"as given": value}
    if re.fullmatch(DATE, value, re.IGNORECASE):
        return forms | _date(value)
    read = tokens(value)
    stem = read[0].stem if len(read) == 1 and read[0].kind == "value" else ""
    if clock := re.fullmatch(r"(\d\d?):(\d\d)", stem):
        return forms | _clock(int(clock[1]), int(clock[2]))
    if re.fullmatch(r"[0-9]{1,15}", stem):
        return forms | _number(int(stem))
    if re.fullmatch(r"\d+[.,]\d+", stem):
        return forms | {"point": stem.replace(",", "."), "comma": stem.replace(".", ",")}
    return forms


def _date(value: str) -> dict[str, str]:
    if not (day := find_date(value, _ANY_YEAR)):
        return {}
    years = ("y", "") if find_date(value) else ("",)
    forms = {
        f"{locale} {year}{form}": format_skeleton(year + form, day, locale=locale)
        for year in years
        for form in ("MMMMd", "MMMd", "Md")
        for locale in ("en_GB", *_LANGUAGES)
    }
    patterns = ["d MMM", "dd MMM", "MMM dd", "MM-dd", "MM/dd", "dd.MM.", "d/M"]
    if "y" in years:
        patterns += ["y-MM-dd", "y/MM/dd", "y.MM.dd", "yMMdd", "dd.MM.y", "MM/dd/y", "dd-MM-y"]
    forms |= {pattern: format_date(day, pattern, locale="en") for pattern in patterns}
    nth = _in_words("en", day.day, ordinal=True)
    for name, number in (("nth", f"{day.day}{nth[-2:]}"), ("in words", nth)):
        for form in ("MMMM", "MMM"):
            month = format_date(day, form, locale="en")
            forms[f"{form} {name}"] = f"{month} {number}"
            forms[f"{name} {form}"] = f"{number} {month}"
            forms[f"{name} of {form}"] = f"{number} of {month}"
    return forms


def _clock(hour: int, minute: int) -> dict[str, str]:
    short, half = hour % 12 or 12, "am" if hour < 12 else "pm"
    minutes = f":{minute:02}" if minute else ""
    forms = {
        "24": f"{hour:02}:{minute:02}",
        "12 spaced": f"{short}{minutes} {half}",
        "12 joined": f"{short}{minutes}{half}",
        "12 dotted": f"{short}{minutes} {half[0]}.m.",
        "12 full": f"{short}:{minute:02} {half}",
        "12": f"{short}:{minute:02}",
        "military": f"{hour:02}{minute:02}",
        "hours": f"{hour}h{minutes[1:]}",
        "point": f"{hour}.{minute:02}",
        "12 point": f"{short}.{minute:02}",
    }
    if minute:
        said = f"{_in_words('en', short)} {_in_words('en', minute)}"
        past = {15: "quarter", 30: "half"}.get(minute) or _in_words("en", minute)
        forms |= {"half": f"half {_in_words('en', short)}"} if minute == 30 else {}
        return forms | {"said": said, "past": f"{past} past {_in_words('en', short)}"}
    whole = {f"hour {name}": text for name, text in _number(short).items()}
    return forms | whole | {"hour of 24": str(hour)}


def _number(number: int) -> dict[str, str]:
    grouped = f"{number:,}"
    forms = {"digits": str(number)} | {mark: grouped.replace(",", mark) for mark in ",. '_"}
    for letter, size in (("k", 10**3), ("m", 10**6)):
        if number >= size and not number % (size // 10):
            forms[letter] = f"{number / size:g}{letter}"
    if number <= _LARGEST_IN_WORDS:
        # In most other languages, the word for 1 is also the article.
        languages = _LANGUAGES if number > 1 else _LANGUAGES[:1]
        forms |= {language: _in_words(language, number) for language in languages}
    return forms


def _in_words(language: str, number: int, ordinal: bool = False) -> str:
    purpose = FormatPurpose.ORDINAL if ordinal else FormatPurpose.CARDINAL
    return _engine_for(language).format_number(number, purpose).text
