"""Text to tokens, with one spelling for each word, number, time and date."""

import re
import threading
import unicodedata
from collections.abc import Iterator, Set
from functools import cache, lru_cache
from itertools import chain
from typing import Literal, NamedTuple

import regex
import Stemmer

from memlens.language import lexicon, unspaced
from memlens.language.lookup import LookupTable
from memlens.language.secrets import DOT, MASK

TokenKind = Literal["word", "name", "value", "attitude", "function", "mark"]
KEYWORD_KINDS = ("word", "name", "value")

_UNSPACED = unspaced.SCRIPTS
_TOKEN = regex.compile(
    rf"""(?V1)
      https?://[\w.:/?=&%~+-]*[\w/] | \b[\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+
    | \d{{4}}-\d\d-\d\d(?!\d)
    | \d\d?(?:[:.]\d\d)?\ ?[aApP](?:[mM]\b|\.[mM]\.)
    | \d\d?:\d\d(?!\d)
    | \d+(?:[.,]\d+)*(?:st\b|nd\b|rd\b|th\b)?
    | [{_UNSPACED}]+
    | [\p{{L}}--[{_UNSPACED}]] [[\p{{L}}\p{{M}}\d]--[{_UNSPACED}]]* (?:'\p{{L}}+|\+\+|\#)?
    | [,;:()—–] | ^-$ | {MASK.pattern}
    """,
    regex.VERBOSE,
)
# Apart from "5 pm", no token has a space in it.
_MERIDIEM = r"[aApP](?:[mM]\b|\.[mM]\.)"
_SPACED_CLOCK = re.compile(rf" (?<=\d ){_MERIDIEM}")
_SPACE = re.compile(rf"(?<!\d)\s|\s(?!{_MERIDIEM})")
_IS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
_CLOCK = regex.compile(r"(\d\d?)(?:[:.](\d\d))? ?(?:([ap])\.?m\.?)?")
# A stemmer keeps state, so threads take turns with it.
_STEMMER, _stemming = Stemmer.Stemmer("english"), threading.Lock()
_CONTRACTED = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall", "dont": "do"}
_MONTH_ABBREVIATIONS = {month[:3]: month for month in lexicon.MONTHS} | {"sept": "september"}


class Token(NamedTuple):
    text: str
    lower: str
    stem: str
    kind: TokenKind


def normalise(text: str) -> str:
    if DOT in text and (masks := MASK.findall(text)):
        # A mask's raised letters would become ordinary ones.
        around = zip(map(normalise, MASK.split(text)), [*masks, ""], strict=True)
        return "".join(chain.from_iterable(around))
    return unicodedata.normalize("NFKC", text).replace("’", "'")


def tokens(text: str) -> list[Token]:
    """The tokens of one sentence. Its first word is not taken for a name."""
    # A dash is a mark only between words.
    sentence = list(chain.from_iterable(map(_tokens_of, _pieces(text.strip(" -")))))
    if sentence and sentence[0].kind == "name":
        sentence[0] = Token(*sentence[0][:3], "word")
    elif sentence and sentence[0].lower == "may":
        sentence[0] = sentence[0]._replace(kind="function")
    return sentence


def keywords(text: str) -> set[str]:
    """The stems that say what a text is about."""
    return set(chain.from_iterable(map(_keywords_of, _pieces(text))))


def framed(words: Set[str]) -> set[str]:
    """The stems, and the other wordings of the same relations."""
    return set(words).union(*(frame for frame in _frames() if not frame.isdisjoint(words)))


@cache
def _frames() -> list[set[str]]:
    return [set(map(stem, frame)) for frame in lexicon.FRAMES]


def _pieces(text: str) -> list[str]:
    """The text between spaces. Most pieces recur, so each is tokenised once."""
    text = normalise(text)
    return _SPACE.split(text) if _SPACED_CLOCK.search(text) else text.split()


def _split(piece: str) -> tuple[Token, ...]:
    if piece.isascii() and piece.isalpha():
        return _expand(piece)
    return tuple(chain.from_iterable(map(_expand, _TOKEN.findall(piece))))


def keywords_of_piece(piece: str) -> tuple[str, ...]:
    return tuple([token.stem for token in _split(piece) if token.kind in KEYWORD_KINDS])


_tokens_of = LookupTable(_split).__getitem__
_keywords_of = LookupTable(keywords_of_piece).__getitem__


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    with _stemming:
        return str(_STEMMER.stemWord(lexicon.IRREGULAR.get(word, word)))


@lru_cache(maxsize=100_000)
def _expand(raw: str) -> tuple[Token, ...]:
    if "://" in raw or "@" in raw:
        address = raw.casefold().rpartition("://")[2].rstrip("/")
        return (Token(raw, address, address, "value"),)
    if raw[0] == DOT:
        return (Token(raw, raw, raw, "value"),)
    if raw[0].isdecimal():
        return tuple(Token(raw, value, value, "value") for value in _values(raw.lower()))
    if not raw.isascii() and _IS_UNSPACED.match(raw):
        return tuple([Token(piece, piece, piece, "word") for piece in unspaced.pieces(raw)])
    if not raw[0].isalpha():
        return (Token(raw, raw, raw, "mark"),)
    lower = raw.casefold()
    if lower in _CONTRACTED or lower.endswith("n't"):
        verb = _CONTRACTED.get(lower, lower[:-3])
        return Token(raw, verb, verb, "function"), Token("", "not", "not", "function")
    word = _word(raw, lower.partition("'")[0])
    return (word, Token("", "have", "have", "function")) if lower.endswith("'ve") else (word,)


def _word(raw: str, lower: str) -> Token:
    capitalised = raw[0].isupper()
    if lower in lexicon.MONTHS and (capitalised or lower not in ("may", "march")):
        return Token(raw, lower, lower, "value")
    if capitalised and lower in _MONTH_ABBREVIATIONS:
        return Token(raw, lower, _MONTH_ABBREVIATIONS[lower], "value")
    if lower.removesuffix("s") in lexicon.WEEKDAYS:
        return Token(raw, lower, lower.removesuffix("s"), "value")
    if lower in lexicon.NUMBER_WORDS:
        return Token(raw, lower, lexicon.NUMBER_WORDS[lower], "value")
    if lower in lexicon.FUNCTION_WORDS:
        return Token(raw, lower, lower, "function")
    if lower in lexicon.ATTITUDES:
        return Token(raw, lower, stem(lower), "attitude")
    return Token(raw, lower, stem(lower), "name" if capitalised else "word")


def _values(raw: str) -> Iterator[str]:
    if "-" in raw:
        year, month, day = raw.split("-")
        yield day.lstrip("0")
        yield lexicon.MONTHS[int(month) - 1] if 1 <= int(month) <= 12 else month
        yield year
    elif (":" in raw or "m" in raw) and (clock := _CLOCK.fullmatch(raw)):
        hour = int(clock[1])
        if clock[3]:
            hour = hour % 12 + (12 if clock[3] == "p" else 0)
        yield f"{hour}:{clock[2] or '00'}"
    else:
        yield re.sub(r",(?=\d{3}\b)|[a-z]+$", "", raw)
