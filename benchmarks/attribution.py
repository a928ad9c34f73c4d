"""How often a pasted memory is traced to the right message."""

from collections import Counter
from pathlib import Path

import click

import memlens
from benchmarks.baselines import Bm25
from benchmarks.data import Row, data_option, method, read_lines, share, tuning_option

TUNED_ON = ("26", "30", "41")
_BEST_SOURCES = """
    SELECT c.line, c.origin, m.native_id FROM claims c JOIN messages m ON m.id = c.evidence
    WHERE c.layout = 'plain'
"""


@click.command()
@data_option
@tuning_option
def main(data: Path, tuning: bool) -> None:
    folders = [truth.parent for truth in sorted(data.glob("attribution/*/truth.jsonl"))]
    click.echo(method())
    for variant in ("undated", "dated"):
        counts: Counter[str] = Counter()
        for folder in (folder for folder in folders if (folder.name in TUNED_ON) == tuning):
            counts += _count(folder, variant)
        click.echo(variant)
        click.echo(f"  baseline, BM25:         {share(counts['baseline'], counts['sourced'])}")
        click.echo(f"  best source is right:   {share(counts['right'], counts['sourced'])}")
        click.echo(f"  of those given one:     {share(counts['right'], counts['linked'])}")
        click.echo(f"  planted, given a source: {share(counts['invented'], counts['planted'])}")


def _count(folder: Path, variant: str) -> Counter[str]:
    snapshot, truths = memlens.load(folder / variant), read_lines(folder / "truth.jsonl")
    links = {row["line"]: row for row in snapshot.rows(_BEST_SOURCES)}
    counts = Counter(baseline=_baseline(snapshot.rows("FROM messages"), truths, variant == "dated"))
    for truth in truths:
        link = links.get(truth["line"])
        if truth["sources"]:
            right = link is not None and link["native_id"] in truth["sources"]
            counts.update(sourced=1, linked=link is not None, right=right)
        else:
            counts.update(planted=1, invented=link is not None)
    return counts


def _baseline(messages: list[Row], truths: list[Row], dated: bool) -> int:
    """How many BM25 gets right, at the threshold that links a tenth of the planted memories."""
    index = Bm25([message["text"] for message in messages])

    def best(truth: Row) -> tuple[float, str]:
        scored = (
            (index.score(truth["text"], number), message["native_id"])
            for number, message in enumerate(messages)
            if not dated or f"{message['time']:%Y-%m-%d}" == truth["date"]
        )
        return max(scored, default=(0.0, ""))

    best_matches = [(*best(truth), truth["sources"]) for truth in truths]
    planted = sorted(score for score, _, sources in best_matches if not sources)
    least = planted[len(planted) * 9 // 10]
    return sum(score > least and message in sources for score, message, sources in best_matches)


if __name__ == "__main__":
    main()
