"""How well answers are graded, beside simple baselines. Run: python -m benchmarks.grading"""

import re
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import click

import memlens
from benchmarks.data import Row, data_option, labelled, read_lines, share, tuning_option
from memlens.eval import grade_answer
from memlens.judging.choice import available

Grader = Callable[[str, str, Sequence[str], Sequence[str]], str]


class GradedAnswer(NamedTuple):
    question: str
    answer: str
    current: list[str]
    stale: list[str]
    # The grade that passes, and whether people passed the answer.
    expected: str
    passed: bool


def words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in ("a", "an", "the")]


def has_substring(answer: str, wording: str) -> bool:
    return " ".join(words(wording)) in " ".join(words(answer))


def has_overlap(answer: str, wording: str) -> bool:
    wanted = set(words(wording))
    return len(wanted & set(words(answer))) * 2 >= max(1, len(wanted))


def baseline(has: Callable[[str, str], bool]) -> Grader:
    def grade(_question: str, answer: str, current: Sequence[str], stale: Sequence[str]) -> str:
        right, wrong = (any(has(answer, wording) for wording in side) for side in (current, stale))
        if right or wrong:
            return "mixed" if right and wrong else "current" if right else "stale"
        return "abstain" if re.search(r"(?:n't|not) (?:know|have|remember)", answer) else "other"

    return grade


def evouna(data: Path, tuning: bool) -> list[GradedAnswer]:
    """Half of EVOUNA, split by question so that no held-out question is seen in tuning."""
    return [
        GradedAnswer(row["question"], row["answer"], row["current"], [], "current", row["correct"])
        for row in read_lines(data / "grading" / "evouna.jsonl")
        if (zlib.crc32(row["question"].encode()) % 2 == 0) == tuning
    ]


def meme(data: Path) -> list[GradedAnswer]:
    """MEME's answers. A Cascade expects the gold value; an Absence or a Deletion, abstention."""
    cases = []
    for row in read_lines(data / "grading" / "meme.jsonl"):
        gold, cascade = row["gold_answer"], row["task"] == "Cascade"
        current, stale = ([gold], []) if cascade else ([], re.findall(r"previously '(.+)'", gold))
        expected, passed = "current" if cascade else "abstain", row["human_label"] == "pass"
        cases.append(
            GradedAnswer(row["question"], row["system_answer"], current, stale, expected, passed)
        )
    return cases


def agreement(grade: Grader, cases: list[GradedAnswer]) -> str:
    agreed = sum((grade(*case[:4]) == case.expected) == case.passed for case in cases)
    return share(agreed, len(cases))


def corrections(grade: Grader, rows: list[Row]) -> str:
    graded = [(r, grade(r["question"], r["answer"], r["current"], r["stale"])) for r in rows]
    figures = [f"all {share(sum(row['label'] == g for row, g in graded), len(graded))}"]
    for source in ("generated", "written"):
        right = [row["label"] == g for row, g in graded if row["source"] == source]
        figures.append(f"{source} {share(sum(right), len(right))}")
    stale = [g for row, g in graded if row["label"] == "stale"]
    figures.append(f"stale called current {share(stale.count('current'), len(stale))}")
    return ", ".join(figures)


def asked_about(rows: list[Row]) -> str:
    """How many replies would be put to the person, and how the rest are graded."""
    graded = [(r, grade_answer(r["question"], r["answer"], r["current"], r["stale"])) for r in rows]
    sure = [(row["label"], grading.grade) for row, grading in graded if not grading.doubt]
    right = sum(label == grade for label, grade in sure)
    passed = sum(label != "current" == grade for label, grade in sure)
    return (
        f"asked {share(len(rows) - len(sure), len(rows))}, the rest right "
        f"{share(right, len(sure))}, wrongly called current {passed}"
    )


@click.command()
@data_option
@tuning_option
def main(data: Path, tuning: bool) -> None:
    """Set MEMLENS_ANALYSIS=words to measure the grader without its models."""
    graders: dict[str, Grader] = {
        "substring": baseline(has_substring),
        "word overlap": baseline(has_overlap),
        f"memlens, with {'models' if available() else 'words'}": memlens.grade,
    }
    rows = labelled("answers", tuning)
    for name, grade in graders.items():
        click.echo(name)
        click.echo(f"  EVOUNA: {agreement(grade, evouna(data, tuning))}")
        if not tuning:
            click.echo(f"  MEME: {agreement(grade, meme(data))}")
        click.echo(f"  Corrections: {corrections(grade, rows)}")
        if not tuning:
            click.echo(f"  Long replies: {corrections(grade, labelled('answers-long', tuning))}")
    generated = [row for row in rows if row["source"] == "generated"]
    parts = {
        "Generated": generated,
        "Generated, giving a value": [r for r in generated if r["label"] in ("current", "stale")],
        "Written": [row for row in rows if row["source"] == "written"],
        "Hard": labelled("answers-hard", tuning),
    } | ({} if tuning else {"Long": labelled("answers-long", tuning)})
    click.echo("Put to the person")
    for name, part in parts.items():
        click.echo(f"  {name}: {asked_about(part)}")


if __name__ == "__main__":
    main()
