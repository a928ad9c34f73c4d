"""Debris that was stored as memory and can reach an answer."""

from collections import defaultdict
from collections.abc import Iterator

from memlens.analysis.corpus import Budget, Corpus
from memlens.analysis.findings.base import RuleEvidence, by_reach, card, quoted, severity_of
from memlens.judging.headed_text import LONGEST, size
from memlens.language.junk import junk_kind
from memlens.language.secrets import has_secret
from memlens.records import Claim, Finding

_CALLED = {
    "error": ("is an error message", "are error messages"),
    "tool output": ("is a tool's output", "are output from tools"),
    "prompt": ("is the system's own prompt text", "are the system's own prompt text"),
    "dream": ("is left over from dreaming", "are left over from dreaming"),
    "pleasantry": ("is only a pleasantry", "are only pleasantries"),
    "empty": ("says nothing", "say nothing"),
    "read": ("seems to be no memory at all", "seem to be no memories at all"),
}
# In a day's notes an error or an "OK" is part of the record, and under a heading "None" answers it.
_JUNK_ANYWHERE = ("prompt", "dream")
SURE = 0.97
_READ = Budget(120, "Memories not read for junk")


def junk(evidence: RuleEvidence) -> Iterator[Finding]:
    records = evidence.corpus.records
    reported = {finding.claim for finding in records.vendor_findings if finding.rule == "junk"}
    by_kind: dict[tuple[str, str], list[Claim]] = defaultdict(list)
    formless = []
    for claim in evidence.corpus.progress.each(records.claims):
        view = claim.view
        if not claim.is_in_force or view.authored or claim.id in reported or claim.mark == "secret":
            continue
        kind = junk_kind(claim.text)
        in_context = (view.stage == "note" and claim.line) or (kind == "empty" and claim.context)
        if kind and (kind in _JUNK_ANYWHERE or not in_context):
            by_kind[claim.path, kind].append(claim)
        elif not (kind or evidence.corpus.is_in_diary(claim)):
            formless.append(claim)
    for claim in _by_the_reader(evidence.corpus, formless):
        by_kind[claim.path, "read"].append(claim)
    for (path, kind), claims in by_kind.items():
        single, several = _CALLED[kind]
        first = "A memory" if has_secret(claims[0].text) else quoted(claims[0].text, 80)
        headline = (
            f"{len(claims):,} memories in {path} {several}" if claims[1:] else f"{first} {single}"
        )
        detail = (
            "Text like this tells the assistant nothing about you or your work, yet it can be "
            "given to the model in place of a real memory. Delete it."
        )
        severity = "low" if kind == "read" else severity_of(claims, "medium", "low")
        yield from card("junk", severity, by_reach(claims), headline, detail)


def _by_the_reader(corpus: Corpus, claims: list[Claim]) -> list[Claim]:
    if not corpus.judge.models:
        return []
    short = (claim for claim in claims if size(claim.text) <= LONGEST)
    read = corpus.most_exposed(short, _READ)
    kinds = zip(read, corpus.judge.kinds(map(corpus.headed, read)), strict=True)
    return [claim for claim, kind in kinds if kind.junk >= SURE]
