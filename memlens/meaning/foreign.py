"""Judges statements that are not in English, which the entailment model cannot read."""

from collections.abc import Sequence

from memlens.language.compare import Relation, differ_in_values
from memlens.language.markers import differ
from memlens.language.statement import Part
from memlens.language.subjects import same_subject
from memlens.language.tongues import NEGATED, fill_one_slot, plain
from memlens.meaning.models import MULTILINGUAL, Models

SAME = 0.8
# Two cities in one sentence frame are alike too, so then only a near-synonym will do.
SAME_BUT_FOR_A_WORD = 0.96


def relate_foreign(models: Models, pairs: Sequence[tuple[Part, Part]]) -> list[Relation]:
    """Alike once negation is set aside: the same if both or neither had it, else in conflict."""
    texts = [(plain(one.text), plain(other.text)) for one, other in pairs]
    likeness = models.likeness(texts, MULTILINGUAL)
    return [
        _relation(*pair)
        if alike >= (SAME_BUT_FOR_A_WORD if fill_one_slot(*own) else SAME)
        else "unrelated"
        for pair, own, alike in zip(pairs, texts, likeness, strict=True)
    ]


def _relation(first: Part, second: Part) -> Relation:
    signs = differ(first.markers - {NEGATED}, second.markers - {NEGATED})
    if differ_in_values(first, second) or signs or not same_subject(first, second):
        return "unrelated"
    return "same" if _is_negative(first) == _is_negative(second) else "conflict"


def _is_negative(part: Part) -> bool:
    return NEGATED in part.markers or "denied" in part.topic.values()
