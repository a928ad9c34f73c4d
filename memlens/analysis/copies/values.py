"""The value that a correction changes, and where a text holds it in any spelling."""

import unicodedata
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

import regex

from memlens.language.change import Change
from memlens.language.dates import DATE
from memlens.language.lexicon import PERSONAL_VERBS
from memlens.language.secrets import MASK
from memlens.language.spellings import CLOCK, NUMBER, spellings
from memlens.language.statement import People
from memlens.language.unspaced import SCRIPTS
from memlens.language.words import keywords, normalise, stem

_LETTER = rf"[[\p{{L}}\p{{M}}]--[{SCRIPTS}]]"
_UNIT = regex.compile(
    rf"(?V1i){MASK.pattern}|https?://\S*[\w/]|[\w.+-]{{1,64}}@[\w.-]*\w|\b{DATE}|{CLOCK}|{NUMBER}"
    rf"|v(?=\d)|[{SCRIPTS}]|{_LETTER}[{_LETTER}\d]*(?:'{_LETTER}+)?|[^\w\s]"
)
_UNSPACED = regex.compile(f"[{SCRIPTS}]+")
_GROUPED = regex.compile(r"\d{2,4}(?:[ -]\d{3,4}){1,3}\b")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "ø": "o"})
_PHONE_DIGITS = 7
_ARTICLE = regex.compile(r"^(?:an?|the) ", regex.IGNORECASE)
# A number or a date that is shorter than this is shared by chance.
_TELLING_DIGITS = 4
_MOST_WORDS = 2


class Swap(NamedTuple):
    old: str
    new: str


class OldValue:
    """The value that a correction replaces, in all its spellings.

    A text with a telling spelling is always put to the person. One with a faint spelling, such as a
    small number, is if that is rare or stands beside another word of the claim.
    """

    def __init__(self, change: Change, claim: str, correction: str, people: People) -> None:
        claim, correction = normalise(claim), normalise(correction)
        differences = _differences(claim, correction)
        self.swap = (
            differences[0] if len(differences) == 1 and _is_one_value(differences[0]) else None
        )
        self.is_long_number = bool(self.swap and is_long_number(self.swap.old))
        self.terms = _terms(
            change, claim, differences if correction else [], bool(self.swap), people
        )
        self.other_words = keywords(claim) - keywords(" ".join(self.terms)) - people.person

    @cached_property
    def patterns(self) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
        """One pattern for the telling spellings, and one for the faint."""
        forms = {form for term in self.terms for form in spellings(term).values()}
        faint = {form for form in forms if _is_faint(form, form in self.terms)}
        return _pattern(forms - faint), _pattern(faint)

    def is_in(self, text: str) -> bool:
        return any(pattern.search(text) for pattern in self.patterns)

    def places(self, text: str) -> list[regex.Match[str]]:
        """Where a text has the value that is swapped."""
        return list(self._swapped.finditer(text))

    def respelled(self, text: str) -> str:
        """The text, with the old date, time or number written as the claim writes it."""
        if not self.swap or len(spellings(old := self.swap.old)) == 1:
            return text
        return self._swapped.sub(lambda _: old, text)

    def new_for(self, spelling: str) -> str | None:
        """The new value, written as this spelling of the old one is."""
        if not self.swap:
            return None
        old, new = spellings(self.swap.old), spellings(self.swap.new)
        forms = [name for name, text in old.items() if _squeezed(text) == _squeezed(spelling)]
        written = next((new[name] for name in forms if name in new), None)
        if written and written.islower() and spelling[:1].isupper() and self.swap.old.islower():
            return written.capitalize()
        return written

    def has_new(self, text: str) -> bool:
        return bool(self._new.search(text))

    @cached_property
    def _swapped(self) -> regex.Pattern[str]:
        return _pattern(set(spellings(self.swap.old).values()) if self.swap else set())

    @cached_property
    def _new(self) -> regex.Pattern[str]:
        if not self.swap:
            return _pattern(set())
        forms = spellings(self.swap.new).values()
        return _pattern({self.swap.new, *(form for form in forms if not _is_faint(form, False))})


def units(text: str) -> list[str]:
    """Splits a text into words, marks, and whole dates, times and numbers."""
    return [match[0] for match in _UNIT.finditer(text)]


def is_distinctive(value: str) -> bool:
    """Whether a value is a date, a version or a long number, which two things seldom share."""
    return bool(regex.fullmatch(DATE, value, regex.IGNORECASE)) or is_long_number(value)


def is_long_number(value: str) -> bool:
    return bool(regex.fullmatch(NUMBER, value)) and len(value) >= _TELLING_DIGITS


def _differences(claim: str, correction: str) -> list[Swap]:
    claim, correction = claim.rstrip(".!。！"), correction.rstrip(".!。！")
    ours, theirs = (list(_UNIT.finditer(text)) for text in (claim, correction))
    old, new = ([unit[0].casefold() for unit in side] for side in (ours, theirs))
    swaps = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if kind == "equal":
            continue
        # One character of Chinese is seldom a whole word, so it takes its neighbour along.
        if end - start == 1 and _UNSPACED.fullmatch(ours[start][0]):
            after = end < len(ours) and new_end < len(theirs)
            before = not after and start > 0 and new_start > 0
            start, new_start = start - before, new_start - before
            end, new_end = end + after, new_end + after
        swaps.append(Swap(_text(ours[start:end]), _text(theirs[new_start:new_end])))
    return swaps


def _text(run: list[regex.Match[str]]) -> str:
    return run[0].string[run[0].start() : run[-1].end()] if run else ""


def _is_one_value(swap: Swap) -> bool:
    """Whether each side is one word, number or date, or one name."""

    def is_value(text: str) -> bool:
        text = _ARTICLE.sub("", text)
        is_name = all(word[0].isupper() for word in text.split()) and len(text.split()) <= 4
        is_word = len(units(text)) == 1 or (" " not in text and len(text) <= 40)
        return bool(regex.search(r"[\w•]", text)) and (is_name or is_word)

    return all(map(is_value, swap))


def _terms(
    change: Change, claim: str, differences: list[Swap], is_swap: bool, people: People
) -> list[str]:
    """The names and values that a correction removes, or else the words, or else the claim's."""

    def content(text: str) -> list[str]:
        runs = _UNSPACED.findall(text)
        own = (unit.removesuffix("'s") for unit in units(_UNSPACED.sub(" ", text)))
        words = [word for word in own if word.lower() not in PERSONAL_VERBS]
        return [*runs, *(word for word in words if keywords(word) - people.person)]

    def marked(words: list[str]) -> list[str]:
        return [w for w in words if not w.islower() and not (w.isalpha() and claim.startswith(w))]

    gone = [word for swap in differences for word in content(swap.old)]
    said = content(claim)
    telling = [
        word
        for stems in dict.fromkeys(map(frozenset, change.telling_words))
        if len(stems) <= _MOST_WORDS
        for word in dict.fromkeys(said)
        if not stems.isdisjoint(keywords(word)) and not _UNSPACED.match(word)
    ]
    terms = [*(gone if len(gone) <= _MOST_WORDS else marked(gone)), *telling]
    # Unless one value is swapped, the correction may name the very thing that it withdraws.
    terms = [*terms, *([] if is_swap else marked(said))] or said[-1:]
    # A whole sentence of Chinese is no value, but it often ends on one.
    terms = [t[-2:] if _UNSPACED.fullmatch(t) and t not in gone else t for t in terms]
    # Of "Tool Cedar", only the part that carries the change.
    terms = [
        t
        for t in terms
        if not any(
            f"{t} {name}" in claim for name in marked(telling) if t not in telling and t.istitle()
        )
    ]
    grouped = (run for run in _GROUPED.findall(claim) if any(term in run for term in terms))
    terms += [regex.sub(r"\D", "", run) for run in grouped]
    # Accents are often dropped, or written as German does without them.
    for term in (term for term in terms[:] if not (term.isascii() or _UNSPACED.match(term))):
        plain = (unicodedata.normalize("NFD", form) for form in (term, term.translate(_UMLAUTS)))
        terms += [regex.sub(r"\p{Mn}", "", form) for form in plain if not MASK.search(term)]
    return list(dict.fromkeys(terms))


def _is_faint(form: str, is_as_given: bool) -> bool:
    if not regex.search(r"\d", form):
        return not is_as_given or len(spellings(form)) > 1 or len(form) == 1
    is_bare = not regex.search(r"[\p{L}:]", form)
    return is_bare and len(regex.findall(r"\d", form)) < _TELLING_DIGITS + (not is_as_given)


def _pattern(forms: set[str]) -> regex.Pattern[str]:
    longest_first = sorted(forms, key=lambda form: (-len(form), form))
    return regex.compile("(?V1i)" + ("|".join(map(_bounded, longest_first)) or "(?!)"))


def _bounded(form: str) -> str:
    """A pattern for one spelling. It finds 13 in `pg13` and Oslo in `db_oslo`, not 13 in 130."""
    ending = ""
    if regex.fullmatch(f"(?V1){_LETTER}+", form) and len(spellings(form)) == 1:
        root = stem(form.lower())
        root = root if form.lower().startswith(root) else root[:-1]
        form, ending = (
            (root, f"{_LETTER}{{0,5}}")
            if len(root) > 4 and form.lower().startswith(root)
            else (form, "s?")
        )
    body = r"[\s_-]?".join(map(regex.escape, regex.split(r"\s+", form)))
    if form.isdecimal() and len(form) >= _PHONE_DIGITS:
        body = "[ .()-]{0,2}".join(form)
    is_letter = regex.compile(f"(?V1){_LETTER}").match
    opens = r"(?<!\d[.,:]?)0?" if form[0].isdecimal() else ""
    closes = r"(?!\d)" if form[-1].isdecimal() else ""
    opens = f"(?<!{_LETTER})" if is_letter(form[0]) else opens
    closes = f"(?!{_LETTER})" if is_letter(form[-1]) else closes
    return f"{opens}{body}{ending}{closes}"


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())
