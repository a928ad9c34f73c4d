"""How many old copies the memory check is sure of, asks about, or misses."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

import click

import memlens
from benchmarks.data import LABELLED, as_markdown, method, share, tuning_option
from memlens.eval import build_scenario, check_memory
from memlens.runtime.scratch import scratch_folder
from training.examples import DATA, blocks, marked

# The notes of this many corrections share one memory, so that each has others to hide among.
TOGETHER = 12
_TITLES = {"S": "Old copies", "O": "Look-alikes", "H": "Past", "N": "New"}


@click.command()
@tuning_option
def main(tuning: bool) -> None:
    click.echo(method())
    if tuning:
        files = sorted(DATA.glob("corrections/*.txt"))
        cases = [block for file in files for block in blocks(file, held_out=True)]
        cases = [block for block in cases if " => " in block[0]]
    else:
        file = LABELLED / "corrections-frozen.txt"
        cases = [*blocks(file, held_out=False), *blocks(file, held_out=True)]
    groups = (cases[start : start + TOGETHER] for start in range(0, len(cases), TOGETHER))
    runs = [outcomes for group in groups for outcomes in _outcomes(group)]
    tally = sum(runs, Counter[tuple[str, str]]())
    for label, title in _TITLES.items():
        total = sum(tally[label, outcome] for outcome in ("sure", "asked", "neither"))
        sure, asked = (share(tally[label, outcome], total) for outcome in ("sure", "asked"))
        click.echo(f"{title}: sure {sure}, asked about {asked}")
    click.echo(f"Other notes, a correction: {tally['', 'asked'] / len(runs):.1f} asked about")
    click.echo(f"Other notes called a copy: {tally['', 'sure']}")
    to_settle = median(sum(run[label, "asked"] for label in ("", *_TITLES)) for run in runs)
    click.echo(f"To settle, at the median: {to_settle}")
    missed = sum(bool(run["S", "neither"]) for run in runs)
    click.echo(f"Corrections with a copy that was neither: {share(missed, len(runs))}")


def _outcomes(group: list[list[str]]) -> Iterator[Counter[tuple[str, str]]]:
    notes = [(block[0], mark, text) for block in group for mark, text in marked(block[1:])]
    text, lines = as_markdown([note for _, _, note in notes])
    with scratch_folder() as folder:
        (folder / "MEMORY.md").write_text(text, encoding="utf-8")
        snapshot = memlens.load(folder)
    for title, *_ in group:
        claim, _, correction = (side.strip() for side in title[2:].partition("=>"))
        fields = {"id": "test", "claim": claim, "correction": correction}
        check = check_memory(build_scenario(fields), snapshot)
        outcomes = {m.line: "asked" for m in check.possible} | {m.line: "sure" for m in check.stale}
        yield Counter(
            (mark.replace("=", "S") if own == title else "", outcomes.get(line, "neither"))
            for line, (own, mark, _) in zip(lines, notes, strict=True)
        )


if __name__ == "__main__":
    main()
