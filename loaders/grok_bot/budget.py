"""Which facts of one part of memory fit in a prompt."""

from collections import defaultdict
from collections.abc import Sequence
from math import log2

from memlens.prompting import Entry, Line, Session
from memlens.records import Claim, Reach, View

from .layout import PARTS

# In a log, a fact's weight halves with each of these; a note starts lower, an episode higher.
HALF_LIFE_DAYS = 30
_WEIGHTS = {"note": 0.5, "event": 1.5}
_MOST_FACTS = {part.view.name: part.most_facts for part in PARTS.values()}


def apply_budget(view: View, facts: list[Claim]) -> None:
    """Lower the reach of the facts that do not fit."""
    for number, _, reach in fact_lines(view, facts, Session()):
        if reach != "standing":
            fact = facts[number]
            fact.reach = reach
            fact.note = "Newer facts fill the prompt, so a Bot sees this only by searching."


def fact_lines(view: View, facts: Sequence[Claim | Entry], session: Session) -> list[Line]:
    """The facts as lines of a prompt, newest first. Copies of a fact are sent once."""
    is_log, budget = view.role == "notes", session.budget or view.budget
    most = _MOST_FACTS[view.name.partition("/")[0]]
    copies: dict[str, list[int]] = defaultdict(list)
    for number in sorted(range(len(facts)), key=lambda n: (_rank(facts[n], is_log), n))[::-1]:
        copies[" ".join(facts[number].text.lower().split())].append(number)
    # A log is meant to fade, while a profile is meant to be sent whole.
    overflow: Reach = "retrievable" if is_log else "cut"
    lines, used = [], 0
    for place, (first, *repeats) in enumerate(copies.values()):
        fact = facts[first]
        learned = f"(learned {fact.written_at:%Y-%m-%d}) " if fact.written_at else ""
        via = f"[via {fact.writer}] " if view.audience and fact.writer else ""
        text = f"- {learned}{via}{fact.text}"
        used += len(text)
        is_over = place >= most or (budget is not None and used > budget and place > 0)
        reach = overflow if is_over else "standing"
        lines += [Line(first, text, reach), *(Line(number, "", reach) for number in repeats)]
    return lines


def _rank(fact: Claim | Entry, is_log: bool) -> float:
    day = fact.written_at.toordinal() if fact.written_at else 0
    weight = _WEIGHTS.get(fact.kind or "", 1) if is_log else 1
    return day / HALF_LIFE_DAYS + log2(weight)
