"""A text reduced to its words, names and values. What it means is for the reader to say."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, takewhile

from memlens.language import lexicon
from memlens.language.markers import Markers, markers
from memlens.language.sentences import sentences
from memlens.language.words import KEYWORD_KINDS, Token, keywords, normalise, stem, tokens

DENIALS = lexicon.NEGATORS | lexicon.REJECTIONS
# One copy of a statement has these, and the next leaves them out.
_OPTIONAL = frozenset(
    {"a", "an", "the", "user", "i", "my", "their", "am", "is", "are", "do", "does", "now"}
)
_OTHER_PEOPLE = {"children"} | {role + end for role in lexicon.OTHER_PEOPLE for end in ("", "s")}
_A_TOOL = re.compile(r"(?:package|password|window|version|task|file|secrets?) manager", re.I)
_KEY_WORD = re.compile(r"\w[\w+#]*|\?")
_NOTHING: frozenset[str] = frozenset()
_OWN_NAME = re.compile(
    r"^(?:(?:the )?(?:user|person)(?:'s)? |my |their |his |her )?(?:full |first |preferred )?"
    r"(?:name(?: is|:)|is (?:called|named)|goes by|what to call (?:them|you|me):)\s+"
    r"(?-i:([^\W\da-z_][\w'-]*(?: [^\W\da-z_][\w'-]*)?))",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class People:
    """Who an export talks about: the person's own names, and every other name in it."""

    person: frozenset[str] = frozenset()
    others: frozenset[str] = frozenset()


NOBODY = People()


@dataclass(eq=False)
class Part:
    """A sentence, or a side of a semicolon."""

    text: str
    # Without the person's own name.
    tokens: tuple[Token, ...]
    # The stems that say what it is about, in order.
    topic: tuple[str, ...]
    stems: frozenset[str]
    values: frozenset[str]
    names: frozenset[str]
    # The stems that follow a denial in their clause: "npm" in "Use pnpm, not npm".
    denied: frozenset[str]
    # Whom it opens with, if that is not the person.
    subject: frozenset[str]
    markers: Markers

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset([token.lower for token in self.tokens])

    @cached_property
    def said(self) -> tuple[Token, ...]:
        return tuple([t for t in self.tokens if t.kind != "mark" and t.lower not in _OPTIONAL])

    @cached_property
    def gist(self) -> tuple[str, ...]:
        """The words that matter, equal for "Has 2 cats" and "The user has two cats"."""
        spelled = [_spelling(token) for token in self.said]
        return tuple([*spelled, "?"] if self.text.rstrip().endswith(("?", "？")) else spelled)

    @cached_property
    def is_event(self) -> bool:
        """Whether it tells of something that happened, and so stays true whatever follows."""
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


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    # Equal for texts that differ only in case, spacing and punctuation.
    key: str
    whole: Part
    parts: tuple[Part, ...]


@lru_cache(maxsize=20_000)
def read(text: str, people: People = NOBODY, about: str | None = None) -> Statement:
    """Read a text. `about` names whom it describes when it does not say so itself."""
    subject = frozenset(keywords(about)) if about else _NOTHING
    sides = (side.strip() for sentence in sentences(text) for side in sentence.split("; "))
    parts = tuple([_part(side, people, subject) for side in sides if side])
    key = " ".join(_KEY_WORD.findall(normalise(text).casefold())) or text
    whole = parts[0] if len(parts) == 1 else _join(text, parts)
    if whole.markers:
        key += "".join(f" {value}" for _, value in sorted(whole.markers) if not value.isalpha())
    return Statement(f"{about}: {key}" if about else key, whole, parts)


def gives_own_name(text: str) -> bool:
    return bool(_OWN_NAME.match(normalise(text).replace("**", "")))


def find_people(
    about_person: Iterable[str], everything: Iterable[str], known: Iterable[str]
) -> People:
    """The names in an export. `known` are the vendor's for the person, which may be mere ids."""
    person: set[str] = set()
    for text in about_person:
        if named := _OWN_NAME.match(normalise(text).replace("**", "")):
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
    return People(frozenset(person), frozenset(names - person))


def _part(text: str, people: People, about: frozenset[str]) -> Part:
    sentence = tokens(text)
    subject = about or _subject(text, sentence, people)
    if people.person and not gives_own_name(text):
        sentence = [token for token in sentence if token.stem not in people.person]
    content = [t for t in sentence if t.kind in KEYWORD_KINDS and t.lower not in DENIALS]
    topic = tuple(dict.fromkeys([token.stem for token in content]))
    return Part(
        text=text,
        tokens=tuple(sentence),
        topic=topic,
        stems=frozenset(topic),
        values=frozenset([t.stem for t in content if t.kind == "value"]) or _NOTHING,
        names=frozenset([t.stem for t in content if t.kind == "name" or t.stem in people.others])
        or _NOTHING,
        denied=frozenset(_denied(sentence)) or _NOTHING,
        subject=subject,
        markers=markers(normalise(text)),
    )


def _denied(sentence: list[Token]) -> Iterator[str]:
    is_denied = False
    for token in sentence:
        if token.lower in DENIALS or token.lower == "instead":
            is_denied = True
        elif token.kind == "mark" or token.lower == "but":
            is_denied = False
        elif is_denied and token.kind in KEYWORD_KINDS:
            yield token.stem


def _spelling(token: Token) -> str:
    if token.kind == "value":
        return token.stem
    if token.text.endswith("'s"):
        return f"{token.lower}'s"
    return "have" if token.lower == "has" else token.lower.removesuffix("s")


def _subject(text: str, sentence: list[Token], people: People) -> frozenset[str]:
    words = {token.lower for token in sentence}
    if words.isdisjoint(_OTHER_PEOPLE) and not (sentence and sentence[0].stem in people.others):
        return _NOTHING
    # In "Lives with her partner", the partner is company and not the subject.
    opening = list(takewhile(lambda word: word != "with", (token.stem for token in sentence[:4])))
    # "Has two sons" is about the person; "Has a son who swims" is about the son.
    if words.isdisjoint(("who", "whose", "named", "called")):
        opening = list(takewhile(lambda word: word not in ("have", "has"), opening))
    # By spelling, since "manages" has the stem of "manager".
    roles = {token.stem for token in sentence[:4] if token.lower in _OTHER_PEOPLE}
    subject = roles.intersection(opening)
    if subject and _A_TOOL.search(text):
        subject.discard(stem("manager"))
    return people.others.intersection(opening[:1]) | subject


def _join(text: str, parts: tuple[Part, ...]) -> Part:
    topic = tuple(dict.fromkeys([word for part in parts for word in part.topic]))
    return Part(
        text=text,
        tokens=tuple([token for part in parts for token in part.tokens]),
        topic=topic,
        stems=frozenset(topic),
        values=_NOTHING.union(*[part.values for part in parts]),
        names=_NOTHING.union(*[part.names for part in parts]),
        denied=_NOTHING.union(*[part.denied for part in parts]),
        subject=parts[0].subject if parts else _NOTHING,
        markers=frozenset([marker for part in parts for marker in part.markers]),
    )
