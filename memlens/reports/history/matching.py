"""Compares texts for a page or a command, with the models if they are downloaded already."""

from collections.abc import Iterable

from memlens.analysis.holders import Holders, Wanted, relations
from memlens.analysis.holders import holders as judged_holders
from memlens.judging.choice import if_downloaded
from memlens.judging.judge import Judge
from memlens.judging.local_models import READER
from memlens.language.compare import Relation
from memlens.records import Claim

# A page waits for these.
MOST_READ = 300


def judge_at_hand() -> Judge:
    return Judge(if_downloaded((READER,)))


def judge(pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Relation]:
    return relations(pairs, judge_at_hand(), MOST_READ) if (pairs := list(pairs)) else {}


def same_owner(first: str | None, second: str | None) -> bool:
    """Whether two owners match. None stands for everyone."""
    return first is None or second is None or first == second


def holders(wanted: Iterable[Wanted], memories: Iterable[Claim]) -> dict[Wanted, Holders]:
    wanted = list(wanted)
    return judged_holders(wanted, memories, judge_at_hand(), MOST_READ) if wanted else {}
