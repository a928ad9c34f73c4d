"""Puts a memory in the person's own voice, so that a model sees one subject in both texts."""

import re
from collections.abc import Collection

from memlens.language import lexicon
from memlens.language.words import stem

_ADVERBS = r"(?:(?:now|also|still|always|never|often|usually|no longer|[a-z]+ly) )*"
_OPENING = re.compile(rf"({_ADVERBS})([a-z]+(?:n't)?)\b", re.IGNORECASE)
_IRREGULAR = {"is": "am", "has": "have", "does": "do", "goes": "go", "isn't": "am not"}
_IRREGULAR |= {"doesn't": "don't", "hasn't": "haven't", "was": "was"}
_OWN = {"their": "my", "his": "my", "her": "my", "he": "I", "she": "I", "him": "me"}
_OWN |= {"herself": "myself", "himself": "myself", "themselves": "myself"}
_PRONOUN = re.compile(rf"\b(?:{'|'.join(_OWN)})\b", re.IGNORECASE)
_NAME = re.compile(r"([Tt]he )?(\w+)('s)? ")
_SENTENCE_END = re.compile(r"(?<=[.!?]);? +|; +")


def first_person(text: str, names: Collection[str] = ()) -> str:
    """Rewrites "User likes her tea" or "Likes her tea" as "I like my tea".

    `names` holds the stems of the person's own names.
    """
    sentences = _SENTENCE_END.split(text.replace("’", "'"))
    return " ".join(_sentence(sentence, names) for sentence in sentences if sentence)


def _subject(text: str, names: Collection[str]) -> re.Match[str] | None:
    """The last word of the person's name, if the text opens with it."""
    last = None
    while (word := _NAME.match(text, last.end() if last else 0)) and (
        word[2].lower() in ("user", "he", "she") or stem(word[2].lower()) in names
    ):
        last = word
        if word[1] or word[3]:
            break
    return last


def _sentence(text: str, names: Collection[str]) -> str:
    named = _subject(text, names)
    rest = text[named.end() :] if named else text
    opening = _OPENING.match(rest)
    verb = opening[2].lower() if opening else ""
    if named and named[3]:
        rest = f"My {rest}"
    elif opening and (named or (verb in lexicon.PERSONAL_VERBS and not text.endswith("?"))):
        rest = f"I {opening[1].lower()}{_base_form(verb)}{rest[opening.end() :]}"
    else:
        return text if text[-1] in ".!?" else f"{text}."
    rest = _PRONOUN.sub(lambda match: _OWN[match[0].lower()], rest)
    return rest if rest[-1] in ".!?" else f"{rest}."


def _base_form(verb: str) -> str:
    if verb in _IRREGULAR:
        return _IRREGULAR[verb]
    if verb.endswith("ies") and len(verb) > 4:
        return f"{verb[:-3]}y"
    if verb.endswith(("sses", "shes", "ches", "xes")):
        return verb[:-2]
    return verb[:-1] if verb.endswith("s") and not verb.endswith("ss") else verb
