"""A text reduced to what it asserts, ready to be compared."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from memlens.language import lexicon, tongues
from memlens.language.markers import Markers, markers
from memlens.language.sentences import sentences
from memlens.language.stance import Mode, Term, terms
from memlens.language.words import keywords, normalise, stem, tokens

_OTHER_PEOPLE = {"children"} | {one + end for one in lexicon.OTHER_PEOPLE for end in ("", "s")}
_A_TOOL = re.compile(r"(?:package|password|window|version|task|file|secrets?) manager", re.I)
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


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    """A sentence, or a side of a semicolon."""

    text: str
    terms: tuple[Term, ...]
    # What it is about, in order. Attitudes and whatever is marked as former are left out.
    topic: dict[str, Mode]
    values: frozenset[str]
    names: frozenset[str]
    subject: frozenset[str]
    words: frozenset[str]
    markers: Markers

    @property
    def has_attitude(self) -> bool:
        return not self.words.isdisjoint(lexicon.ATTITUDES | lexicon.REJECTIONS)

    @property
    def is_event(self) -> bool:
        """It tells of something that happened, and so stays true whatever happens next."""
        opening = [token.lower for token in tokens(self.text) if token.kind != "value"][:5]
        for word in opening:
            if word in ("is", "are", "am", "m", "has", "have", "will", "based", "preferred", ":"):
                return False
            if word in lexicon.PERSONAL_VERBS and word.endswith("s") and word != "was":
                return False
            is_past = word.endswith("ed") and not word.endswith("eed") and len(word) > 3
            if (is_past and f"-{word}" not in self.text) or word in lexicon.IRREGULAR_PAST:
                return True
        return False

    @property
    def is_general(self) -> bool:
        return not self.words.isdisjoint(lexicon.HABITUAL | lexicon.UNIVERSALS)


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    # Equal for texts that differ only in case, spacing and punctuation.
    key: str
    whole: Part
    parts: tuple[Part, ...]


@lru_cache(maxsize=20_000)
def read(text: str, cast: Cast = NOBODY, about: str | None = None) -> Statement:
    """Read a text. `about` names whom it describes when it does not say so itself."""
    subject = frozenset(keywords(about)) if about else frozenset()
    parts = tuple(_part(piece, cast, subject) for line in sentences(text) for piece in _sides(line))
    key = " ".join(re.findall(r"\w[\w+#]*|\?", normalise(text).casefold())) or text
    whole = parts[0] if len(parts) == 1 else _join(text, parts)
    key += "".join(f" {value}" for _, value in sorted(whole.markers) if not value.isalpha())
    return Statement(f"{about}: {key}" if about else key, whole, parts)


def alone(part: Part) -> Statement:
    return Statement(part.text, part, (part,))


def find_cast(about_person: Iterable[str], everything: Iterable[str], known: Iterable[str]) -> Cast:
    """`known` holds the vendor's own names for the person, which may be ids such as "default"."""
    person: set[str] = set()
    for text in about_person:
        if named := _OWN_NAME.match(normalise(text)):
            person |= keywords(named[1])
    casing = {
        (token.stem, token.kind)
        for text in everything
        for sentence in sentences(text)
        for token in tokens(sentence)[1:]
    }
    common = {word for word, kind in casing if kind == "word"}
    names = {word for word, kind in casing if kind == "name"} - common
    # An id counts as the person's name only if the export never uses it as an ordinary word.
    person |= {
        word for name in known for word in keywords(name) if word.isalpha() and word not in common
    }
    return Cast(frozenset(person), frozenset(names - person))


def _sides(sentence: str) -> list[str]:
    """Split at semicolons, unless they only separate a list: "Dislikes tea; coffee; cola"."""
    if len(clauses := re.findall(r"[^，；（）]+", sentence)) > 1 and tongues.has_negation(sentence):
        # A negation covers its own clause only.
        return [clause for clause in clauses if clause.strip(" 。")] or [sentence]
    first, *rest = [side.strip() for side in sentence.split("; ") if side.strip()] or [sentence]
    is_list = rest and all(len(side.split()) <= 3 for side in rest)
    if is_list and [term.mode for term in terms(first)[-1:]] == ["denied"]:
        return [f"{', '.join([first, *rest[:-1]])} or {rest[-1]}"]
    return [first, *rest]


def _part(text: str, cast: Cast, about: frozenset[str]) -> Part:
    found = terms(tongues.plain(text))
    if not _OWN_NAME.match(normalise(text)):
        found = [term for term in found if term.stem not in cast.person]
    topic: dict[str, Mode] = {}
    for term in found:
        if term.kind != "attitude" and term.mode != "former":
            topic.setdefault(term.stem, term.mode)
    sentence = tokens(text)
    # In "Lives with her partner", the partner is company and not the subject.
    opening = list(takewhile(lambda word: word != "with", (token.stem for token in sentence[:4])))
    # "Has two sons" is about the person; "Has a son who swims" is about the son.
    counts_them = "have" in opening or "has" in opening
    counts_them &= {"who", "whose", "named", "called"}.isdisjoint(t.lower for t in sentence)
    if counts_them:
        opening = list(takewhile(lambda word: word not in ("have", "has"), opening))
    # By spelling, since "manages" has the stem of "manager".
    people = {token.stem for token in sentence[:4] if token.lower in _OTHER_PEOPLE}
    subject = people.intersection(opening)
    if _A_TOOL.search(text):
        subject.discard(stem("manager"))
    subject |= cast.others.intersection(opening[:1]) | set(tongues.relatives(text))
    return Part(
        text=text,
        terms=tuple(found),
        topic=topic,
        values=frozenset(term.stem for term in found if term.kind == "value") & frozenset(topic),
        names=frozenset(
            term.stem for term in found if term.kind == "name" or term.stem in cast.others
        ),
        subject=about or frozenset(subject),
        words=frozenset(token.lower for token in sentence),
        markers=markers(normalise(text))
        | ({tongues.NEGATED} if tongues.is_negated(text) else set()),
    )


def _join(text: str, parts: tuple[Part, ...]) -> Part:
    topic: dict[str, Mode] = {}
    for part in parts:
        for word, mode in part.topic.items():
            topic.setdefault(word, mode)
    empty: frozenset[str] = frozenset()
    return Part(
        text=text,
        terms=tuple(term for part in parts for term in part.terms),
        topic=topic,
        values=empty.union(*(part.values for part in parts)),
        names=empty.union(*(part.names for part in parts)),
        subject=parts[0].subject if parts else empty,
        words=empty.union(*(part.words for part in parts)),
        markers=frozenset(marker for part in parts for marker in part.markers),
    )
