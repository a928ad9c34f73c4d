"""What is stored and bears on a question, but would not reach its answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from memlens.context.builder import ContextBuilder
from memlens.context.searching import ArchiveSearch
from memlens.language.index import WordIndex
from memlens.language.sentences import listed, sentences
from memlens.language.words import keywords, tokens
from memlens.meaning.choice import at_hand
from memlens.meaning.models import Models
from memlens.memories import Memory
from memlens.records import Message
from memlens.store.snapshot import Snapshot

MOST_MISSES = 8
# The weighted share of a question's words, or the likeness in meaning, that makes a text near.
NEAR_IN_WORDS = 0.3
NEAR_IN_MEANING = 0.4
# About five seconds of the likeness model, the first time that a snapshot is asked.
MOST_COMPARED = 1_500
WORDS_ONLY = (
    "Only words were compared. With the analysis models, memlens also finds texts "
    "that mean the same in other words."
)

_models: WeakKeyDictionary[Snapshot, Models] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class NearMiss:
    record: Memory | Message
    text: str
    reason: str


@dataclass(frozen=True, slots=True)
class NearMisses:
    found: list[NearMiss]
    # What the search for them could not cover.
    note: str | None


def near_misses(
    snapshot: Snapshot, builder: ContextBuilder, archives: list[ArchiveSearch], question: str
) -> NearMisses:
    given = builder.build(question).memories
    missed = [*_memories(builder, given, question), *_sentences(archives, given)]
    index = WordIndex(keywords(miss.text) for miss in missed)
    by_words = dict(index.search(keywords(question), MOST_COMPARED // 3))
    scores = {n: share / NEAR_IN_WORDS for n, share in by_words.items()}
    note: str | None = WORDS_ONLY
    if models := _models.get(snapshot) or at_hand():
        _models[snapshot] = models
        compared = list(dict.fromkeys([*by_words, *range(len(missed))]))[:MOST_COMPARED]
        pairs = [(question, missed[number].text) for number in compared]
        likeness = models.likeness(pairs) if pairs else []
        scores = {n: like / NEAR_IN_MEANING for n, like in zip(compared, likeness, strict=True)}
        partly = f"{len(compared):,} of {len(missed):,} texts were compared by meaning."
        note = partly if len(compared) < len(missed) else None
    nearest: dict[str, NearMiss] = {}
    for number in sorted((n for n in scores if scores[n] >= 1), key=lambda n: -scores[n]):
        record, text, reason = missed[number].record, missed[number].text, missed[number].reason
        key = record.cluster if isinstance(record, Memory) else record.id
        nearest.setdefault(key, NearMiss(record, text, reason or _wording(question, text)))
    return NearMisses(list(nearest.values())[:MOST_MISSES], note)


def _memories(builder: ContextBuilder, given: list[Memory], question: str) -> Iterator[NearMiss]:
    """A reason is left empty where it is only the wording that hides a memory."""
    known = {memory.cluster for memory in given}
    passed = {k: why for shelf in builder.shelves for k, why in shelf.passed_over(question).items()}
    for memory in builder.memories:
        if memory.cluster in known or memory.status != "current":
            continue
        reason = passed.get(memory.id, "")
        if builder.reach(memory) in ("cut", "stored"):
            reason = builder.reasons.get(memory.id) or memory.note or memory.view.rule
        yield NearMiss(memory, memory.statement, reason)


def _sentences(archives: list[ArchiveSearch], given: list[Memory]) -> Iterator[NearMiss]:
    """What the person said, newest first, unless it reaches the answer in another way."""
    known = {memory.evidence for memory in given}
    for archive in archives:
        found = {message.session for message in archive.hits}
        passed = {message.id: why for message, why in archive.passed_over}
        for message in reversed(archive.messages):
            if message.speaker != "user" or message.id in known or message.session in found:
                continue
            for sentence in sentences(message.text[:2000]):
                if not sentence.endswith("?"):
                    yield NearMiss(message, sentence, passed.get(message.id, ""))


def _wording(question: str, text: str) -> str:
    """Says how the two differ. Whether that hides the text depends on the vendor's search."""
    stems, own = keywords(question), tokens(text)
    asked = {token.lower: token.stem for token in tokens(question) if token.stem in stems}
    absent = [word for word in asked if all(token.lower != word for token in own)]
    forms = {token.stem: token.text for token in own}
    words = [
        f"“{word}” (it has “{forms[asked[word]]}”)" if asked[word] in forms else f"“{word}”"
        for word in absent
    ]
    if not words:
        return "It has the question's words, but other texts rank above it."
    if len(absent) == len(asked):
        return f"A keyword search misses it: it has none of the question's words, {listed(words)}."
    return f"A keyword search passes it over: it lacks {listed(words)}."
