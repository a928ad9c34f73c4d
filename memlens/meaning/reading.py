"""A statement as the models are given it."""

from dataclasses import dataclass
from functools import lru_cache

from memlens.language.statement import Cast, Part, Statement
from memlens.language.voice import first_person

# In words and sentences. A longer entry is a document, which these models misjudge.
LONGEST_SENTENCE = 30
MOST_SENTENCES = 6


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    part: Part
    # In the person's own voice.
    text: str


@lru_cache(maxsize=20_000)
def spoken(part: Part, cast: Cast) -> Sentence:
    return Sentence(part, first_person(part.text, cast.person))


def assertions(statement: Statement, cast: Cast) -> list[Sentence]:
    """Its sentences that assert something, and are short enough to judge."""
    return [
        spoken(part, cast)
        for part in statement.parts[:MOST_SENTENCES]
        if len(part.topic) <= LONGEST_SENTENCE
        if any(term.mode != "possible" for term in part.terms)
    ]
