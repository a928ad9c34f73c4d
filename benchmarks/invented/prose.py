"""Varied text: a long-tailed vocabulary, so that few sentences repeat and no cache hides work."""

import itertools
import random
from dataclasses import dataclass

_COMMON = """
    the to and of a in is you that it for with on this as can be or your are I if not an by at from
    have use will but more we when which so like one each do also make about how what my some into
    should time just they then need would there was all than here work only first good new way keep
    help want because other before after between most very try check add take still set plan start
    week day home note list change idea question example step problem team project code file test
    data report budget meeting garden recipe trip train flight hotel school book music coffee bread
    doctor price order client server design letter photo camera bicycle kitchen winter summer river
    morning evening family sister brother friend office market ticket lesson course paint wood paper
    simple quick small large early late careful common better cheap quiet useful clear safe short
""".split()  # noqa: SIM905
_ONSETS = "b br c ch d dr f g gl h j k l m n p pl r s sh st t tr v w z".split()  # noqa: SIM905
_VOWELS = "a e i o u ai ea oo".split()  # noqa: SIM905
_ENDINGS = ("", "", "n", "r", "l", "t", "m", "ck", "nd", "ing", "er", "ed", "s")
_INVENTED_WORDS = 120_000
_ORNAMENTS = ("’", " — ", " café ", " 🙂", " → ", " 東京 ")

# Each fact as memory states it, as a copy rewords it, and as the person said it.
_FACTS = (
    ("Prefers {V} for {a} {b} work.", "Likes to use {V} for {a} {b} work.",
     "I prefer {V} for {a} {b} work."),
    ("{N} lives in {V}, near the {a} {b}.", "{N} is based in {V}, near the {a} {b}.",
     "{N} lives in {V} now, near the {a} {b}."),
    ("The {a} {b} server listens on port {n}.", "Port {n} is used by the {a} {b} server.",
     "Our {a} {b} server listens on port {n}."),
    ("{N} works at {V} as a {a} {b} designer.", "{N} is a {a} {b} designer at {V}.",
     "My friend {N} works at {V} as a {a} {b} designer."),
    ("The {a} {b} budget for {N} is {n} euros.", "{N} has a {a} {b} budget of {n} euros.",
     "Keep the {a} {b} budget for {N} at {n} euros."),
    ("Always ask {V} before changing the {a} {b}.", "Check with {V} before changing the {a} {b}.",
     "Please always ask {V} before changing the {a} {b}."),
    ("{N} is allergic to {a} and never eats {b} {v}.", "{N} has a {a} allergy and avoids {b} {v}.",
     "{N} is allergic to {a}, and never eats {b} {v}."),
    ("Project {N} keeps its {a} {b} files in {V}, because {tail}.",
     "The {a} {b} files of project {N} are kept in {V}, since {tail}.",
     "For project {N} we keep the {a} {b} files in {V}, because {tail}."),
    ("{N} wants the {a} {b} to be {v}: {tail}.", "{N} asked for a {v} {a} {b}: {tail}.",
     "{N} told me that the {a} {b} should be {v}: {tail}."),
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class InventedFact:
    stated: str
    reworded: str
    said: str
    # The same subject with another value.
    contradicted: str


class Prose:
    def __init__(self, seed: int | str) -> None:
        self.random = random.Random(seed)
        vocabulary = random.Random(0)
        self._rare = list(dict.fromkeys(_word(vocabulary) for _ in range(_INVENTED_WORDS)))
        self._words = [*_COMMON, *self._rare]
        # Zipf's law, which real text follows.
        ranks = range(2, len(self._words) + 2)
        self._weights = list(itertools.accumulate(1 / rank**1.1 for rank in ranks))

    def words(self, number: int) -> str:
        return " ".join(self.random.choices(self._words, cum_weights=self._weights, k=number))

    def sentence(self) -> str:
        return self.words(self.random.randint(5, 22)).capitalize() + self.random.choice("....?!")

    def paragraphs(self, sentences: int) -> str:
        breaks = (" ", " ", " ", "\n\n", "\n- ")
        text = "".join(self.sentence() + self.random.choice(breaks) for _ in range(sentences))
        # One such character doubles or quadruples a string's size in memory.
        ornament = self.random.choice(_ORNAMENTS) if self.random.random() < 0.5 else ""
        return text.rstrip("\n- ") + ornament

    def fact(self) -> InventedFact:
        stated, reworded, said = self.random.choice(_FACTS)
        slots = {
            "N": self._term().title(),
            "a": self._term(),
            "b": self.random.choice(_COMMON[90:]),
            "tail": self.words(self.random.randint(4, 14)),
        }
        value, other = self._value(), self._value()
        wordings = (wording.format(**slots, **value) for wording in (stated, reworded, said))
        return InventedFact(*wordings, contradicted=stated.format(**slots, **other))  # type: ignore[misc]

    def _term(self) -> str:
        """A name or a thing. Some come up again and again; most only once or twice."""
        return self._rare[int(len(self._rare) ** self.random.uniform(0.25, 1)) - 1]

    def _value(self) -> dict[str, object]:
        return {"V": self._term().title(), "v": self._term(), "n": self.random.randint(1024, 65000)}


def _word(chance: random.Random) -> str:
    syllables = chance.choice((1, 2, 2, 2, 3))
    stem = "".join(chance.choice(_ONSETS) + chance.choice(_VOWELS) for _ in range(syllables))
    return stem + chance.choice(_ENDINGS)
