"""Judges pairs of texts: by the reader if there are models, and otherwise by their words."""

from collections.abc import Iterable, Sequence

from memlens.judging.headed_text import HeadedText, parted, shown
from memlens.judging.local_models import Models
from memlens.judging.questions import KindChances, Related, Sort, TextPair, averaged, for_kind
from memlens.language.compare import Relation, conflicts, differ_literally, relation
from memlens.language.english import is_english
from memlens.language.statement import NOBODY, People, Statement, read

Pair = tuple[HeadedText, HeadedText]

# The least chances for two entries to be called the same, and in conflict.
SAME, CONFLICT = 0.75, 0.35
# A conflict of this chance is read the other way round too, which weeds out many false ones.
WORTH_TURNING = 0.25
# Outside English, an entry counts as lasting unless the reader is this sure that it is not.
SURE_ABROAD = 0.97


class Judge:
    def __init__(self, models: Models | None, people: People = NOBODY) -> None:
        self.models = models
        self.people = people

    def relations(self, pairs: Sequence[Pair], most_read: int | None = None) -> list[Relation]:
        """How each pair is related. The reader gets the first `most_read`, and words the rest."""
        stated = [(self._read(first), self._read(second)) for first, second in pairs]
        chances = self.chances(pairs[:most_read]) if self.models else []
        by_the_reader = [_verdict(*row) for row in zip(pairs, stated, chances, strict=False)]
        return [*by_the_reader, *(relation(*both) for both in stated[len(chances) :])]

    def conflicts(self, pairs: Sequence[Pair], least: float = CONFLICT) -> list[bool]:
        if not self.models:
            return [conflicts(self._read(first), self._read(second)) for first, second in pairs]
        return [chances.conflict >= least for chances in self.chances(pairs)]

    def chances(self, pairs: Sequence[Pair]) -> list[Related]:
        """How the longer text of each pair stands to the shorter, as the reader sees it."""
        assert self.models
        texts = [
            (shown(longer, self.people), shown(shorter, self.people))
            for shorter, longer in (sorted(pair, key=brevity) for pair in pairs)
        ]
        answers = self.models.read(Related, texts)
        suspect = [n for n, chances in enumerate(answers) if chances.conflict >= WORTH_TURNING]
        averages = read_both_ways(self.models, [texts[n] for n in suspect])
        for n, average in zip(suspect, averages, strict=True):
            answers[n] = average
        return answers

    def kinds(self, headed_texts: Iterable[HeadedText]) -> list[KindChances]:
        assert self.models
        return self.models.read(
            KindChances, [for_kind(shown(headed, self.people)) for headed in headed_texts]
        )

    def sorts(self, headed_texts: Sequence[HeadedText]) -> list[Sort]:
        """What each entry is. The sorter knows only English, so the reader takes the rest."""
        assert self.models
        english = [headed for headed in headed_texts if is_english(headed.text)]
        sorts = self.models.sort([parted(headed, self.people) for headed in english])
        known = dict(zip(english, sorts, strict=True))
        foreign = [headed for headed in headed_texts if headed not in known]
        for headed, kind in zip(foreign, self.kinds(foreign), strict=True):
            is_sure = kind.passing >= SURE_ABROAD or kind.junk >= SURE_ABROAD
            lasting, passing, junk = kind if is_sure else (1.0, 0.0, 0.0)
            known[headed] = Sort(lasting, 0.0, passing, 0.0, 0.0, junk)
        return [known[headed] for headed in headed_texts]

    def _read(self, headed: HeadedText) -> Statement:
        return read(headed.text, self.people, headed.about)


def read_both_ways(models: Models, pairs: Sequence[TextPair]) -> list[Related]:
    """How each pair's first text stands to its second, averaged over reading it in both orders."""
    answers = models.read(Related, [*pairs, *((second, first) for first, second in pairs)])
    turned = (back._replace(more=back.less, less=back.more) for back in answers[len(pairs) :])
    return list(map(averaged, answers, turned))


def brevity(headed: HeadedText) -> tuple[int, str, tuple[str, ...]]:
    return len(headed.text), headed.text, headed.titles


def _verdict(pair: Pair, statements: tuple[Statement, Statement], chances: Related) -> Relation:
    first, second = statements
    is_verbatim = first.key == second.key and pair[0].titles == pair[1].titles
    if chances.conflict >= CONFLICT and not is_verbatim:
        return "conflict"
    is_same = chances.overlaps >= SAME and not differ_literally(first.whole, second.whole)
    return "same" if is_same or is_verbatim else "unrelated"
