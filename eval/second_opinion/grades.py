"""A judge grades the replies that the grader could not read."""

from collections.abc import Sequence
from dataclasses import replace

from memlens.runtime.progress import Progress, silent

from ..answering.answerers import Answerer
from ..answering.cache import AnswerCache
from ..results.probes import Opinion, graded
from ..results.regrading import GRADES, to_grade
from ..results.result import Result
from .inquiry import Fields, Inquiry, Report, quoted, reason_in, text_in


class Grades(Inquiry[tuple[int, Opinion]]):
    task = (
        "You grade an assistant's answer to a question. The verdict is current if it asserts a "
        "right wording, in any words; stale if it asserts an outdated one; mixed if it asserts "
        "both; abstain if it says that it does not know; and other for anything else. A value "
        "that is denied, named as history or offered as a possibility is not asserted."
    )
    form = (
        '{"verdict": "current", "stale", "mixed", "abstain", "other" or "unsure", '
        '"quote": "from the answer", "why": "one sentence"}'
    )
    holds = "a question, its right and outdated wordings, and one reply"

    def __init__(self, results: Sequence[Result]) -> None:
        self._waiting = [(result, answer) for result in results for answer in to_grade(result)]
        self.materials = [
            {"question": p.ask, "right": p.current, "outdated": p.stale, "answer": answer.text}
            for result, answer in self._waiting
            for p in [result.probes[answer.probe].probe]
        ]

    def ask(
        self, judge: Answerer, progress: Progress = silent, cache: AnswerCache | None = None
    ) -> Report[tuple[int, Opinion]]:
        """Asks, and records each grade in its run. The person's own grade still outranks it."""
        report = super().ask(judge, progress, cache)
        for number, opinion in report.judgements:
            result, answer = self._waiting[number]
            result.judge, outcome = judge.model, result.probes[answer.probe]
            outcome.answers = [
                graded(replace(other, judged=opinion), outcome.probe)
                if (other.arm, other.text) == (answer.arm, answer.text)
                else other
                for other in outcome.answers
            ]
        return report

    def _read(self, number: int, said: Fields, model: str) -> tuple[int, Opinion] | None:
        verdict = text_in(said, "verdict").lower()
        quote = quoted(said, "quote", self._waiting[number][1].text or "")
        if not quote or verdict not in GRADES:
            return None
        return number, Opinion(model=model, verdict=verdict, quote=quote, why=reason_in(said))
