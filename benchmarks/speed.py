"""Measures the table of docs/accuracy.md in one run: `python -m benchmarks.speed`."""

import statistics
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks.invented.chats import write_chats
from benchmarks.invented.workspace import write_workspace
from benchmarks.timing import Timing, timed, timed_import
from memlens.judging.choice import available

MEGABYTES, MEMORIES, STATEMENTS = 500, 500, 50_000
_LOAD = "import json, sys; json.load(open(sys.argv[1], encoding='utf-8'))"


@dataclass(frozen=True, slots=True)
class Figure:
    work: str
    got: float
    target: float
    unit: str
    note: str = ""

    def __str__(self) -> str:
        verdict = "met" if self.got <= self.target else "**missed**"
        cells = (self.work, f"{self.got:.2f}{self.unit}", f"{self.target:g}{self.unit}", verdict)
        return f"| {' | '.join(cells)} | {self.note} |"


class SpeedRun:
    def __init__(self, exports: Path, home: Path, scale: float, with_models: bool) -> None:
        self._exports, self._home, self._scale = exports, home, scale
        self._with_models = with_models

    def chats(self) -> Iterator[Figure]:
        whole, tenth = self._chats(1), self._chats(0.1)
        file = whole / "export" / "conversations.json"
        bare = statistics.median(timed(self._home, "-c", _LOAD, file).seconds for _ in range(3))

        def against_bare(
            work: str, took: float, run: Timing, times: int, gb: float
        ) -> list[Figure]:
            note = f"{took:.1f} s, against {bare:.1f} s for `json.load`. {_left_out(run)}".strip()
            return [
                Figure(work, took / bare, times, "×", note),
                Figure(f"{work}: memory", run.gigabytes, gb, " GB"),
            ]

        alone = self._import(whole / "export", "chats", "words")
        yield from against_bare("Chats, browsable", alone.browsable, alone, 2, 1)
        words = self._import(whole, "chats", "words")
        yield from against_bare("Chats and memories, on words", words.seconds, words, 4, 1.5)
        yield _growth("Chats, on words", self._import(tenth, "tenth", "words"), words)
        if self._with_models:
            run = self._import(whole, "chats", "models")
            yield from against_bare("Chats and memories, with models", run.seconds, run, 10, 1.5)

    def workspace(self) -> Iterator[Figure]:
        words = self._import(self._workspace(1), "workspace", "words")
        yield Figure("Workspace, browsable", words.browsable, 10, " s")
        yield Figure("Workspace, on words", words.seconds, 20, " s", _left_out(words))
        tenth = self._import(self._workspace(0.1), "tenth", "words")
        yield _growth("Workspace, on words", tenth, words)
        if self._with_models:
            first = self._import(self._workspace(1), "workspace", "models")
            yield Figure("Workspace, with models", first.seconds, 120, " s", _left_out(first))
            again = self._import(self._workspace(1, changed=0.01), "changed", "models")
            note = f"{again.seconds:.1f} s"
            yield Figure("Again after 1% changed", again.seconds / first.seconds, 0.25, "×", note)

    def commands(self, snapshot: str) -> Iterator[Figure]:
        query = "SELECT origin, count(*) FROM claims GROUP BY origin"
        for arguments, target in ((["--help"], 0.3), (["sql", snapshot, query], 1)):
            runs = [timed(self._home, "-m", "memlens", *arguments).seconds for _ in range(5)]
            work = " ".join(["memlens", *arguments[:2]])
            yield Figure(f"`{work}`", statistics.median(runs), target, " s", "Median of five")

    def pages(self, snapshot: str) -> Iterator[Figure]:
        from benchmarks.pages import measure

        (_, first), *others = measure(self._home, snapshot).items()
        yield Figure(f"First page, {snapshot}", first, 4, " s")
        others.sort(key=lambda step: -step[1])
        slow = [step for step in others if step[1] > 1] or others[:1]
        note = "; ".join(f"{name} {seconds:.1f} s" for name, seconds in slow)
        median = statistics.median(seconds for _, seconds in others)
        note = f"{note}. The median of {len(others)} is {median:.2f} s"
        yield Figure(f"Slowest page or click, {snapshot}", others[0][1], 1, " s", note)

    def _import(self, path: Path, name: str, method: str) -> Timing:
        return timed_import(self._home, path, name, method)

    def _chats(self, share: float) -> Path:
        share *= self._scale
        if not (folder := self._exports / f"chats-{MEGABYTES * share:g}").exists():
            write_chats(folder, MEGABYTES * share, max(2, round(MEMORIES * share)), seed=1)
        return folder

    def _workspace(self, share: float, changed: float = 0.0) -> Path:
        statements = round(STATEMENTS * share * self._scale)
        if not (folder := self._exports / f"workspace-{statements}-{changed:g}").exists():
            write_workspace(folder, statements, seed=1, changed=changed)
        return folder


def _growth(work: str, tenth: Timing, whole: Timing) -> Figure:
    note = f"A tenth takes {tenth.seconds:.1f} s"
    return Figure(f"{work}: ten times the input", whole.seconds / tenth.seconds, 12, "×", note)


def _left_out(run: Timing) -> str:
    return " ".join(run.notes)


@click.command()
@click.option("--only", type=click.Choice(["chats", "workspace"]), help="Measure one export.")
@click.option("--scale", default=1.0, help="Shrink the exports. The targets are for full size.")
@click.option("--words", is_flag=True, help="Leave out what needs the models.")
@click.option("--no-pages", is_flag=True, help="Leave out what needs Chromium.")
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the exports here, for reuse.")
def main(only: str | None, scale: float, words: bool, no_pages: bool, keep: Path | None) -> None:
    """Print each figure beside its target, as a Markdown table. Run it on idle cores."""
    if not words and not available():
        raise click.UsageError("The models cannot be used. Add --words.")
    click.echo("| Work | Reached | Target | | Note |\n|---|---|---|---|---|")
    for name in [only] if only else ["chats", "workspace"]:
        with tempfile.TemporaryDirectory() as scratch:
            bench = SpeedRun(keep or Path(scratch), Path(scratch, "home"), scale, not words)
            steps = [bench.chats() if name == "chats" else bench.workspace(), bench.commands(name)]
            for step in steps if no_pages else [*steps, bench.pages(name)]:
                for figure in step:
                    click.echo(figure)


if __name__ == "__main__":
    main()
