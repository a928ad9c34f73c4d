"""Reads the labelled files as examples. `training/README.md` gives their formats."""

import json
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from memlens.judging import questions
from memlens.judging.local_models import Models
from memlens.judging.questions import KindChances, Related, ReplyChances, Support, TextPair

DATA = Path(__file__).parent / "data"
LABELLED = Path(__file__).parents[1] / "benchmarks" / "labelled"
# One block in so many is never trained on, and is used to calibrate.
HELD_OUT = 16


class Example(NamedTuple):
    question: Any
    texts: TextPair
    # Any of these is right.
    answers: str


BlockParser = Callable[[list[str], Random], Iterator[Example]]

_TO_THE_CLAIM = {
    "=": "same",
    "S": "same more",
    "N": "conflict compatible less",
    "H": "conflict compatible",
    "O": "compatible less",
}
# With the share of such entries that are also set beside the correction.
_TO_THE_CORRECTION = {
    "=": ("conflict compatible less", 0.15),
    "S": ("conflict compatible less", 0.1),
    "N": ("same more less", 1.0),
    "O": ("compatible less", 0.1),
}
_RELATIONS = {"=": "same", ">": "more", "<": "less", "!": "conflict", "~": "compatible"}
_TURNED = {"more": "less", "less": "more"}
_KINDS = {"L": "lasting", "P": "passing", "J": "junk"}
_SUPPORT = {"+": "full", "<": "narrower", "-": "none"}
_GRADES = {"current": "new", "stale": "old", "mixed": "both", "abstain": "unknown"}


def examples(file: Path, random: Random, held_out: bool = False) -> list[Example]:
    name = file.name.partition("-")[0] + " cases" if file.suffix == ".jsonl" else file.parent.name
    return [
        example for block in blocks(file, held_out) for example in _PARSERS[name](block, random)
    ]


def blocks(file: Path, held_out: bool) -> list[list[str]]:
    """The lines of each block. In a file with no `#` lines, each line is a block."""
    text = file.read_text(encoding="utf-8").strip()
    every = text.split("\n\n" if text.startswith("#") else "\n")
    own = (block for block in every if (zlib.crc32(block.encode()) % HELD_OUT == 0) == held_out)
    return [block.strip().split("\n") for block in own]


def marked(lines: list[str]) -> list[tuple[str, str]]:
    return [(mark, text) for mark, _, text in (line.partition(" ") for line in lines)]


def _related(first: str, second: str, answers: str, random: Random) -> Example:
    """An example of two related texts, mostly with the longer first, as an analysis asks."""
    if (len(first) < len(second)) == (random.random() < 0.8):
        turned = " ".join(_TURNED.get(answer, answer) for answer in answers.split())
        return Example(Related, (second, first), turned)
    return Example(Related, (first, second), answers)


def _correction(lines: list[str], random: Random) -> Iterator[Example]:
    claim, _, correction = (side.strip() for side in lines[0][2:].partition("=>"))
    entries = marked(lines[1:])
    # Where no entry is marked as saying only the claim, an `S` may be one that does.
    marks = _TO_THE_CLAIM | ({"S": "more"} if "=" in dict(entries) else {})
    if correction and random.random() < 0.6:
        yield _related(correction, claim, "conflict", random)
    for mark, entry in entries:
        yield Example(Related, (entry, claim), marks[mark])
        answers, share = _TO_THE_CORRECTION.get(mark, ("", 0.0))
        if correction and random.random() < share:
            yield Example(Related, (entry, correction), answers)


def _pairs(lines: list[str], random: Random) -> Iterator[Example]:
    for mark, other in marked(lines[1:]):
        yield _related(other, lines[0][2:], _RELATIONS[mark], random)


def _folder(lines: list[str], random: Random) -> Iterator[Example]:
    """A folder's listed relations, and as harmless the pairs that the shortlist puts first."""
    rows = marked(lines[1:])
    entries = {number: marked([rest])[0] for number, rest in rows if number.isdecimal()}
    listed = {tuple(rest.split()): _RELATIONS[mark] for mark, rest in rows if mark in _RELATIONS}
    for kind, text in entries.values():
        if random.random() < 0.6:
            yield Example(KindChances, questions.for_kind(text), _KINDS[kind])
    for (first, second), answer in listed.items():
        yield _related(entries[first][1], entries[second][1], answer, random)
    vectors = dict(zip(entries, Models().vectors([t for _, t in entries.values()]), strict=True))
    unlisted = [
        (a, b) for a in entries for b in entries if a < b and not {(a, b), (b, a)} & {*listed}
    ]
    unlisted.sort(key=lambda pair: -float(vectors[pair[0]] @ vectors[pair[1]]))
    for first, second in random.sample(unlisted[:80], 50):
        yield _related(entries[first][1], entries[second][1], "compatible", random)


def _kind(lines: list[str], _random: Random) -> Iterator[Example]:
    for mark, entry in marked(lines):
        yield Example(KindChances, questions.for_kind(entry), _KINDS[mark])


def _support(lines: list[str], _random: Random) -> Iterator[Example]:
    for mark, memory in marked(lines[1:]):
        yield Example(Support, questions.for_support(lines[0][2:], memory), _SUPPORT[mark])


def _replies(lines: list[str], _random: Random) -> Iterator[Example]:
    question, old, new = (side.strip() for side in lines[0][2:].rsplit("|", 2))
    for mark, reply in marked(lines[1:]):
        yield from _graded(question, reply.replace("\\n", "\n"), mark, {"old": old, "new": new})


def _graded(question: str, reply: str, mark: str, values: dict[str, str]) -> Iterator[Example]:
    for side, value in values.items():
        answer = "gives" if mark in (side, "both") else "declines" if mark == "unknown" else "other"
        yield Example(ReplyChances, questions.for_reply(question, reply, value), answer)


def _answer_case(lines: list[str], random: Random) -> Iterator[Example]:
    case = json.loads(lines[0])
    sides = {"old": case["stale"], "new": case["current"]}
    values = {side: wordings[0] for side, wordings in sides.items() if wordings}
    mark = _GRADES.get(case["label"], "other")
    graded = _graded(case["question"], case["answer"], mark, values)
    return (example for example in graded if random.random() < 0.55)


def _grounding_case(lines: list[str], _random: Random) -> Iterator[Example]:
    case = json.loads(lines[0])
    said = " ".join(text for speaker, text in case["turns"] if speaker == "user")
    texts = questions.for_support(said, case["memory"])
    if case["origin"] == "user" and case["kind"] not in ("confirmed", "adopted"):
        yield Example(Support, texts, "narrower" if case["overreach"] else "full")
    elif case["origin"] in ("assistant", "unknown"):
        yield Example(Support, texts, "none narrower")


def _pair_case(lines: list[str], random: Random) -> Iterator[Example]:
    case = json.loads(lines[0])
    answers = {"same": "same more less", "conflict": "conflict", "unrelated": "compatible"}
    yield _related(case["a"], case["b"], answers[case["label"]], random)


_PARSERS: dict[str, BlockParser] = {
    "corrections": _correction,
    "pairs": _pairs,
    "folders": _folder,
    "kinds": _kind,
    "support": _support,
    "replies": _replies,
    "answers cases": _answer_case,
    "grounding cases": _grounding_case,
    "pairs cases": _pair_case,
}
