"""The bulk index gives the same keywords as reading each text does."""

from random import Random

from memlens.language.bulk import index_for
from memlens.language.words import keywords


def test_the_bulk_index_finds_each_texts_keywords(monkeypatch):
    monkeypatch.setattr("memlens.language.bulk.BATCH_BYTES", 60)
    texts = [
        "Meet at 5 p.m. (or 17:30), on 2026-04-03.",
        "**Noor’s** café—see https://example.org/menu?day=1.",
        "",
        "I write C++ and C#; it costs $1,200.50!",
        "用户住在杭州。Meeting at 5pm",
    ]
    words = set().union(*map(keywords, texts))
    index = index_for(words, texts)
    for word in words:
        holders = [n for n, text in enumerate(texts) if word in keywords(text)]
        assert [n for n, _ in index.search([word], 10)] == holders, word


def test_the_bulk_index_cuts_chinese_and_japanese_as_each_text_is_cut():
    seeded = Random(1)
    pieces = [*"我是的目标了很猫住杭州⼈𠮷，。 ", "のために", "は", "コーヒー", "iPhone", "서울에"]
    texts = ["".join(seeded.choices(pieces, k=seeded.randrange(9))) for _ in range(2_000)]
    held = list(map(keywords, texts))
    words = set().union(*held)
    index = index_for(words, texts)
    for word in words:
        holders = [n for n, own in enumerate(held) if word in own]
        assert [n for n, _ in index.search([word], len(texts))] == holders, word
