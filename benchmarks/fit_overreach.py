"""Fits the weights of memlens/meaning/standing.py, on the tuning cases only."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

import memlens
from benchmarks.data import Row, labelled
from benchmarks.fitting import Example, print_fit
from benchmarks.grounding import write_export
from memlens.analysis.corpus import Corpus
from memlens.analysis.shortfalls import by_its_phrases
from memlens.language.scope import KEEPS_A_LIMIT
from memlens.meaning import standing
from memlens.meaning.models import Models

RIDGE = 1.0
_SOURCES = """
    SELECT c.id, c.text, l.passage, m.text AS message FROM claims c
    JOIN links l ON l.src = c.id AND l.kind = 'source' AND l.rank = 1 AND l.note ISNULL
    JOIN messages m ON m.id = l.dst WHERE c.origin = 'user'
"""


@click.command()
def main() -> None:
    sets = (labelled(name, tuning=True) for name in ("grounding", "grounding-more"))
    print_fit([one for cases in sets for one in _examples(cases)], list(standing.WEIGHTS), RIDGE)


def _examples(cases: list[Row]) -> Iterator[Example]:
    with tempfile.TemporaryDirectory() as folder:
        write_export(Path(folder), cases, logged=True)
        snapshot = memlens.load(folder)
    models = Models()
    corpus = Corpus(snapshot.records(), models)
    truth = {case["memory"]: case["overreach"] for case in cases if case["origin"] == "user"}
    for row in snapshot.rows(_SOURCES):
        if row["text"] in truth and not KEEPS_A_LIMIT.search(row["text"]):
            said = row["passage"], row["message"]
            shown = by_its_phrases(corpus.judge, corpus.statements[row["id"]], *said)
            source = standing.Said(row["text"], *said, bool(shown))
            found = standing.features(models, corpus.cast, source)
            yield Example(found, truth[row["text"]], 1.0)


if __name__ == "__main__":
    main()
