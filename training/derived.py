"""Examples that follow from the labelled ones, and that nobody had to write."""

from collections.abc import Iterator
from itertools import chain, pairwise
from random import Random

from memlens.judging.local_models import Models
from memlens.judging.questions import KindChances, Related, for_kind
from training.examples import DATA, LABELLED, Example, blocks, examples, marked

_NAMES_THE_USER = ("User ", "User's ", "The user", "I ")


def _blocks(folder: str) -> list[list[str]]:
    return [block for file in sorted(DATA.glob(f"{folder}/*.txt")) for block in blocks(file, False)]


def _examples(folder: str, random: Random) -> list[Example]:
    return [
        example
        for file in sorted(DATA.glob(f"{folder}/*.txt"))
        for example in examples(file, random)
    ]


def bystanders(random: Random) -> Iterator[Example]:
    """Each old claim beside a note of another correction that a shortlist would take for it."""
    cases = _blocks("corrections")
    claims = [case[0][2:].partition("=>")[0].strip() for case in cases]
    notes = [(n, text) for n, case in enumerate(cases) for _, text in marked(case[1:])[::2]]
    models = Models()
    vectors, own = models.vectors([text for _, text in notes]), models.vectors(claims)
    for number, claim in enumerate(claims):
        # Another correction on the same matter may have true copies of this claim.
        is_apart = own @ own[number] < 0.45
        near = [n for n in (-vectors @ own[number]).argsort()[:200] if is_apart[notes[n][0]]]
        yield Example(Related, (notes[random.choice(near[:40])][1], claim), "compatible conflict")


def neighbours(random: Random) -> Iterator[Example]:
    """Entries on two matters of one workspace, alike enough for a shortlist to pair them."""
    files = sorted(DATA.glob("pairs/*-workspace-*.txt"))
    cases = [block for file in files for block in blocks(file, False)]
    models = Models()
    for earlier, later in pairwise(cases):
        ours, theirs = ([text for _, text in marked(case)] for case in (earlier, later))
        alike = models.vectors(ours) @ models.vectors(theirs).T
        first, second = divmod(random.choice((-alike).argsort(axis=None)[:4].tolist()), len(theirs))
        if random.random() < 0.6:
            yield Example(Related, (ours[first], theirs[second]), "compatible")


def retitled(random: Random) -> Iterator[Example]:
    """Entries that name the user under other headings, which leave their meaning the same."""
    entries = (line.split(" ", 2)[-1] for folder in _blocks("folders") for line in folder[1:])
    titles = sorted({entry.rpartition(" > ")[0] for entry in entries} - {""})

    def retitle(text: str) -> str:
        return f"{random.choice(titles)} > {text}" if text.startswith(_NAMES_THE_USER) else text

    own = [*_examples("corrections", random), *_examples("pairs", random)]
    named = [example for example in own if example.texts[0].startswith(_NAMES_THE_USER)]
    for example in random.sample(named, 450):
        yield example._replace(texts=(retitle(example.texts[0]), retitle(example.texts[1])))


def conflicts(random: Random) -> Iterator[Example]:
    """Repeats conflicts, since among so many harmless pairs the reader grows slow to see one."""
    own = _examples("pairs", random)
    return (example for example in own if example.answers == "conflict" and random.random() < 0.6)


def support(random: Random) -> Iterator[Example]:
    """Repeats remarks, since the rounds on workspaces have few, and the reader forgets."""
    cases = (examples(file, random) for file in sorted(LABELLED.glob("grounding-*tuning.jsonl")))
    yield from chain.from_iterable(cases)
    yield from (example for example in _examples("support", random) if random.random() < 0.45)


def lasting(random: Random) -> Iterator[Example]:
    """Both sides of corrections as lasting facts, and the labelled kinds."""
    sides = [side.strip() for case in _blocks("corrections") for side in case[0][2:].split("=>")]
    for text in random.sample(list(filter(None, sides)), 300):
        yield Example(KindChances, for_kind(text), "lasting")
    yield from _examples("kinds", random)
