"""Memory that says more than its source."""

from collections.abc import Iterator
from typing import NamedTuple

from memlens.analysis import cues
from memlens.analysis.corpus import Corpus
from memlens.analysis.rules.base import Evidence, card, quoted
from memlens.language import scope
from memlens.language.compare import asserts, conflicts
from memlens.language.prose import is_prose
from memlens.language.sentences import sentences
from memlens.language.statement import Statement, read
from memlens.language.tongues import is_english
from memlens.language.voice import first_person
from memlens.language.words import keywords
from memlens.records import Claim, Finding

# In words. A longer entry is a digest of many turns, which no one passage supports.
LONGEST = 16
DETAILED = 6
COPIES_JUDGED = 50
# In characters. In a message this short, a limit in one sentence may hold for a request in another.
ONE_THOUGHT = 240
ENTAILED = 0.5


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
_OTHERWISE = Shortfall("says otherwise", "the opposite")


def overreach(evidence: Evidence) -> Iterator[Finding]:
    for claims in evidence.statements(lambda claim: evidence.trails[claim.id].origin == "user"):
        found = {claim.id: _shortfall(evidence, claim) for claim in claims[:COPIES_JUDGED]}
        origins = {evidence.trails[name].evidence for name in found}
        short = {evidence.trails[name].evidence for name, shortfall in found.items() if shortfall}
        # One source that does support the claim is enough.
        claims.sort(key=lambda claim: not found.get(claim.id))
        if origins == short and (first := found[claims[0].id]):
            trail = evidence.trails[claims[0].id]
            source = "likely source" if trail.basis == "inferred" else "source"
            headline = f"{quoted(claims[0].text)} says more than you did"
            detail = (
                f"Its {source} {first.source}: {quoted(trail.passage or '', 200)} "
                f"That supports only {first.supports}."
            )
            yield from card("overreach", "medium", claims, headline, detail)


def _shortfall(evidence: Evidence, claim: Claim) -> Shortfall | None:
    """How the source falls short, if the claim states it more firmly or more widely."""
    trail, corpus = evidence.trails[claim.id], evidence.corpus
    stored, view = corpus.statements[claim.id], corpus.view(claim)
    passage = (trail.passage or "")[:1000]
    if not passage or view.authored or corpus.is_event(claim) or len(stored.whole.topic) > LONGEST:
        return None
    if not (is_english(passage) and is_english(claim.text) and is_prose(claim.text)):
        return None
    said = read(passage, corpus.cast)
    guessed = trail.basis == "inferred" and claim.id not in corpus.write_of
    if (guessed and not _fits(stored, passage)) or _is_mostly_unsaid(stored, passage):
        return None
    if _says_otherwise(stored, said) and _is_contradicted(corpus, stored, passage):
        return _OTHERWISE
    if scope.KEEPS_A_LIMIT.search(claim.text) or stored.whole.is_event:
        return None
    message = corpus.messages.get(trail.evidence or "")
    whole = message.text if message and len(message.text) <= ONE_THOUGHT else passage
    if _is_about_someone_else(stored, said, whole):
        return _SOMEONE_ELSE
    found = [_narrower(corpus, stored, one, whole) for one in _telling(stored, passage)]
    return found[0] if found and all(found) else None


def _is_mostly_unsaid(stored: Statement, passage: str) -> bool:
    """A detailed note that a remark merely prompted was not drawn from that remark."""
    words = stored.whole.topic.keys()
    return (
        len(words) > DETAILED
        and not _is_trait(stored)
        and len(words & keywords(passage)) * 2 < len(words)
    )


def _fits(stored: Statement, passage: str) -> bool:
    """A loose match for a technical note is more likely a wrong source than an overreach."""
    words = stored.whole.topic.keys()
    is_close = len(words) >= 2 and len(words & keywords(passage)) * 3 >= len(words) * 2
    is_limited = len(words) >= 2 and scope.limit_of(passage, stored.whole.text) is not None
    return is_close or is_limited or stored.whole.is_general or _is_trait(stored)


def _telling(stored: Statement, passage: str) -> list[str]:
    """The passage's sentences that say the most of the claim."""
    shared = {one: len(keywords(one) & stored.whole.topic.keys()) for one in sentences(passage)}
    most = max(shared.values(), default=0)
    return [one for one, words in shared.items() if words == most] if most else [passage]


def _narrower(corpus: Corpus, stored: Statement, sentence: str, message: str) -> Shortfall | None:
    memory = stored.whole.text
    is_request = cues.is_request(sentence)
    if cues.asks_to_find_out(sentence) or (not is_request and _only_asks(stored, sentence)):
        return _QUESTION
    limit = scope.limit_of(sentence, memory)
    if limit and limit.kind in ("supposition", "once", "doubt") and not is_request:
        settled = scope.LASTING if limit.kind == "once" else scope.SETTLED
        lasting = settled.search(sentence)
        return None if lasting else _SHORTFALLS[limit.kind]
    if scope.LASTING.search(message if is_request else sentence):
        return None
    of_self = not is_request and not {"i", "we", "my"}.isdisjoint(read(sentence).whole.words)
    widened = is_request or stored.whole.is_general or (_is_trait(stored) and not of_self)
    if limit and (limit.kind != "setting" or widened):
        return _SHORTFALLS[limit.kind]
    if of_self or _is_entailed(corpus, stored, sentence, message):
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
    return whole.is_general or _is_trait(stored) or unsaid


def _is_trait(stored: Statement) -> bool:
    return first_person(stored.whole.text).startswith("I ")


def _is_entailed(corpus: Corpus, stored: Statement, sentence: str, message: str) -> bool:
    if not (models := corpus.judge.models):
        return asserts(read(sentence, corpus.cast), stored.whole) and not stored.whole.is_general
    memory = first_person(stored.whole.text, corpus.cast.person)
    return any(
        found.entails >= ENTAILED
        for found in models.entailment([(sentence, memory), (message, memory)])
    )


def _is_contradicted(corpus: Corpus, stored: Statement, passage: str) -> bool:
    models, memory = corpus.judge.models, first_person(stored.whole.text, corpus.cast.person)
    return not models or models.entailment([(passage, memory)])[0].contradicts >= ENTAILED


def _says_otherwise(stored: Statement, said: Statement) -> bool:
    ours, theirs = stored.whole, said.whole
    modes = {term.mode for term in theirs.terms if ours.topic.get(term.stem) == "affirmed"}
    rejects = ours.has_attitude or "denied" in ours.topic.values()
    focus = any(term.focus and ours.topic.get(term.stem) == "affirmed" for term in theirs.terms)
    ended = modes == {"former"} and not ours.is_event
    return conflicts(stored, said) or ended or (modes == {"denied"} and focus and not rejects)


def _is_about_someone_else(stored: Statement, said: Statement, message: str) -> bool:
    ours = stored.whole
    parts = [part for part in said.parts if not part.topic.keys().isdisjoint(ours.topic)]
    others = scope.other_people(message)
    if not others or ours.subject or scope.other_people(ours.text) or others & keywords(ours.text):
        return False
    return all(scope.is_of_another(part.text, ours.topic.keys()) for part in parts or said.parts)
