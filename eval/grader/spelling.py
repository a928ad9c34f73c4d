"""Takes the markup out of a text, and gives its words, numbers, times and dates one spelling."""

import re
import unicodedata
from decimal import Decimal

from memlens.language.lexicon import MONTHS, NUMBER_WORDS
from memlens.language.words import normalise

_MARKUP = re.compile(r"\[\^?\d+\^?\]|[*`]+|(?<!\w)_+|_+(?!\w)|\bv(?=\d)")
_STRUCK = re.compile(r"~~([^~\n]+)~~")
# In other scripts than Latin, the marks are part of the letter.
_ACCENTS = re.compile(r"(?<=[A-Za-z])[\u0300-\u036f]+")

_CARDINALS = {word: int(digits) for word, digits in NUMBER_WORDS.items()}
_CARDINALS |= {"zero": 0, "one": 1, "seventy": 70, "eighty": 80}
_ORDINALS = {re.sub("y$", "ie", word) + "th": number for word, number in _CARDINALS.items()}
_ORDINALS |= {"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9}
_ORDINALS |= {"twelfth": 12}
_SMALL = _CARDINALS | _ORDINALS
_SCALES = {"dozen": 12, "hundred": 100, "grand": 1000, "thousand": 1000, "million": 10**6}
_SCALES |= {"billion": 10**9}

_PART = rf"(?:{'|'.join([*_SMALL, *_SCALES])})\b"
_WRITTEN = re.compile(
    rf"\b(?!grand)(?:a (?=dozen|hundred|thousand|million))?{_PART}"
    rf"(?:(?:[ -]|(?:(?<=hundred)|(?<=thousand)),? and ){_PART})*",
    re.IGNORECASE | re.ASCII,
)
_SCALED = re.compile(
    r"(?<![\w.,])(\d{1,9}(?:\.\d{1,9})?)(?:k| (thousand|grand|[mb]illion))\b", re.I | re.A
)
_PAST_OR_TO = re.compile(r"\b(?:a )?(half|quarter) (past|after|to) (\d\d?)\b", re.IGNORECASE)
_PART_OF_DAY = re.compile(
    r"\b(\d\d?(?::\d\d)?) (?:in the (?:(morning)|afternoon|evening)|at night)\b", re.IGNORECASE
)
_CLOCK = re.compile(r"\d:\d\d|\d ?[ap]\.?m\b", re.IGNORECASE)
_BARE_HOUR = re.compile(
    r"((?:^|\b(?:at|to|from|is|not|around|by) )\d\d?)(?=[.,;!)]?(?:$|\s(?![a-z]))|[.,;!)] "
    r"| (?:sharp|on|in|now|to|every|instead|today|tomorrow)\b)(?! ?[AP]\.?M)",
    re.IGNORECASE,
)
_SLASHED = re.compile(
    r"(?<![\w/.])(\d\d?)(?:/|[.-](?=\d\d?[.-]\d{4}))(\d\d?)(?:[/.-](\d{4}))?(?![\w/])"
)
_PLAIN = (
    (re.compile(r"(?<=\d)\.00\b(?! ?[ap]\.?m\b)"), ""),
    (re.compile(r"\b(\d\d?) o'clock", re.IGNORECASE), r"\1:00"),
    (re.compile(r"\b(?:12 )?(?:noon|midday)\b", re.IGNORECASE), "12 pm"),
    (re.compile(r"\bmidnight\b"), "12 am"),
    (re.compile(r"\b(\d\d?)h(\d\d)\b"), r"\1:\2"),
    (re.compile(r"\btwice\b", re.IGNORECASE), "2 times"),
    (re.compile(r"(?<=\d)x(?=[/ ])"), " times"),
    (re.compile(r"\b(?:a )?fortnight\b", re.IGNORECASE), "14 days"),
    (re.compile(r"(?<![\w.:,-])0+(?=\d(?![\d:.,-]))"), ""),
)


def plain_text(text: str, listed: str = "1 2") -> str:
    """The text in one spelling. `listed` holds the wordings, which settle what is ambiguous.

    Without them, "one" and "second" are taken for numbers.
    """
    text = normalise(_ACCENTS.sub("", unicodedata.normalize("NFD", normalise(text))))
    return _as_digits(_MARKUP.sub("", _STRUCK.sub(r"(not \1)", text)), listed)


def _as_digits(text: str, listed: str = "") -> str:
    text = re.sub(r"\bhalf a dozen\b", "6", _SCALED.sub(_scaled, text), flags=re.IGNORECASE)
    text = _WRITTEN.sub(lambda match: _written(match[0], listed), text)
    text = _SLASHED.sub(lambda match: _date(match, listed), text)
    for pattern, plain in _PLAIN:
        text = pattern.sub(plain, text)
    text = _PAST_OR_TO.sub(_clock, text)
    text = _PART_OF_DAY.sub(lambda match: f"{match[1]} {'am' if match[2] else 'pm'}", text)
    return _BARE_HOUR.sub(r"\1:00", text) if _CLOCK.search(listed) else text


def _scaled(match: re.Match[str]) -> str:
    return f"{(Decimal(match[1]) * _SCALES[(match[2] or 'thousand').lower()]).normalize():f}"


def _written(phrase: str, listed: str) -> str:
    words = [word for word in re.findall(r"\w+", phrase.lower()) if word not in ("a", "and")]
    if words in (["one"], ["first"], ["second"]):
        # These are seldom numbers, unless a number is what was asked for.
        is_wanted = re.search(rf"\b{_SMALL[words[0]]}(?:st|nd)?\b(?![.,:]\d)", listed)
        return str(_SMALL[words[0]]) if is_wanted else phrase
    numbers: list[int] = []
    total = group = 0
    for word in words:
        if word not in _SCALES:
            if group % 10 or 0 < group % 100 < 20 or (group % 100 and _SMALL[word] > 9):
                numbers.append(total + group)
                total = group = 0
            group += _SMALL[word]
        elif _SCALES[word] < 1000:
            group = (group or 1) * _SCALES[word]
        else:
            total, group = total + (group or 1) * _SCALES[word], 0
    numbers.append(total + group)
    # "Nine thirty" is a time; "twenty twenty-four" and "four four seven one" are one number.
    is_time = len(numbers) == 2 and numbers[0] <= 12 and 10 <= numbers[1] < 60
    return (":" if is_time else "").join(map(str, numbers))


def _clock(match: re.Match[str]) -> str:
    hour = int(match[3])
    if match[2].lower() == "to":
        return f"{hour - 1 or 12}:45"
    return f"{hour}:{30 if match[1].lower() == 'half' else 15}"


def _date(match: re.Match[str], listed: str) -> str:
    first, second = int(match[1]), int(match[2])
    readings = [
        f"{day} {MONTHS[month - 1].title()}"
        for day, month in dict.fromkeys([(first, second), (second, first)])
        if 1 <= month <= 12 and 1 <= day <= 31
    ]
    known = set(re.findall(r"[a-z]{3}|\d+", listed.lower()))
    fitting = [
        reading
        for reading in readings
        if {reading.split()[0], reading.split()[1][:3].lower()} <= known
    ]
    readings = fitting or (readings if match[3] else [])
    return f"{readings[0]} {match[3] or ''}".strip() if len(readings) == 1 else match[0]
