"""How well two statements are judged the same or in conflict."""

from collections.abc import Sequence
from pathlib import Path

import click

import memlens
from benchmarks.baselines import by_overlap
from benchmarks.data import Row, data_option, labelled, method, read_lines, share, tuning_option

# The opening rows of each file were read while the patterns were written, so none is held out.
PAIRS_READ, UPDATES_READ = 300, 14
# Each outdated preference is also set against the current ones of these later rows.
MISMATCHES = (11, 37)


@click.command()
@data_option
@tuning_option
def main(data: Path, tuning: bool) -> None:
    click.echo(method())
    outside = _part(read_lines(data / "pairs" / "dialogue-nli.jsonl"), 3, PAIRS_READ, tuning)
    for title, rows in (("Dialogue NLI", outside), ("Model-labelled", labelled("pairs", tuning))):
        click.echo(title)
        for name, judged in _judged([(row["a"], row["b"]) for row in rows]).items():
            for label in ("same", "conflict"):
                truth = [row["label"] == label for row in rows]
                right = sum(
                    is_so and verdict == label for verdict, is_so in zip(judged, truth, strict=True)
                )
                precision, recall = share(right, judged.count(label)), share(right, sum(truth))
                click.echo(f"  {name}, {label}: precision {precision}, recall {recall}")
    _updates(_part(read_lines(data / "updates" / "memsyco.jsonl"), 2, UPDATES_READ, tuning))


def _updates(rows: list[Row]) -> None:
    click.echo("MemSyco-Bench")
    old, new = ([" ".join(row[side]) for row in rows] for side in ("outdated", "current"))
    for title, shifts in (("outdated and current", (0,)), ("mismatched", MISMATCHES)):
        pairs = [(text, new[(n + by) % len(new)]) for n, text in enumerate(old) for by in shifts]
        for name, judged in _judged(pairs).items():
            flagged = share(judged.count("conflict"), len(pairs))
            click.echo(f"  {name}, {title} seen as a conflict: {flagged}")


def _judged(pairs: list[tuple[str, str]]) -> dict[str, Sequence[str]]:
    return {"baseline": [by_overlap(*pair) for pair in pairs], "memlens": memlens.relate(pairs)}


def _part(rows: list[Row], every: int, read: int, tuning: bool) -> list[Row]:
    """The rows that were tuned on, which are one in `every`, or else the held-out rows."""
    return rows[::every] if tuning else [r for n, r in enumerate(rows) if n % every and n >= read]


if __name__ == "__main__":
    main()
