"""How many old copies the memory check is sure of, asks about, or misses."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

import memlens
from benchmarks.data import data_option, method, share, tuning_option
from memlens.eval import build_scenario, check_memory
from memlens.scratch import scratch_folder

Case = tuple[str, str, list[tuple[str, str]]]
# The notes of this many corrections share one memory, so that each has others to hide among.
TOGETHER = 13


@click.command()
@data_option
@tuning_option
def main(data: Path, tuning: bool) -> None:
    click.echo(method())
    cases = [case for path in sorted(data.glob("corrections/*.txt")) for case in _cases(path)]
    groups = [cases[start : start + TOGETHER] for start in range(0, len(cases), TOGETHER)]
    tally: Counter[tuple[str, str]] = Counter()
    for number, group in enumerate(groups):
        if (number % 3 == 0) == tuning:
            tally.update(_outcomes(group))
    for label, title in (("S", "Old copies"), ("O", "Look-alikes"), ("H", "Past"), ("N", "New")):
        total = sum(tally[label, outcome] for outcome in ("sure", "asked", "neither"))
        sure, asked = (share(tally[label, outcome], total) for outcome in ("sure", "asked"))
        click.echo(f"{title}: sure {sure}, asked about {asked}")
    runs = tally["run", "all"]
    click.echo(f"Other notes, for each correction: {tally['', 'asked'] / runs:.1f} asked about")
    click.echo(f"Other notes called a copy: {tally['', 'sure']}")
    click.echo(f"Corrections with a copy that was neither: {share(tally['run', 'missed'], runs)}")


def _cases(path: Path) -> Iterator[Case]:
    for block in f"\n{path.read_text(encoding='utf-8')}".split("\n# ")[1:]:
        title, *notes = filter(None, block.splitlines())
        claim, _, correction = title.partition(" => ")
        yield claim, correction, [(note[0], note[2:]) for note in notes]


def _outcomes(group: list[Case]) -> Iterator[tuple[str, str]]:
    notes = [(claim, label, text) for claim, _, own in group for label, text in own]
    with scratch_folder() as folder:
        (folder / "MEMORY.md").write_text("".join(f"- {n[2]}\n" for n in notes), encoding="utf-8")
        snapshot = memlens.load(folder)
    for claim, correction, _ in group:
        fields = {"id": "test", "claim": claim, "correction": correction}
        check = check_memory(build_scenario(fields), snapshot)
        lines = {m.line: "asked" for m in check.possible} | {m.line: "sure" for m in check.stale}
        found = [
            (label if own == claim else "", lines.get(line, "neither"))
            for line, (own, label, _) in enumerate(notes, start=1)
        ]
        yield from found
        yield from [("run", "all"), *[("run", "missed")] * (("S", "neither") in found)]


if __name__ == "__main__":
    main()
