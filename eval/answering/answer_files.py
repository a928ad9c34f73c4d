"""Reads a file of recorded answers, and writes the blank one that a person fills in."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from memlens.errors import DamagedFileError, MemlensError
from memlens.language.sentences import count, shorten
from memlens.reading.decode import encoding_notices
from memlens.reading.limits import MB, TOO_DEEP

from ..scenarios.scenario import Scenario
from .answer_forms import TEXT_FIELDS, parse_answers

MAX_BYTES = 50 * MB
_QUESTION = ("ask", "question", "probe", "kind")
_ADDED_BY_NOTEPAD = re.compile(r"(?:(?<=\.(?:yaml|json))|(?<=\.(?:yml|[ct]sv))|(?<=\.jsonl))\.txt$")
_SCENARIO = ("scenario", "id")

# For each scenario and each of its probes, the replies.
Replies = list[list[list[str]]]


class _Recorded(NamedTuple):
    scenario: str | None
    # The question's words, its kind or its number from 0. None means the next in order.
    question: str | None
    texts: list[str]


def blank_answers(scenarios: Sequence[Scenario]) -> str:
    heading = "# Ask each question in a new chat, and paste the reply, indented, under “text: |”.\n"
    blanks = (
        yaml.safe_dump([{"scenario": s.id, "ask": p.ask}], sort_keys=False, allow_unicode=True)
        for s in scenarios
        for p in s.probes
    )
    return heading + "".join(f"{blank}  text: |\n    \n" for blank in blanks)


def read_answers_file(
    path: Path, scenarios: Sequence[Scenario], warn: Callable[[str], None] = lambda _text: None
) -> Replies:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise MemlensError(f"Cannot read the answers {path}: {error.strerror}.") from error
    replies = read_answers(data, str(path), scenarios)
    for notice in encoding_notices(data, str(path)):
        warn(notice)
    return replies


def read_answers(data: bytes, source: str, scenarios: Sequence[Scenario]) -> Replies:
    """Sorts a file's replies by scenario and question. One that fits no question is refused.

    The forms are listed in docs/answerers.md.
    """
    try:
        if len(data) > MAX_BYTES:
            raise DamagedFileError(
                f"It is too large: the limit for answers is {MAX_BYTES // MB} MB."
            )
        document = parse_answers(data, Path(_ADDED_BY_NOTEPAD.sub("", source.lower())).suffix)
        return _assign(list(_recorded_in(document, None, {s.id for s in scenarios})), scenarios)
    except DamagedFileError as error:
        place = f"{source}, line {error.line}" if error.line else source
        raise MemlensError(f"{place}: {error}") from error
    except RecursionError as error:
        raise MemlensError(f"{source}: {TOO_DEEP}") from error


def _recorded_in(node: Any, scenario: str | None, ids: set[str]) -> Iterator[_Recorded]:
    if isinstance(node, list):
        for item in node:
            if isinstance(item, dict):
                yield from _recorded_in(item, scenario, ids)
            else:
                yield _Recorded(scenario, None, _texts(item))
        return
    if not isinstance(node, dict):
        raise DamagedFileError("Expected a list of answers, each with ask and text.")
    fields = {name.strip().lower(): value for name, value in node.items()}
    scenario = _scenario_named(_first_text(fields, _SCENARIO), ids) or scenario
    if any(name in fields for name in (*TEXT_FIELDS, "ask", "question")):
        # A saved result holds the control arms too, which are no answers of the assistant's.
        if _words(_first_text(fields, ["arm"]) or "") in ([], ["after"]):
            names = [name for name in (*TEXT_FIELDS, "answers") if name in fields]
            if not names:
                raise DamagedFileError("Each answer needs its reply, under text.")
            yield _Recorded(scenario, _first_text(fields, _QUESTION), _texts(fields[names[0]]))
    elif "answers" in fields:
        yield from _recorded_in(fields["answers"], scenario, ids)
    else:
        for name, value in node.items():
            if (named := _scenario_named(name, ids)) in ids and not isinstance(value, str):
                yield from _recorded_in(value, named, ids)
            elif name.lower() not in ("version", *_SCENARIO):
                yield _Recorded(scenario, name, _texts(value))


def _scenario_named(name: str | None, ids: set[str]) -> str | None:
    """The id that a name spells, whatever its case and punctuation, if it can be only one."""
    alike = [known_id for known_id in ids if name and _words(known_id) == _words(name) != []]
    return alike[0] if len(alike) == 1 else name


def _first_text(fields: dict[str, Any], names: Sequence[str]) -> str | None:
    return next((v for name in names if isinstance(v := fields.get(name), str) and v), None)


def _texts(value: Any) -> list[str]:
    texts = value if isinstance(value, list) else [value]
    if not all(text is None or isinstance(text, str) for text in texts):
        raise DamagedFileError("Expected a reply as text, or a list of replies.")
    return [text for text in texts if text and text.strip()]


def _assign(records: list[_Recorded], scenarios: Sequence[Scenario]) -> Replies:
    if not any(recorded.texts for recorded in records):
        raise DamagedFileError("It holds no replies.")
    replies: Replies = [[[] for _ in scenario.probes] for scenario in scenarios]
    taken: dict[str | None, int] = {}
    for recorded in records:
        slots = [
            (own, number)
            for own, scenario in enumerate(scenarios)
            for number in range(len(scenario.probes))
            if recorded.scenario in (None, scenario.id)
        ]
        if recorded.scenario and all(scenario.id != recorded.scenario for scenario in scenarios):
            # One file can serve several scenarios, of which only some are being run.
            continue
        if recorded.question is None:
            place = taken[recorded.scenario] = taken.get(recorded.scenario, -1) + 1
            if place >= len(slots) and recorded.texts:
                asked = count(len(slots), "question")
                raise DamagedFileError(f"It holds more replies than the {asked}.")
            slots = slots[place : place + 1]
        else:
            slots = _questions_named(recorded.question, slots, scenarios)
        for own, number in slots:
            replies[own][number] += recorded.texts
    if not any(texts for own in replies for texts in own):
        raise DamagedFileError("Its replies are all for other scenarios.")
    return replies


def _questions_named(
    name: str, slots: list[tuple[int, int]], scenarios: Sequence[Scenario]
) -> list[tuple[int, int]]:
    if asked := [(s, n) for s, n in slots if _words(scenarios[s].probes[n].ask) == _words(name)]:
        return asked
    matches = [
        (s, n) for s, n in slots if name.strip().lower() in (str(n), scenarios[s].probes[n].kind)
    ]
    if len(matches) != 1:
        problem = "fits several questions" if matches else "is not a question of the scenario"
        raise DamagedFileError(f"“{shorten(name)}” {problem}. Give the question's words in ask.")
    return matches


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())
