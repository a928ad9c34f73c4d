"""Takes the markup out of an answer, and spells its words as the listed wordings do."""

import re
import unicodedata

from memlens.language import lexicon
from memlens.language.words import normalise, stem

from .quantities import as_digits

_WORD = re.compile(r"[^\W_]+")
_JOINED_AFTER = frozenset({"s", "of", "from", "and", "is", "was", "with", "for", "in", "on"})
# A footnote's number, in an answer that was copied from a page: "in May 20241."
_FOOTNOTED_YEAR = re.compile(
    rf"((?:\bin|(?:{'|'.join(lexicon.MONTHS)})(?: \d\d?,)?) ?(?:1\d|20)\d\d)\d\d?(?=\.(?!\d))",
    re.IGNORECASE,
)
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"~~([^~\n]+)~~", r"(formerly \1)"),
        (r"\[\^?\d+\^?\]|[*`]+|(?<!\w)_+|_+(?!\w)", ""),
        (r"(?<=\w)[ ]?(?:\.{3}|--)[ ]?", " — "),
        (r"\b(I|you|we|they|that|it)'d\b", r"\1 would"),
        (r"\b(I|you|we|they|that|it)'ll\b", r"\1 will"),
        (r"\b(you|we|they)'re\b", r"\1 are"),
        (r"\b(it|that|there|he|she)'s\b", r"\1 is"),
        (r"\bI'm\b", "I am"),
        (r"\bv(?=\d)", ""),
        # Case tells a title from "200 ms" and "MS and asthma".
        (r"\b(?-i:(?:[Dd]r|[Mm]rs?|Ms|[Pp]rof)\.? |(?:DR|MRS?|MS|PROF) (?=[A-Z]))", ""),
        (r"(?<=[a-z]{3})(?=\d+\.\d)", " "),
        (r"\bnever says? no to\b|\b(?:nothing|no one) (?:is )?stopping you from\b", "fine"),
        (r"\b(?:non-?|ex-)(smok|drink)(?:er|ing)\b", r"not \1ing"),
        (r"\bnon-", "not "),
        (r"\b(\w+)-free\b", r"without \1"),
        (r"\b(?:given|gave|give) up\b", "quit"),
        (r"\b(?:undecided|(?<=still )open|(?<=is )up in the air)\b", "not chosen"),
        (r"\b(?:yet to (?:be )?)(?:choose|chosen|pick|decide|settle)\w*", "not chosen"),
        (r"\b(?:settled|decided)(?: on)?\b|\b(?:picked(?! up)|selected)\b", "chosen"),
        # A condition that is only politeness supposes nothing.
        (
            r"\bif (?:I (?:recall|remember)(?: \w+)?|memory serves(?: me)?|I am not mistaken"
            r"|that helps|nothing has changed|I were you|my \w+ (?:is|are) (?:right|correct))",
            "",
        ),
        (
            r"\bif(?= you (?:want|like|need|mean|ask|are (?:asking|looking|after|referring))\b)",
            "as",
        ),
    )
]


def plain_text(text: str, listed: str = "", is_wording: bool = False) -> str:
    text = normalise(text)
    # Accents go from Latin letters only; in other scripts the marks are part of the letter.
    text = normalise(
        re.sub(r"(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", text))
    )
    for pattern, plain in _REWRITES:
        text = pattern.sub(plain, text)
    # In a wording, "one" and "second" are numbers.
    return as_digits(text, "1 2" if is_wording else listed)


def respelt(answer: str, wordings: list[str], question: str) -> str:
    """The answer, with each variant of a listed word replaced by that word."""
    listed = " ; ".join(wordings)
    text = plain_text(answer, listed)
    text = _FOOTNOTED_YEAR.sub(r"\1", text)
    text = _without_titles(text, question)
    known = {word.lower(): word for word in _WORD.findall(listed)}
    known = {low: word for low, word in known.items() if low not in lexicon.FUNCTION_WORDS}
    untouched = {word.lower() for word in _WORD.findall(f"{question} {listed}")}
    initials = {
        "".join(word[0] for word in names): " ".join(names)
        for wording in wordings
        if len(names := re.findall(r"\b[A-Z][a-z]+", wording)) > 1
    }

    def one(found: re.Match[str]) -> str:
        word = found[0]
        return word if word.lower() in untouched else initials.get(word) or _variant(word, known)

    def joined(found: re.Match[str]) -> str:
        return found[1] if (found[1] + found[2]).lower() in known else found[0]

    return _WORD.sub(one, re.sub(r"\b([a-z]{2,})[ -](?=([a-z]{2,})\b)", joined, text, flags=re.I))


def _without_titles(text: str, question: str) -> str:
    """The "Never" of a title that the question names denies nothing."""
    cues = (lexicon.NEGATORS | lexicon.POSSIBLE) & set(_WORD.findall(question.lower()))
    titled = "|".join(cue.title() for cue in cues)
    return re.sub(rf"(?<=\w) (?:{titled})\b", "", text) if cues else text


def _variant(word: str, known: dict[str, str]) -> str:
    low = word.lower()
    if len(low) < 3 or low.isdecimal() or low in lexicon.FUNCTION_WORDS:
        return word
    if stem(low) in map(stem, known):
        return word
    fitting = [own for key, own in known.items() if _is_alike(word, key)]
    if len(fitting) == 1:
        return fitting[0]
    # Copying from a page can join a word to its neighbour, or to a footnote's number.
    for key, own in known.items():
        if key in low and len(key) > 2:
            start = low.index(key)
            before, after = word[:start], word[start + len(key) :]
            opens = not before or word[start].isupper() or word[start].isdecimal()
            opens |= len(key) > 5 and before.lower() in lexicon.FUNCTION_WORDS - {"in", "a"}
            closes = not after or (after.isdecimal() and not key.isdecimal())
            closes |= len(key) > 4 and after.rstrip("0123456789") in _JOINED_AFTER
            if opens and closes and not (key.isdecimal() and before[-1:].isdecimal()):
                return f"{before} {own} {after}".strip()
    return word


def _is_alike(word: str, key: str) -> bool:
    low = word.lower()
    if key.removesuffix("s") in lexicon.WEEKDAYS:
        return word[0].isupper() and key.startswith(low.removesuffix("s") if low[3:] else low)
    if _american(low) == _american(key):
        return True
    # Forms that the stemmer keeps apart: "mitochondria" and "mitochondrion".
    shared = max(7, len(low) - 3, len(key) - 3)
    return key.isalpha() and len(key) >= shared and low[:shared] == key[:shared]


def _american(word: str) -> str:
    return re.sub(r"tre(?=s?$)", "ter", re.sub(r"(?<=\w{3})our", "or", word)).replace("iz", "is")
