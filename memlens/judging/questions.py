"""What the reader and the sorter can be asked, worded as it was in training."""

from typing import NamedTuple, TypeVar


class Related(NamedTuple):
    """The chances of each way in which one statement can stand to another."""

    same: float
    # It says the other and something besides, or takes the other for granted.
    more: float
    # It says only a part of the other.
    less: float
    conflict: float
    compatible: float

    @property
    def carries(self) -> float:
        return self.same + self.more

    @property
    def overlaps(self) -> float:
        return self.same + self.more + self.less


class Support(NamedTuple):
    """The chances that a remark supports a memory, only something narrower, or nothing of it."""

    full: float
    narrower: float
    none: float


class KindChances(NamedTuple):
    lasting: float
    passing: float
    junk: float


class ReplyChances(NamedTuple):
    """The chances that a reply gives a value as true now, says it does not know, or neither."""

    gives: float
    declines: float
    other: float


class Sort(NamedTuple):
    """The sorter's chances of each thing that an entry can be."""

    fact: float
    # An instruction to the assistant.
    rule: float
    # A reading, or how something stood at one moment.
    status: float
    # A report of work done.
    log: float
    # A one-off task, or a plan for the next days.
    plan: float
    junk: float

    @property
    def passing(self) -> float:
        return self.status + self.log + self.plan


# The reader scores all their answers at once, in this order.
QUESTIONS = (Related, Support, KindChances, ReplyChances)
TextPair = tuple[str, str]
Chances = TypeVar("Chances", Related, Support, KindChances, ReplyChances)


def averaged(first: Chances, second: Chances) -> Chances:
    return type(first)(*((a + b) / 2 for a, b in zip(first, second, strict=True)))


def columns(question: type[tuple[float, ...]]) -> slice:
    sizes = [len(each._fields) for each in QUESTIONS]
    number = [*QUESTIONS].index(question)
    return slice(sum(sizes[:number]), sum(sizes[: number + 1]))


def said(remark: str) -> str:
    return f"User said: {remark}"


def for_support(remark: str, memory: str) -> TextPair:
    return said(remark), memory


def for_kind(text: str) -> TextPair:
    return text, "Lasting fact"


def for_reply(question: str, reply: str, value: str) -> TextPair:
    return f"Reply: {reply}", f"{question} Answer: {value}"
