"""Works out which names and descriptions an export gives to one person, pet or thing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import NamedTuple

from memlens.analysis.corpus import Corpus, share_owner
from memlens.analysis.quoting import is_pasted
from memlens.analysis.trails import Trail
from memlens.language.bulk import matching
from memlens.language.naming import MAY_NAME, namings, roles_with_several
from memlens.language.roles import role_of, spellings
from memlens.language.sentences import sentences, shorten
from memlens.language.words import normalise
from memlens.records.conclusions import Alias

# A longer message is mostly pasted material, and a longer sentence is not prose.
LONGEST_MESSAGE = 4_000
LONGEST_SENTENCE = 600


class _OwnText(NamedTuple):
    id: str
    owner: str | None
    text: str
    spoken: bool
    # Only a profile can leave out whose sister she is; chats and working notes speak of anyone.
    explicit: bool


def find_aliases(corpus: Corpus, trails: dict[str, Trail]) -> list[Alias]:
    """One row for each alias, with the first words that state it. Ambiguous ones are left out."""
    by_role: dict[str, dict[tuple[str | None, str, str], Alias]] = defaultdict(dict)
    several: dict[str, set[str | None]] = defaultdict(set)
    for said in corpus.progress.each(list(_own_words(corpus, trails)), 1):
        for role in roles_with_several(said.text):
            several[role].add(said.owner)
        for alias in _stated(said, corpus):
            key = alias.owner, alias.name.casefold(), spellings(alias.alias)[0]
            by_role[role_of(alias.alias)].setdefault(key, alias)
    return [
        alias
        for role, aliases in by_role.items()
        for alias in aliases.values()
        if not _is_ambiguous(alias, aliases.values(), several[role])
    ]


def _own_words(corpus: Corpus, trails: dict[str, Trail]) -> Iterator[_OwnText]:
    claims, each = corpus.records.claims, corpus.progress.each
    messages = [
        message
        for message in each(corpus.records.messages)
        if message.speaker == "user" and not (message.undone or message.private)
    ]
    texts = (message.text[:LONGEST_MESSAGE] for message in each(messages))
    for message in compress(messages, matching(MAY_NAME, texts)):
        if len(text := message.text) <= LONGEST_MESSAGE:
            yield _OwnText(message.id, message.owner, text, spoken=True, explicit=True)
    for claim in compress(claims, matching(MAY_NAME, (claim.text for claim in each(claims)))):
        is_held = claim.status == "current" and not claim.about
        if is_held and trails[claim.id].origin != "assistant":
            source = corpus.messages.get(trails[claim.id].evidence or "")
            was_pasted = source and source.speaker == "user" and trails[claim.id].origin != "user"
            if not was_pasted:
                view = claim.view
                is_working_note = view.stage == "note" and not view.about_person
                yield _OwnText(claim.id, claim.owner, claim.text, False, is_working_note)


def _stated(said: _OwnText, corpus: Corpus) -> Iterator[Alias]:
    for sentence in corpus.progress.each(sentences(said.text)):
        if len(sentence) > LONGEST_SENTENCE:
            continue
        for name, alias, kind in namings(normalise(sentence), corpus.people.person, said.explicit):
            if not (said.spoken and is_pasted(said.text, sentence)):
                yield Alias(
                    name=name,
                    alias=alias,
                    kind=kind,
                    owner=said.owner,
                    evidence=said.id,
                    passage=shorten(sentence, 300),
                )


def _is_ambiguous(alias: Alias, same_role: Iterable[Alias], several: set[str | None]) -> bool:
    """Whether an alias fits several, as "my sister" does with two and "my older sister" may not."""
    wording = spellings(alias.alias)[0]
    is_bare = wording == role_of(alias.alias)
    if is_bare and any(share_owner(owner, alias.owner) for owner in several):
        return True
    return wording.startswith("other ") or any(
        share_owner(other.owner, alias.owner)
        and (is_bare or spellings(other.alias)[0] == wording)
        and not _is_one_name(other.name, alias.name)
        for other in same_role
    )


def _is_one_name(first: str, second: str) -> bool:
    shorter, longer = sorted((set(name.casefold().split()) for name in (first, second)), key=len)
    return shorter <= longer
