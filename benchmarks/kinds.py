"""How well lasting facts are told from passing notes and junk."""

import click

import memlens
from benchmarks.data import LABELLED, as_markdown, method, share
from memlens.judging.choice import available
from memlens.runtime.scratch import scratch_folder
from training.examples import marked

_JUNK = "SELECT line FROM claims WHERE id IN (SELECT claim FROM findings WHERE rule = 'junk')"


@click.command()
def main() -> None:
    click.echo(method())
    cases = marked((LABELLED / "kinds-frozen.txt").read_text(encoding="utf-8").splitlines())
    text, lines = as_markdown([entry for _, entry in cases])
    with scratch_folder() as folder:
        (folder / "MEMORY.md").write_text(text, encoding="utf-8")
        flagged = {row["line"] for row in memlens.load(folder).rows(_JUNK)}
    junk = {line for line, (mark, _) in zip(lines, cases, strict=True) if mark == "J"}
    precision, recall = (share(len(junk & flagged), len(whole)) for whole in (flagged, junk))
    click.echo(f"The junk rule: precision {precision}, recall {recall}")
    if models := available():
        entries = (entry.rpartition(" > ") for _, entry in cases)
        sorts = models.sort([(text, headings) for headings, _, text in entries])
        kinds = ((sort.fact + sort.rule, sort.passing, sort.junk) for sort in sorts)
        marks = ("LPJ"[kind.index(max(kind))] for kind in kinds)
        right = sum(own == mark for own, (mark, _) in zip(marks, cases, strict=True))
        click.echo(f"The sorter's likeliest kind is right: {share(right, len(cases))}")


if __name__ == "__main__":
    main()
