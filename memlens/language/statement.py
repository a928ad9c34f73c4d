"""A text reduced to what it asserts, ready to be compared."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, takewhile

from memlens.language import lexicon, tongues
from memlens.language.markers import Markers, markers
from memlens.language.sentences import sentences
from memlens.language.stance import Mode, Term, terms, terms_of
from memlens.language.words import Token, keywords, normalise, stem, tokens

_OTHER_PEOPLE = {"children"} | {one + end for one in lexicon.OTHER_PEOPLE for end in ("", "s")}
_A_TOOL = re.compile(r"(?:package|password|window|version|task|file|secrets?) manager", re.I)
_ATTITUDES = lexicon.ATTITUDES | lexicon.REJECTIONS
_GENERAL = lexicon.HABITUAL | lexicon.UNIVERSALS
_KEY_WORD = re.compile(r"\w[\w+#]*|\?")
_CLAUSE = re.compile(r"[^，；（）]+")
_NOTHING: frozenset[str] = frozenset()
_OWN_NAME = re.compile(
    r"^(?:(?:the )?(?:user|person)(?:'s)? |my |their |his |her )?(?:full |first |preferred )?"
    r"(?:name(?: is|:)|is (?:called|named)|goes by|what to call (?:them|you|me):)\s+"
    r"(?-i:([^\W\da-z_][\w'-]*(?: [^\W\da-z_][\w'-]*)?))",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Cast:
    """Who an export talks about: the person's own names, and every other name in it."""

    person: frozenset[str] = frozenset()
    others: frozenset[str] = frozenset()


NOBODY = Cast()


@dataclass(eq=False)
class Part:
    """A sentence, or a side of a semicolon."""

    text: str
    terms: tuple[Term, ...]
    # What it is about, in order. Attitudes and whatever is marked as former are left out.
    topic: dict[str, Mode]
    stems: frozenset[str]
    values: frozenset[str]
    names: frozenset[str]
    subject: frozenset[str]
    words: frozenset[str]
    markers: Markers

    @property
    def has_attitude(self) -> bool:
        return not self.words.isdisjoint(_ATTITUDES)

    @cached_property
    def is_event(self) -> bool:
        """It tells of something that happened, and so stays true whatever happens next."""
        opening = (token.lower for token in tokens(self.text[:400]) if token.kind != "value")
        for word in islice(opening, 5):
            if word in ("is", "are", "am", "m", "has", "have", "will", "based", "preferred", ":"):
                return False
            if word in lexicon.PERSONAL_VERBS and word.endswith("s") and word != "was":
                return False
            is_past = word.endswith("ed") and not word.endswith("eed") and len(word) > 3
            if (is_past and f"-{word}" not in self.text) or word in lexicon.IRREGULAR_PAST:
                return True
        return False

    @cached_property
    def former(self) -> set[str]:
        """The words that it marks as no longer true, and does not also assert."""
        return {term.stem for term in self.terms if term.mode == "former"}.difference(self.topic)

    @cached_property
    def aimed_at(self) -> list[str]:
        """The words at which its denials are aimed."""
        return [term.stem for term in self.terms if term.focus]

    @cached_property
    def takes_one_value(self) -> bool:
        """In another language, it gives a home, a name or the like."""
        return tongues.takes_one_value(self.text)

    @property
    def is_general(self) -> bool:
        return not self.words.isdisjoint(_GENERAL)


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    # Equal for texts that differ only in case, spacing and punctuation.
    key: str
    whole: Part
    parts: tuple[Part, ...]


@lru_cache(maxsize=20_000)
def read(text: str, cast: Cast = NOBODY, about: str | None = None) -> Statement:
    """Read a text. `about` names whom it describes when it does not say so itself."""
    subject = frozenset(keywords(about)) if about else _NOTHING
    parts = tuple([_part(side, cast, subject) for line in sentences(text) for side in _sides(line)])
    key = " ".join(_KEY_WORD.findall(normalise(text).casefold())) or text
    whole = parts[0] if len(parts) == 1 else _join(text, parts)
    if whole.markers:
        key += "".join(f" {value}" for _, value in sorted(whole.markers) if not value.isalpha())
    return Statement(f"{about}: {key}" if about else key, whole, parts)


def alone(part: Part) -> Statement:
    return Statement(part.text, part, (part,))


def gives_own_name(text: str) -> bool:
    return bool(_OWN_NAME.match(normalise(text)))


def find_cast(about_person: Iterable[str], everything: Iterable[str], known: Iterable[str]) -> Cast:
    """`known` holds the vendor's own names for the person, which may be ids such as "default"."""
    person: set[str] = set()
    for text in about_person:
        if named := _OWN_NAME.match(normalise(text)):
            person |= keywords(named[1])
    casing: set[Token] = set()
    for text in everything:
        for sentence in sentences(text):
            casing.update(tokens(sentence)[1:])
    common = {token.stem for token in casing if token.kind == "word"}
    names = {token.stem for token in casing if token.kind == "name"} - common
    # An id counts as the person's name only if the export never uses it as an ordinary word.
    person |= {
        word for name in known for word in keywords(name) if word.isalpha() and word not in common
    }
    return Cast(frozenset(person), frozenset(names - person))


def _sides(sentence: str) -> list[str]:
    """Split at semicolons, unless they only separate a list: "Dislikes tea; coffee; cola"."""
    clauses = [] if sentence.isascii() else _CLAUSE.findall(sentence)
    if len(clauses) > 1 and tongues.has_negation(sentence):
        # A negation covers its own clause only.
        return [clause for clause in clauses if clause.strip(" 。")] or [sentence]
    if "; " not in sentence:
        return [sentence]
    first, *rest = [side.strip() for side in sentence.split("; ") if side.strip()] or [sentence]
    is_list = rest and all(len(side.split()) <= 3 for side in rest)
    if is_list and [term.mode for term in terms(first)[-1:]] == ["denied"]:
        return [f"{', '.join([first, *rest[:-1]])} or {rest[-1]}"]
    return [first, *rest]


def _part(text: str, cast: Cast, about: frozenset[str]) -> Part:
    sentence, marks = tokens(text), markers(normalise(text))
    words = frozenset([token.lower for token in sentence])
    subject = about or _subject(text, sentence, words, cast)
    if tongues.may_be_marked(text):
        found = terms(tongues.plain(text))
        subject = about or subject.union(tongues.relatives(text))
        marks |= {tongues.NEGATED} if tongues.is_negated(text) else set()
    else:
        found = terms_of(sentence, text.rstrip().endswith("?"))
    if cast.person and not gives_own_name(text):
        found = [term for term in found if term.stem not in cast.person]
    topic: dict[str, Mode] = {}
    values, names = [], []
    for _, word, kind, mode, _ in found:
        if kind != "attitude" and mode != "former" and word not in topic:
            topic[word] = mode
        if kind == "value":
            values.append(word)
        if kind == "name" or word in cast.others:
            names.append(word)
    stems = frozenset(topic)
    own_values = stems.intersection(values) if values else _NOTHING
    own_names = frozenset(names) if names else _NOTHING
    return Part(text, tuple(found), topic, stems, own_values, own_names, subject, words, marks)


def _subject(text: str, sentence: list[Token], words: frozenset[str], cast: Cast) -> frozenset[str]:
    if words.isdisjoint(_OTHER_PEOPLE) and not (sentence and sentence[0].stem in cast.others):
        return _NOTHING
    # In "Lives with her partner", the partner is company and not the subject.
    opening = list(takewhile(lambda word: word != "with", (token.stem for token in sentence[:4])))
    # "Has two sons" is about the person; "Has a son who swims" is about the son.
    if words.isdisjoint(("who", "whose", "named", "called")):
        opening = list(takewhile(lambda word: word not in ("have", "has"), opening))
    # By spelling, since "manages" has the stem of "manager".
    people = {token.stem for token in sentence[:4] if token.lower in _OTHER_PEOPLE}
    subject = people.intersection(opening)
    if subject and _A_TOOL.search(text):
        subject.discard(stem("manager"))
    return cast.others.intersection(opening[:1]) | subject


def _join(text: str, parts: tuple[Part, ...]) -> Part:
    topic: dict[str, Mode] = {}
    for part in parts:
        for word, mode in part.topic.items():
            topic.setdefault(word, mode)
    return Part(
        text=text,
        terms=tuple([term for part in parts for term in part.terms]),
        topic=topic,
        stems=frozenset(topic),
        values=_NOTHING.union(*[part.values for part in parts]),
        names=_NOTHING.union(*[part.names for part in parts]),
        subject=parts[0].subject if parts else _NOTHING,
        words=_NOTHING.union(*[part.words for part in parts]),
        markers=frozenset([marker for part in parts for marker in part.markers]),
    )
