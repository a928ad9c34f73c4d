"""`--judge`: a model of the person's own, for `check`, `eval` and `fix`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import click

from memlens.cli import output
from memlens.cli.options import fresh_option, server_options, together
from memlens.errors import MemlensError

if TYPE_CHECKING:
    from memlens.eval import Answerer, second_opinion
    from memlens.store.snapshot import Snapshot

Found = TypeVar("Found")
_SERVER = ("base_url", "model", "concurrency", "timeout")

judge_option = click.option(
    "--judge",
    metavar="NAME",
    help="Also ask a model of your own for its opinion: ollama, llama.cpp, openai or "
    "anthropic. Memory is sent to it.",
)
judge_options = together(
    judge_option,
    server_options,
    fresh_option,
)


@dataclass(frozen=True, slots=True)
class ChosenJudge:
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


def chosen_judge(options: dict[str, Any]) -> ChosenJudge | None:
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
    return ChosenJudge(answerer, options["fresh"])
