"""Turns a plain English statement into the question that one of its values answers."""

import re
from itertools import groupby, takewhile
from typing import NamedTuple

from memlens.language import lexicon
from memlens.language.words import tokens

_COPULAS = ("is", "are", "am", "was", "were", "will", "must", "should")
_ADVERBS = ("now", "always", "usually", "currently", "still", "also", "only")
_COMMANDS = frozenset(
    {"use", "keep", "send", "write", "run", "call", "reply", "answer", "indent", "format", "put"}
    | {"deploy", "save", "store", "book", "order", "address", "install", "give", "limit", "prefer"}
)
_OWN_VERBS = lexicon.ATTITUDES | {"has", "is", "speaks", "drives", "takes", "plays", "drinks"}
_THE_USER = re.compile(r"\b(?:the )?user\b", re.IGNORECASE)


class _Clause(NamedTuple):
    # In the order of a question: "do", "I", "live".
    auxiliary: str
    subject: str
    verb: list[str]
    rest: list[str]


def first_person(statement: str) -> str:
    """ "The user lives in Oslo." becomes "I live in Oslo"."""
    text = re.sub(rf"{_THE_USER.pattern}['’]s", "my", statement.rstrip(" .!"), flags=re.IGNORECASE)
    words = text.split()
    if (named := _THE_USER.match(text)) and _is_verb(text[named.end() :].split()):
        words = text[named.end() :].split()
    elif not _is_verb(words) or (words[0] != "Is" and not set(_COPULAS).isdisjoint(words[1:4])):
        return _mid_sentence(text)
    words[0] = words[0].lower()
    at = 1 if words[0] in _ADVERBS else 0
    words[at] = "am" if words[at] == "is" else _base(words[at])
    return " ".join(["I", *words])


def ask_for(statement: str, value: str) -> str | None:
    """ "Where do I live?" for "Lives in Oslo" and "Oslo". None if its grammar is not plain."""
    lead, found, tail = _partition(first_person(statement), value)
    if not found or re.search("[;,(]", lead):
        return None
    if label := re.fullmatch(r"((?:[\w'’-]+ ){0,2}[\w-]+): \S*", lead):
        return f"What is my {label[1].lower().removeprefix('my ')}?"
    if owned := re.fullmatch(r"I (?:have|own) an? ([\w -]+?) (?:named|called) ", lead):
        return f"What is my {owned[1]} called?"
    if ": " in lead or not (clause := _clause(lead.split())):
        return None
    after = re.split(r"[;,(]| (?:and|but|so|because) ", tail)[0].split()
    asked, before, after = _question_word(value, clause, after)
    if clause.auxiliary == "am" and not (before or after or asked != "What"):
        return None
    return " ".join([asked, clause.auxiliary, clause.subject, *clause.verb, *before, *after]) + "?"


def blanked(statement: str, value: str) -> str:
    lead, _, tail = _partition(first_person(statement), value)
    return f"{lead[:1].upper()}{lead[1:]}___{tail}."


def subject_of(statement: str, value: str) -> str | None:
    """ "the lesson" for "The lesson is at 9:30". None if it is the person or the assistant."""
    clause = _clause(_partition(first_person(statement), value)[0].split())
    is_a_thing = clause and clause.subject not in ("I", "you") and clause.subject.count(" ") < 5
    return clause.subject if clause and is_a_thing else None


def topic_of(statement: str, value: str = "") -> str:
    """What a statement is about, in words that do not give its value away. It may be empty."""
    if subject := subject_of(statement, value):
        return subject
    lead, _, tail = _partition(first_person(statement), value)
    clause = _clause(lead.split())
    found = tokens(f"a {' '.join(clause.rest) if clause else lead}, {tail}")
    runs = [
        [token.text for token in run]
        for on_topic, run in groupby(found, lambda token: token.kind in ("word", "name"))
        if on_topic
    ]
    words = max(runs, key=len, default=[""])[:4]
    if lead.startswith("I have ") and words[-1]:
        return f"my {words[-1]}"
    # Scripts without spaces are read in overlapping pairs, which cannot be joined again.
    return " ".join(words) if " ".join(words) in statement else words[0]


def _partition(text: str, value: str) -> tuple[str, str, str]:
    found = value and re.search(rf"(?<!\w){re.escape(value)}(?![^\W_]|[:.]\d)", text)
    return (text[: found.start()], value, text[found.end() :]) if found else (text, "", "")


def _is_verb(words: list[str]) -> bool:
    """True if these words open with a verb whose subject is left out, as memories often do."""
    words = words[1:] if words and words[0].lower() in _ADVERBS else words
    if len(words) < 2 or not re.fullmatch(r"[A-Za-z][a-z]*s", words[0]):
        return False
    verb, following = words[0].lower(), words[1].lower()
    introduces = following in lexicon.FUNCTION_WORDS - lexicon.AUXILIARIES - {"and", "of"}
    introduces |= following[0].isdecimal() or following in lexicon.NUMBER_WORDS
    return verb in _OWN_VERBS or (introduces and verb not in lexicon.FUNCTION_WORDS)


def _base(verb: str) -> str:
    if verb == "has":
        return "have"
    if len(verb) > 4 and verb.endswith("ies"):
        return f"{verb[:-3]}y"
    return re.sub(r"(?<=ss|sh|ch|go|do|.x)es$|s$", "", verb, count=1)


def _mid_sentence(text: str) -> str:
    """Only a function word surely owes its capital to its place; any other may be a name."""
    first = text.partition(" ")[0]
    is_common = first != "I" and first.lower() in lexicon.FUNCTION_WORDS | _COMMANDS
    return text[0].lower() + text[1:] if is_common else text


def _clause(words: list[str]) -> _Clause | None:
    """The words before a value, as a subject, its verb and the rest."""
    words = [word for word in words if word not in _ADVERBS]
    for place, word in enumerate(words):
        subject, rest = " ".join(words[:place]), words[place + 1 :]
        if place == 0:
            if word in _COMMANDS and set(_COPULAS).isdisjoint(rest):
                return _Clause("should", "you", [word], rest)
        elif word in _COPULAS:
            return _Clause(word, subject, [], rest)
        elif subject == "I":
            return None if word.endswith("ed") else _Clause("do", "I", [word], rest)
        elif word.islower() and set(_COPULAS).isdisjoint(rest) and _is_verb([word, *rest, "a"]):
            return _Clause("does", subject, [_base(word)], rest)
    return None


def _question_word(
    value: str, clause: _Clause, after: list[str]
) -> tuple[str, list[str], list[str]]:
    """The words that ask for a value, and what is left to say before and after its place."""
    before, first = clause.rest, tokens(f"a {value}")[1:2]
    last = before[-1] if before else ""
    stems = {token.stem for token in tokens(f"a {value}")}

    def without(*prepositions: str) -> list[str]:
        return before[:-1] if last in prepositions else before

    if first and re.fullmatch(r"\d+:\d\d", first[0].stem):
        return "What time", without("at"), after
    if stems & lexicon.WEEKDAYS:
        return "Which day", without("on", "every"), after
    if stems & set(lexicon.MONTHS) or (last in ("in", "since") and re.fullmatch(r"\d{4}", value)):
        return "When", without("on", "in"), after
    if last in ("$", "€", "£"):
        return "How much", before[:-1], after
    is_noun = last.isalpha() and last.lower() not in lexicon.FUNCTION_WORDS and last[-2:] != "ed"
    nouns = list(takewhile(lambda word: word not in lexicon.FUNCTION_WORDS, after))
    is_number = first and first[0].stem[0].isdecimal()
    if nouns and not is_noun:
        asked = " ".join(["How many" if is_number else "Which", *nouns])
        return asked, without("a", "an", "the"), after[len(nouns) :]
    if is_noun and (value[0].isdecimal() or last.istitle()):
        return f"Which {last.lower()}", before[:-1], after
    if last in ("in", "at") and value[0].isupper():
        return "Where", before[:-1], after
    if last == "by" and clause.subject == "you":
        return "How", before[:-1], after
    is_person = not before and clause.subject.rpartition(" ")[2] in lexicon.OTHER_PEOPLE
    return "Who" if is_person and value.istitle() else "What", without("a", "an", "the"), after
