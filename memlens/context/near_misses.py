"""What is stored and bears on a question, but would not reach its answer."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from memlens.context.builder import ContextBuilder
from memlens.context.searching import ArchiveSearch
from memlens.judging.choice import if_downloaded
from memlens.judging.local_models import EMBEDDING, Models
from memlens.language.index import WordIndex
from memlens.language.sentences import listed, sentences
from memlens.language.words import keywords, tokens
from memlens.records import Claim, Message
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

MOST_MISSES = 8
# The weighted share of a question's words, or the likeness in meaning, that makes a text near.
NEAR_IN_WORDS = 0.3
NEAR_IN_MEANING = 0.4
# The likeness model reads about 300 texts a second, the first time that it sees them.
MOST_COMPARED = 1_500
QUICKLY_COMPARED = 150
# Of the person's latest messages, for each archive.
MESSAGES_READ = 3_000
WORDS_ONLY = (
    "Only words were compared. With the analysis models, memlens also finds texts "
    "that mean the same in other words."
)

_models: WeakKeyDictionary[Snapshot, Models] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class NearMiss:
    record: Claim | Message = field(hash=False)
    text: str
    reason: str


@dataclass(frozen=True, slots=True)
class NearMisses:
    nearest: list[NearMiss]
    # What the search for them could not cover.
    note: str | None
    # A larger `most_compared` would look further.
    is_partial: bool = False


def near_misses(
    snapshot: Snapshot,
    builder: ContextBuilder,
    archives: list[ArchiveSearch],
    question: str,
    most_compared: int = MOST_COMPARED,
) -> NearMisses:
    in_context, held, asked = (
        builder.build(question).memories,
        inventory(snapshot),
        keywords(question),
    )
    known = {memory.cluster for memory in in_context}
    missed = [m for m in builder.memories if m.cluster not in known and m.status == "current"]
    is_missed, said = set(missed).__contains__, list(_missed_sentences(archives, in_context))
    limit = most_compared // 3
    stored = held.index.search(asked, limit, lambda number: is_missed(held.memories[number]))
    spoken = WordIndex(keywords(sentence.text) for sentence in said).search(asked, limit)
    shares = {_unexplained(held.memories[n]): share for n, share in stored}
    shares |= {said[n]: share for n, share in spoken}
    scores = {miss: share / NEAR_IN_WORDS for miss, share in shares.items()}
    notes, total, is_partial = [WORDS_ONLY], len(missed) + len(said), False
    if models := _models.get(snapshot) or if_downloaded((EMBEDDING,)):
        _models[snapshot] = models
        others = [*map(_unexplained, missed[:most_compared]), *said[:most_compared]]
        compared = list(dict.fromkeys([*shares, *others]))[:most_compared]
        likeness = models.likeness([(question, miss.text) for miss in compared]) if total else []
        scores = {m: like / NEAR_IN_MEANING for m, like in zip(compared, likeness, strict=True)}
        is_partial = len(compared) < total
        notes = [f"{len(compared):,} of {total:,} texts were compared by meaning."] * is_partial
    if any(len(_user_messages(archive)) > MESSAGES_READ for archive in archives):
        notes.append(f"Only your latest {MESSAGES_READ:,} messages were read for near misses.")
    nearest: dict[str, NearMiss] = {}
    for miss in sorted(
        (miss for miss in scores if scores[miss] >= 1), key=lambda miss: -scores[miss]
    ):
        record = miss.record
        nearest.setdefault(record.cluster if isinstance(record, Claim) else record.id, miss)
    passed = {
        k: why
        for searchable in builder.searchable
        for k, why in searchable.passed_over(question).items()
    }
    misses = [
        replace(miss, reason=_reason(miss, builder, passed) or _why_words_miss(question, miss.text))
        for miss in list(nearest.values())[:MOST_MISSES]
    ]
    return NearMisses(misses, " ".join(notes) or None, is_partial)


def _unexplained(memory: Claim) -> NearMiss:
    return NearMiss(memory, memory.statement, "")


def _reason(miss: NearMiss, builder: ContextBuilder, passed: dict[str, str]) -> str:
    """Why a text misses the answer. Empty where only its wording hides it."""
    record = miss.record
    if record.id in passed:
        return passed[record.id]
    if isinstance(record, Claim) and builder.reach(record) in ("cut", "stored"):
        return builder.reasons.get(record.id) or record.note or record.view.rule
    return miss.reason


def _user_messages(archive: ArchiveSearch) -> list[Message]:
    return [message for message in reversed(archive.messages) if message.speaker == "user"]


def _missed_sentences(archives: list[ArchiveSearch], in_context: list[Claim]) -> Iterator[NearMiss]:
    """What the person said, newest first, unless it reaches the answer in another way."""
    known = {memory.evidence for memory in in_context}
    for archive in archives:
        hit_sessions = {message.session for message in archive.hits}
        passed = {message.id: why for message, why in archive.passed_over}
        for message in _user_messages(archive)[:MESSAGES_READ]:
            if message.id not in known and message.session not in hit_sessions:
                for sentence in sentences(message.text[:2000]):
                    if not sentence.endswith("?"):
                        yield NearMiss(message, sentence, passed.get(message.id, ""))


def _why_words_miss(question: str, text: str) -> str:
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
