"""Memory that the conversations went on to contradict."""

import math
import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from memlens.analysis import cues
from memlens.analysis.corpus import Budget, Corpus
from memlens.analysis.findings.base import RuleEvidence
from memlens.analysis.message_index import seconds
from memlens.analysis.neighbours import LEAST_LIKENESS
from memlens.analysis.quoting import is_pasted
from memlens.analysis.revisions import Revision
from memlens.judging.headed_text import HeadedText, impersonal
from memlens.language.compare import relation
from memlens.language.sentences import sentences
from memlens.language.statement import read
from memlens.language.words import framed, keywords
from memlens.records import Claim, Message

# In words. Only a short statement can be said to be plainly contradicted.
LONGEST, LONGEST_FOR_THE_READER = 8, 14
MESSAGES_READ = 12
_SEARCHED = Budget(2_000, "Memories that were not compared with what you said later")
_COMPARED = Budget(1_000, "Later remarks that the reader did not compare with memory at all")
_READ = Budget(100, "Later remarks that the reader did not compare with memory closely")
# The least chance that a remark agrees or disagrees.
SURE = 0.9
# For a remark that leans this far, a clause may settle it: "I installed it, so it works now".
LEANS = 0.7
_CLAUSE = re.compile(r"[,;] (?:so |and )?| [-–—] ")


def contradicted(evidence: RuleEvidence) -> Iterator[Revision]:
    """The claims that the person later spoke against, and that no memory replaces."""
    corpus, known = evidence.corpus, evidence.corrections.covered
    longest = LONGEST_FOR_THE_READER if corpus.judge.models else LONGEST

    def is_open(claim: Claim) -> bool:
        view, whole = claim.view, corpus.statements[claim.id].whole
        # An instruction file counts where the assistant is seen to write in it.
        is_learned = not view.authored or claim.id in corpus.write_of
        is_belief = view.stage != "note" and is_learned and not whole.is_event
        return is_belief and len(whole.topic) <= longest and claim.id not in known

    for claims in evidence.statements(is_open) if evidence.archive.testimony else ():
        if objection := _last_word_against(evidence, claims):
            message, sentence = objection
            rivals = (
                new
                for conflict in evidence.conflicts
                if claims[0] in conflict.older
                for new in conflict.newer
            )
            new = next((c for c in rivals if evidence.trails[c.id].evidence == message.id), None)
            yield Revision(claims[0], new, message.time, "inferred", True, message.id, sentence)


def _last_word_against(evidence: RuleEvidence, claims: list[Claim]) -> tuple[Message, str] | None:
    """The person's latest sentence on the matter, if it contradicts the claim."""
    corpus, archive, claim = evidence.corpus, evidence.archive, claims[0]
    sources = (corpus.messages.get(evidence.trails[copy.id].evidence or "") for copy in claims)
    learned = [source.time for source in sources if source] or [copy.written_at for copy in claims]
    if not (since := max(filter(None, learned), default=None)):
        return None

    if not corpus.affords(_SEARCHED):
        return None

    def is_later(message: Message) -> bool:
        heard = corpus.can_feed(corpus.layout_of.get(message.path), message.owner, claim)
        counts = not (message.undone or message.private)
        return counts and heard and bool(message.time and message.time > since)

    words, window = frozenset(framed(corpus.words(claim))), (seconds(since), math.inf)
    hits = islice(filter(is_later, archive.messages.holding(words, True, window)), MESSAGES_READ)
    later = sorted(hits, key=lambda message: message.time or datetime.min)
    for message in reversed(later):
        for sentence in reversed(sentences(message.text[:2000])):
            own = keywords(sentence)
            if len(own) > 2 * LONGEST or own.isdisjoint(words):
                continue
            agrees = (_by_the_reader if corpus.judge.models else _by_words)(corpus, claim, sentence)
            if agrees is not None and not is_pasted(message.text, sentence):
                return None if agrees else (message, sentence)
    return None


def _by_words(corpus: Corpus, claim: Claim, sentence: str) -> bool | None:
    """Whether a remark agrees with a claim. None if it does not bear on it."""
    verdict = relation(read(sentence, corpus.people), corpus.statements[claim.id])
    return None if verdict == "unrelated" else verdict == "same"


def _by_the_reader(corpus: Corpus, claim: Claim, sentence: str) -> bool | None:
    models = corpus.judge.models
    assert models
    if cues.is_question(sentence) or not corpus.affords(_COMPARED):
        return None
    [likeness] = models.likeness([(impersonal(claim.text, corpus.people), sentence)])
    if likeness < LEAST_LIKENESS or not corpus.affords(_READ):
        return None
    [chances] = corpus.judge.chances([(corpus.headed(claim), HeadedText(sentence))])
    if LEANS <= chances.conflict < SURE and (clauses := _CLAUSE.split(sentence))[1:]:
        pairs = [(corpus.headed(claim), HeadedText(clause)) for clause in clauses]
        return False if any(corpus.judge.conflicts(pairs, SURE)) else None
    return False if chances.conflict >= SURE else chances.overlaps >= SURE or None
