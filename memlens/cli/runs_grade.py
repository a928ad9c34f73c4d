"""The `runs grade` command, for the replies that the grader could not read."""

import sys
from typing import TYPE_CHECKING, Any

import click

from memlens.cli import output
from memlens.cli.eval import printing
from memlens.cli.eval.report_files import report_options, write_reports
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.eval import Answer, Result


@click.command()
@click.argument("name", metavar="RUN")
@click.option(
    "--set",
    "grades",
    metavar="REPLY=GRADE",
    multiple=True,
    help="Grade a reply without being asked, as in 0:after:0=current. The grade none withdraws"
    " yours. Can be repeated.",
)
@report_options
def grade(name: str, grades: tuple[str, ...], **reports: Any) -> None:
    """Grade the replies that memlens could not read.

    RUN is a run's name, any part that only it has, or "last". On a terminal it asks about one reply
    at a time. Elsewhere it lists them, each with its REPLY: the probe, arm and repeat. A GRADE is
    current, stale, mixed, abstain or other.

    JSON: as for `memlens eval`.
    """
    from memlens.eval import open_run, save_run, to_grade

    result = open_run(name)
    for setting in grades:
        _set(result, setting)
    if grades:
        save_run(result)
    elif _has_terminal() and not reports["as_json"]:
        _ask(result)
    if not reports["as_json"]:
        printing.say_check(result.check)
        printing.say_result(result)
        for answer in to_grade(result):
            _show(result, answer)
            output.say(f"  Grade it with: --set {_reply_name(answer)}=GRADE\n")
    write_reports([result], **reports)
    raise SystemExit(result.status)


def _has_terminal() -> bool:
    return sys.stdin.isatty()


def _reply_name(answer: "Answer") -> str:
    return f"{answer.probe}:{answer.arm}:{answer.repeat}"


def _set(result: "Result", setting: str) -> None:
    from memlens.eval import GRADES, override

    replies = {_reply_name(a): a for outcome in result.probes for a in outcome.answers if a.text}
    name, _, word = setting.partition("=")
    choices = {"none": None} | {grade: grade for grade in GRADES}
    if name not in replies:
        raise MemlensError(f"This run has no reply “{name}”. Name one as in 0:after:0=current.")
    if word not in choices:
        raise MemlensError(f"“{word}” is no grade. Use {', '.join(GRADES)} or none.")
    override(result, replies[name], choices[word])


def _ask(result: "Result") -> None:
    """Ask for each missing grade. One can make others needless, so the list is redone each time."""
    from memlens.eval import GRADES, override, save_run, to_grade, wording

    skipped: list[Answer] = []
    while answer := next((a for a in to_grade(result) if a not in skipped), None):
        _show(result, answer)
        for grade in GRADES:
            output.say(f"    {grade:<9}{wording.GRADE_TITLES[grade]}")
        choices = click.Choice([*GRADES, "skip"], case_sensitive=False)
        chosen = click.prompt("  Your grade", "skip", type=choices, show_choices=False)
        if chosen == "skip":
            skipped.append(answer)
        else:
            override(result, answer, next(grade for grade in GRADES if grade == chosen))
            save_run(result)
        output.say()


def _show(result: "Result", answer: "Answer") -> None:
    probe = result.probes[answer.probe].probe
    output.say(f"{probe.ask} ({answer.arm})")
    for title, wordings in (("Right", probe.current), ("Outdated", probe.stale)):
        if wordings:
            output.say(f"  {title}: {' | '.join(wordings)}")
    output.say(f"  Reply: {answer.text}")
    output.say(f"  {answer.reason}")
