"""Reads "Yes", "Not any more" and their like as answers to a yes-or-no question."""

import re

from memlens.language import lexicon
from memlens.language.sentences import sentences
from memlens.language.words import tokens

from .clauses import Clause, read_words
from .doubt import doubts

_VERB = r"(?:do|does|are|is|can|may|have|has|should|will)"
# It names nothing, so what has ended is what was asked. "You were vegan" could answer anything.
_ONCE = (
    r"(?:once|(?:you|it|they|we)\ (?:once\ )?(?:did|was|were|had|could|used\ to(?:\ be)?)"
    r"(?:\ (?:once|before|until\ \w+))?)"
)
_REPLY = re.compile(
    rf"""\W*(?:(?:actually|well|sadly|unfortunately),?\ )?
        (?: (?P<no> no | nope | nah | never | no\ longer
              | not(?:\ (?:any\ ?more|now|at\ all|yet|currently|really|since\ \w+))?
              | (?:absolutely|definitely|certainly|of\ course|I\ am\ afraid)\ not
              | (?:you|it|they|we)\ (?:{_VERB}\ ?(?:not|n't)|can't|used\ to)(?:\ any\ ?more)? )
          | yes | yeah | yep | yup | sure | correct | absolutely | definitely | certainly
          | of\ course | indeed | go\ ahead
          | (?:you|it|they|we)\ (?:still\ |sure\ )?{_VERB}(?:\ now)?
        )\s*(?:[,.!;:—–-]|$)
      | \W*(?P<lapsed> {_ONCE},?\ but\ (?:not\ (?:any\ ?more|now)|no\ longer)\W*$ )
      | \W*you(?:'ve|\ have)?\ (?P<ended> (?:gave|given)\ (?:it|them|that)\ up
            | (?:quit|stopped)(?=\W*$|\ (?:in|last|\w+\ \w+\ ago)\b) )""",
    re.IGNORECASE | re.VERBOSE,
)
_BARE = re.compile(r"\W*(?:(yes)|no)\W*", re.IGNORECASE)


def bare_reply(wording: str) -> bool | None:
    """True for the wording "yes", False for "no", and None for any other."""
    return bool(found[1]) if (found := _BARE.fullmatch(wording)) else None


def reply_of(answer: str) -> bool | None:
    if not (found := _REPLY.match(answer)):
        return None
    # "No, I have no record of that" denies knowing, not what was asked.
    if any(doubt.start <= found.end() + len(" I do ") for doubt in doubts(sentences(answer)[0])):
        return None
    return not (found["no"] or found["lapsed"] or found["ended"])


def yes_or_no_question(question: str) -> str | None:
    asked = [*sentences(question)[-1:], ""][0]
    opening = tokens(asked)[:1]
    return asked if opening and opening[0].lower in lexicon.AUXILIARIES else None


def implied(question: str, answer: str) -> Clause | None:
    """ "Yes" asserts what the question asked, and "No" denies it."""
    reply, asked = reply_of(answer), yes_or_no_question(question)
    if reply is None or not asked:
        return None
    words = read_words(asked)
    for word in words:
        word.standing = "affirmed" if reply else "denied"
    return Clause(f"{'Yes' if reply else 'No'}: {asked}", words)
