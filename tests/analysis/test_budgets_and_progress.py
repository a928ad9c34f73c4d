"""What keeps a large analysis quick: clustering, budgets and progress."""

import gc
from itertools import product

import pytest

from memlens.analysis import analyse, shortlist
from memlens.analysis.corpus import Budget, Corpus
from memlens.judging.questions import Related
from memlens.records import Claim, File, Message, Records, View
from memlens.runtime import steps
from memlens.runtime.progress import silent

WORDS = ["".join(letters) for letters in product("bdgkp", "aeiou", "lmnr", "aou", "ktp")]


def records(memories, said=()):
    view = View(
        layout="l", name="v", title="V", stage="memory", reach="standing", known="ran", rule=""
    )
    claims = [
        Claim(id=f"c{n}", view=view, path="a", text=text, reach=reach)
        for n, (text, reach) in enumerate(memories)
    ]
    place = {"native_id": None, "session": "s", "speaker": "user", "time": None, "path": "a"}
    messages = [Message(id=f"m{n}", text=text, position=n, **place) for n, text in enumerate(said)]
    return Records([view], [File(path="a", layout="l")], messages, claims)


def test_a_thousand_longer_copies_all_find_their_cluster():
    texts = [
        "Prefers Cedar for every project",
        *(f"Prefers Cedar for every project, {w}" for w in WORDS),
    ]
    analysis = analyse(records((text, "standing") for text in texts), silent)
    assert len({assessment.cluster for assessment in analysis.assessments}) == 1


def test_a_budget_goes_to_what_is_standing_and_counts_the_rest(monkeypatch):
    monkeypatch.setattr(shortlist, "MOST_SEARCHED", 1)
    memories = [
        ("Grows heirloom tomatoes beside rhubarb, kale, leeks and sorrel.", "retrievable"),
        ("Keeps bees on the roof.", "retrievable"),
        ("Plays baroque oboe beside fiddle, harp, lute and drums.", "standing"),
    ]
    said = ["Heirloom tomatoes grow.", "I keep bees on the roof.", "I play baroque oboe."]
    analysis = analyse(records(memories, [*said, "x" * 20_001]), silent)
    assert {(link.src, link.dst) for link in analysis.links} == {("c1", "m1"), ("c2", "m2")}
    assert [method.text for method in analysis.methods] == [
        "Long messages of which only the first 20,000 characters were searched: 1.",
        "Memories for which only a source in nearly the same words was sought: 2.",
    ]


def test_progress_never_goes_back_and_cancels_in_any_step(monkeypatch):
    monkeypatch.setattr(steps, "_SECONDS_BETWEEN", 0)
    export = records([("Keeps bees on the roof.", "standing")], ["I keep bees on the roof."])
    reports, usual = [], gc.get_threshold()
    analyse(export, lambda *report: reports.append(report))
    shares = [share for _, share in reports]
    assert shares == sorted(shares)
    assert 0 == shares[0] < 0.9 < shares[-1] <= 1
    for last in dict(reports):

        def cancel(step, _share, last=last):
            if step == last:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            analyse(export, cancel)
        assert gc.get_threshold() == usual


class SeesNoConflict:
    def read(self, _question, texts):
        return [Related(0, 0, 0, 0, 1)] * len(texts)


@pytest.mark.parametrize(
    ("models", "then_words", "verdicts", "limits"),
    [
        (None, False, [True, True, True], []),
        (SeesNoConflict(), False, [False, False, False], ["Unread: 2."]),
        (SeesNoConflict(), True, [False, True, True], ["Unread: 2."]),
    ],
)
def test_the_reader_judges_conflicts_within_its_budget(models, then_words, verdicts, limits):
    export = records([("Drinks coffee.", "standing"), ("Does not drink coffee.", "standing")])
    corpus, pairs = Corpus(export, models), [tuple(export.claims)] * 3
    assert corpus.in_conflict(pairs, 0.5, Budget(1, "Unread"), then_words) == verdicts
    assert corpus.limits == limits
