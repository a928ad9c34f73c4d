"""Fits the weights of memlens/analysis/likelihood.py and ranking.py, on the tuning data only."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from benchmarks.attribution import TUNED_ON
from benchmarks.data import data_option, labelled, read_lines
from benchmarks.grounding import write_export
from memlens.analysis import likelihood, ranking
from memlens.analysis.archive import MessageArchive
from memlens.analysis.corpus import Corpus
from memlens.analysis.message_sources import MessageSources
from memlens.importing.dispatch import read_export
from memlens.judging.choice import available
from memlens.judging.local_models import Models
from memlens.reading.export import open_paths
from memlens.records import Claim
from memlens.runtime.progress import silent

RIDGE = 1.0
# The short cases are few beside the long conversations, so each counts for more.
CASE_WEIGHT = 2.0
NEWTON_STEPS = 25


class _Candidate(NamedTuple):
    features: dict[str, float]
    is_right: bool
    weight: float


@click.command()
@data_option
def main(data: Path) -> None:
    """Fits the models' weights, or with MEMLENS_ANALYSIS=words those for words alone."""
    models = available()
    examples = [example for name in TUNED_ON for example in _conversation(data, name, models)]
    if models:
        examples += _cases(models)
    names = list(ranking.WEIGHTS if models else likelihood.WEIGHTS)
    _print_fit(examples, names, RIDGE / 3 if models else RIDGE)


def _conversation(data: Path, name: str, models: Models | None) -> Iterator[_Candidate]:
    folder = data / "attribution" / name
    truth = {row["line"]: row["sources"] for row in read_lines(folder / "truth.jsonl")}
    for variant in ("undated", "dated"):
        yield from _examples(folder / variant, models, lambda c, said: said in truth[c.line], 1.0)


def _cases(models: Models) -> Iterator[_Candidate]:
    cases = labelled("grounding", tuning=True)
    chats = {case["memory"]: case["id"] for case in cases if case["origin"] != "unknown"}

    def is_right(claim: Claim, said: str) -> bool:
        return said.partition(":")[0] == chats.get(claim.text)

    with tempfile.TemporaryDirectory() as folder:
        write_export(Path(folder), cases, logged=False)
        yield from _examples(Path(folder), models, is_right, CASE_WEIGHT)


def _examples(
    export: Path, models: Models | None, is_right: Callable[[Claim, str], bool], weight: float
) -> Iterator[_Candidate]:
    with open_paths([export], frozenset()) as opened:
        records = read_export(opened, None, silent)
    corpus = Corpus(records, models)
    archive = MessageArchive(corpus)
    sources = MessageSources(corpus, archive)
    for claim in records.claims:
        sought, matches = sources.sought(claim), sources.candidates(claim)
        if sources.ranker and sought.spoken:
            matches = sources.ranker.shortlist(sought, matches, lambda _: True)
            rows = sources.ranker.features(sought, matches)
        else:
            rows = [] if models else [likelihood.features(archive, sought, m) for m in matches]
        for match, row in zip(matches, rows, strict=False):
            yield _Candidate(row, is_right(claim, match.message.native_id or ""), weight)


def _print_fit(examples: list[_Candidate], names: list[str], ridge: float) -> None:
    """Fits a logistic regression, and prints it as the constants that the product holds."""
    inputs = np.array([[1.0, *(example.features[name] for name in names)] for example in examples])
    right, counts = np.array([example[1:] for example in examples], dtype=float).T
    weights = np.zeros(inputs.shape[1])
    for _ in range(NEWTON_STEPS):
        predicted = 1 / (1 + np.exp(-inputs @ weights))
        slope = inputs.T @ (counts * (predicted - right)) + ridge * weights
        curvature = (inputs.T * (counts * predicted * (1 - predicted))) @ inputs
        weights -= np.linalg.solve(curvature + ridge * np.eye(len(weights)), slope)
    click.echo(f"BIAS = {weights[0]:.2f}\nWEIGHTS = {{")
    for name, weight in zip(names, weights[1:], strict=True):
        click.echo(f'    "{name}": {weight:.2f},')
    click.echo("}")


if __name__ == "__main__":
    main()
