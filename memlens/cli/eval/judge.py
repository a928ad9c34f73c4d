"""The part of `eval` that consults a judge: before a run, and once it has answers."""

from typing import TYPE_CHECKING, Any, TypeVar

import click

from memlens.cli import output
from memlens.cli.judge import ChosenJudge, chosen_judge, judge_option
from memlens.cli.options import together
from memlens.errors import MemlensError, OptionError

if TYPE_CHECKING:
    from memlens.eval import Result, Scenario, second_opinion
    from memlens.store.snapshot import Snapshot

Found = TypeVar("Found")
_OWN = {"base_url": "judge_url", "model": "judge_model"}

eval_judge_options = together(
    judge_option,
    click.option(
        "--judge-url",
        metavar="URL",
        help="The judge's address. By default --base-url, unless that is for another kind of "
        "answerer.",
    ),
    click.option(
        "--judge-model",
        metavar="M",
        help="The judge's model. By default --model, unless that is for another kind of answerer.",
    ),
)


class EvalJudge:
    """What a judge adds to the runs of one command. Without one, it changes nothing."""

    def __init__(self, options: dict[str, Any]) -> None:
        """Clears, in `options`, the server's options that only the judge has a use for."""
        self._judge: ChosenJudge | None = None
        self._drafted: list[Scenario] = []
        if options["judge"] is None:
            if any(options[own] for own in _OWN.values()):
                raise MemlensError("--judge-url and --judge-model go with --judge.")
            return
        is_serverless = options["answerer"] in (None, "builtin", "none", "recorded")
        # Another kind of server's address must never be sent the judge's key.
        is_shared = is_serverless or options["answerer"] == options["judge"]
        server = {name: options[own] or (is_shared and options[name]) for name, own in _OWN.items()}
        try:
            self._judge = chosen_judge(options | {name: v or None for name, v in server.items()})
        except OptionError as error:
            own_options = {"--base-url": "--judge-url", "--model": "--judge-model"}
            raise error.for_option(own_options.get(error.option, error.option)) from None
        options |= {name: None for name, own in _OWN.items() if is_serverless and not options[own]}

    def with_questions(self, scenario: "Scenario", snapshot: "Snapshot | None") -> "Scenario":
        from memlens.eval import masked_scenario, second_opinion

        if not self._judge or scenario.probes:
            return scenario
        if probes := self._consult(second_opinion.Questions(scenario, snapshot), snapshot):
            output.warn(f"{scenario.id}: {self._drafted_note()}")
            scenario = scenario.model_copy(update={"probes": probes})
            self._drafted.append(masked_scenario(scenario, snapshot))
        return scenario

    def ruling(self, scenario: "Scenario", snapshot: "Snapshot | None") -> "second_opinion.Ruling":
        from memlens.eval import as_exported, check_memory, second_opinion

        if not (self._judge and snapshot):
            return second_opinion.Ruling()
        check = check_memory(as_exported(scenario), snapshot)
        return second_opinion.Ruling(check, self._consult(second_opinion.Copies(check), snapshot))

    def finish(self, result: "Result", snapshot: "Snapshot | None") -> None:
        from memlens.eval import second_opinion, to_grade

        if not self._judge:
            return
        result.judge = self._judge.answerer.model
        if any(result.check.scenario.probes == drafted.probes for drafted in self._drafted):
            result.check.note("judge", self._drafted_note())
        asked = to_grade(result)
        self._consult(second_opinion.Grades([result]), snapshot)
        # Once a question counts, its mid-conversation replies can need a grade too.
        if any(answer not in asked for answer in to_grade(result)):
            self._consult(second_opinion.Grades([result]), snapshot)

    def _consult(
        self, inquiry: "second_opinion.Inquiry[Found]", snapshot: "Snapshot | None"
    ) -> list[Found]:
        assert self._judge
        report = self._judge.consult(inquiry, snapshot)
        for gap in report.gaps:
            output.warn(f"Warning: {gap}")
        return report.judgements

    def _drafted_note(self) -> str:
        assert self._judge
        return f"The questions were drafted by {self._judge.answerer.model}, and not by you."
