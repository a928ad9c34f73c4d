"""The ways in which a source's own phrases show that it says less than the memory made of it."""

import re
from typing import NamedTuple

from memlens.analysis import cues
from memlens.language import lexicon, scope
from memlens.language.compare import asserts
from memlens.language.sentences import sentences
from memlens.language.statement import Statement, read
from memlens.language.voice import first_person
from memlens.language.words import keywords
from memlens.meaning.judge import Judge

ENTAILED = 0.5
# In "I'm vegan, what can I cook tonight?", only the question is about tonight.
_BEFORE_A_QUESTION = re.compile(
    r"(I(?:.m| am| have| live| work) [^,?]+), (?:so )?(?:what|which|where|how|any|can|could) .*\?"
)


class Shortfall(NamedTuple):
    # Completes "Its source ...", and "That supports only ...".
    source: str
    supports: str


_SHORTFALLS: dict[scope.Kind, Shortfall] = {
    "supposition": Shortfall("only supposes it", "a what-if"),
    "doubt": Shortfall("is something that you were not sure of", "a possibility"),
    "trial": Shortfall("is a trial", "that you were trying it"),
    "once": Shortfall("is a one-off", "that one occasion"),
    "mood": Shortfall("is a passing mood", "how you felt at the time"),
    "while": Shortfall("is about a limited time", "that time"),
    "setting": Shortfall("is about one setting", "that setting"),
}
_QUESTION = Shortfall("is a question", "that you asked")
_REQUEST = Shortfall("is a single request", "that one request")
_SOMEONE_ELSE = Shortfall("is about someone else", "that it is true of them")


def by_its_phrases(judge: Judge, stored: Statement, passage: str, message: str) -> Shortfall | None:
    if _is_about_someone_else(stored, read(passage, judge.cast), message):
        return _SOMEONE_ELSE
    found = [_narrower(judge, stored, one, message) for one in _telling(stored, passage)]
    return found[0] if found and all(found) else None


def _telling(stored: Statement, passage: str) -> list[str]:
    """The passage's sentences that say the most of the claim."""
    said = (_statement_in(one, stored) for one in sentences(passage))
    shared = {one: len(keywords(one) & stored.whole.topic.keys()) for one in said}
    most = max(shared.values(), default=0)
    return [one for one, words in shared.items() if words == most] if most else [passage]


def _statement_in(sentence: str, stored: Statement) -> str:
    opening = _BEFORE_A_QUESTION.fullmatch(sentence)
    says_it_all = opening and stored.whole.topic.keys() <= keywords(opening[1])
    return opening[1] if opening and says_it_all else sentence


def _narrower(judge: Judge, stored: Statement, sentence: str, message: str) -> Shortfall | None:
    memory = stored.whole.text
    is_request = cues.is_request(sentence)
    asks = not (is_request or scope.FROM_NOW_ON.search(sentence)) and _only_asks(stored, sentence)
    if asks or cues.asks_to_find_out(sentence):
        return _QUESTION
    limit = scope.limit_of(sentence, memory)
    if limit and limit.kind in ("supposition", "once", "doubt") and not is_request:
        settled = scope.LASTING if limit.kind == "once" else scope.SETTLED
        lasting = settled.search(sentence)
        return None if lasting else _SHORTFALLS[limit.kind]
    if scope.LASTING.search(message if is_request else sentence):
        return None
    of_self = not is_request and not lexicon.FIRST_PERSON.isdisjoint(read(sentence).whole.words)
    widened = is_request or stored.whole.is_general or (is_trait(stored) and not of_self)
    if limit and (limit.kind != "setting" or widened):
        return _SHORTFALLS[limit.kind]
    # The entailment model takes one request for a default.
    made_a_rule = is_request and stored.whole.is_general and not _only_repeats(stored, sentence)
    if of_self or (not made_a_rule and _is_entailed(judge, stored, sentence, message)):
        return None
    if (limit := scope.limit_of(message, memory)) and (limit.kind != "setting" or widened):
        return _SHORTFALLS[limit.kind]
    return _REQUEST if is_request and _generalises(stored, sentence) else None


def _only_asks(stored: Statement, sentence: str) -> bool:
    if cues.asks_whether(sentence):
        return True
    modes = {t.mode for t in read(sentence).whole.terms if t.stem in stored.whole.topic}
    return cues.is_question(sentence) and modes == {"possible"} and " my " not in sentence


def _generalises(stored: Statement, request: str) -> bool:
    """A rule that repeats an instruction adds nothing to it, but a trait or an "always" does."""
    whole = stored.whole
    unsaid = len(whole.topic.keys() - keywords(request)) * 2 >= len(whole.topic)
    return (whole.is_general or is_trait(stored) or unsaid) and not _only_repeats(stored, request)


def _only_repeats(stored: Statement, request: str) -> bool:
    """ "Keep answers short" points at no one thing, so "Wants short answers" adds nothing to it."""
    whole, said = stored.whole, read(request).whole
    points = not {"this", "that", "these", "those", "the", "it"}.isdisjoint(said.words)
    widens = not whole.words.isdisjoint(lexicon.UNIVERSALS - said.words)
    return whole.topic.keys() <= said.topic.keys() and not (points or widens)


def is_trait(stored: Statement) -> bool:
    return first_person(stored.whole.text).startswith("I ")


def _is_entailed(judge: Judge, stored: Statement, sentence: str, message: str) -> bool:
    if not (models := judge.models):
        return asserts(read(sentence, judge.cast), stored.whole) and not stored.whole.is_general
    memory = first_person(stored.whole.text, judge.cast.person)
    return any(
        found.entails >= ENTAILED
        for found in models.entailment([(sentence, memory), (message, memory)])
    )


def _is_about_someone_else(stored: Statement, said: Statement, message: str) -> bool:
    ours = stored.whole
    parts = [part for part in said.parts if not part.topic.keys().isdisjoint(ours.topic)]
    others = scope.other_people(message)
    if not others or ours.subject or scope.other_people(ours.text) or others & keywords(ours.text):
        return False
    return all(scope.is_of_another(part.text, ours.topic.keys()) for part in parts or said.parts)
