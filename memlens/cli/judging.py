"""`--judge`: a model of the person's own, for `check`, `eval` and `fix`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import click

from memlens.cli import output
from memlens.cli.eval_options import server_options, together
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.eval import Answerer, second_opinion
    from memlens.store.snapshot import Snapshot

Found = TypeVar("Found")
_SERVER = ("base_url", "model", "concurrency", "timeout")

option = click.option(
    "--judge",
    metavar="NAME",
    help="Also ask a model of yours: ollama, llama.cpp, openai or anthropic. It is sent memory.",
)
options = together(
    option,
    server_options,
    click.option("--fresh", is_flag=True, help="Ask again, instead of reusing kept answers."),
)


@dataclass(frozen=True, slots=True)
class Judge:
    answerer: "Answerer"
    fresh: bool

    def consult(
        self, inquiry: "second_opinion.Inquiry[Found]", snapshot: "Snapshot | None"
    ) -> "second_opinion.Report[Found]":
        from memlens.eval import AnswerCache

        cache = AnswerCache(self.fresh, snapshot.name if snapshot else "")
        if inquiry.materials:
            output.warn(inquiry.disclosure(self.answerer))
        with output.progress_line() as progress:
            return inquiry.ask(self.answerer, progress, cache)


def chosen(options: dict[str, Any]) -> Judge | None:
    """The judge that the options name, if any. Bad options are refused before any slow work."""
    if options["judge"] is None:
        if any(options[name] for name in (*_SERVER, "fresh")):
            raise MemlensError("A server's options go with --judge, as in --judge openai.")
        return None
    from memlens.eval import SERVERS, make_answerer

    if options["judge"] not in SERVERS:
        known = ", ".join(SERVERS)
        raise MemlensError(f"There is no judge “{options['judge']}”. Choose from {known}.")
    answerer = make_answerer(options["judge"], **{name: options[name] for name in _SERVER})
    assert answerer
    return Judge(answerer, options["fresh"])


def say_conflicts(judge: Judge, snapshot: "Snapshot", rows: list[Any] | None) -> bool:
    """Print the judge's conflicts, or add them to `rows`. True if nothing was left out."""
    from memlens.eval import second_opinion

    inquiry = second_opinion.Conflicts(snapshot, judge.answerer)
    report = judge.consult(inquiry, snapshot)
    headline = f"A conflict, in the opinion of {report.model}"
    if rows is not None:
        blank = dict.fromkeys(("severity", "claim", "card", "path", "line", "quote", "related"))
        blank |= {"judge": report.model}
        rows += [
            blank
            | {
                "rule": "judge-conflict",
                "headline": headline,
                "detail": conflict.why,
                "quote": quote,
            }
            | {"claim": memory.id, "related": other.id, "path": memory.path, "line": memory.line}
            for conflict in report.found
            for memory, other, quote in zip(
                conflict.memories, reversed(conflict.memories), conflict.quotes, strict=True
            )
        ]
        gap = blank | {"rule": "judge-gap", "headline": "The judge's reading is incomplete"}
        rows += [gap | {"detail": detail} for detail in report.gaps]
    else:
        for conflict in report.found:
            output.say(f"\nOPINION {headline}\n  {conflict.why}".rstrip())
            for memory, quote in zip(conflict.memories, conflict.quotes, strict=True):
                output.say(f"  - {memory.place}: “{quote}”")
        output.say(f"\n{inquiry.summary(report)}")
    for detail in report.gaps:
        (output.say if rows is None else output.warn)(detail)
    return not report.gaps
