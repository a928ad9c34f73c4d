"""Debris that was stored as memory and can reach an answer."""

from collections import defaultdict
from collections.abc import Iterator

from memlens.analysis.corpus import Corpus
from memlens.analysis.findings.base import RuleEvidence, by_reach, card, quoted, severity_of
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
    "placeholder": ("stands in for text that was lost", "stand in for text that was lost"),
    "merge marker": ("is left from an unfinished merge", "are left from an unfinished merge"),
    "read": ("seems to be no memory at all", "seem to be no memories at all"),
}
_DELETE_IT = (
    "Text like this tells the assistant nothing about you or your work, yet it can be given to the "
    "model in place of a real memory. Delete it."
)
_ADVICE = {
    "read": "A model took this for prompt text, a stray command or chatter. Delete it if so.",
    "placeholder": "The file was saved with this note in place of what it held, and such a note "
    "keeps nothing. Restore the text from a backup or from version control.",
    "merge marker": "Both sides of the merge load. Choose between them, and delete the markers.",
}
# In a day's notes an error or an "OK" is part of the record, and under a heading "None" answers it.
_LEFT_BY_AN_EDIT = ("placeholder", "merge marker")
_JUNK_ANYWHERE = ("prompt", "dream", *_LEFT_BY_AN_EDIT)
# The sorter's least chances of junk: for a record, and for a line of a file.
SURE_OF_A_RECORD, SURE = 0.8, 0.97
# Or the least of its chance and the reader's, who must be surer of a line under a heading.
LIKELY, LIKELY_UNDER_A_HEADING = 0.5, 0.8
# The least chance that a service's record is junk or a status.
NO_MEMORY = 0.9
# In characters. Under a heading, so short a line may be the answer to it.
LONGEST_ANSWER = 40


def junk(evidence: RuleEvidence) -> Iterator[Finding]:
    corpus = evidence.corpus
    reported = {f.claim for f in corpus.records.vendor_findings if f.rule == "junk"}
    by_kind: dict[tuple[str, str], list[Claim]] = defaultdict(list)
    for claim in corpus.progress.each(corpus.records.claims):
        if claim.is_in_force and claim.id not in reported and (kind := _kind(corpus, claim)):
            by_kind[claim.path, kind].append(claim)
    for (path, kind), claims in by_kind.items():
        single, several = _CALLED[kind]
        first = "A memory" if has_secret(claims[0].text) else quoted(claims[0].text, 80)
        headline = (
            f"{len(claims):,} memories in {path} {several}" if claims[1:] else f"{first} {single}"
        )
        detail = _ADVICE.get(kind, _DELETE_IT)
        severity = "low" if kind == "read" else severity_of(claims, "medium", "low")
        yield from card("junk", severity, by_reach(claims), headline, detail)


def _kind(corpus: Corpus, claim: Claim) -> str | None:
    kind = junk_kind(claim.text)
    if claim.mark == "debris" or claim.view.authored:
        return kind if kind in _LEFT_BY_AN_EDIT and corpus.is_in_prompt(claim) else None
    is_headed = bool(corpus.as_sorted(claim).titles)
    if kind and claim.mark != "secret":
        is_noted = claim.view.stage == "note" and claim.line
        is_an_answer = kind in ("empty", "error") or len(claim.text) < LONGEST_ANSWER
        in_context = is_noted or (is_headed and is_an_answer)
        return kind if kind in _JUNK_ANYWHERE or not in_context else None
    # A mask looks like debris to the models.
    if not (sort := corpus.sorts.get(claim.id)) or has_secret(claim.text):
        return None
    is_whole = claim.native_id or not claim.line
    if sort.junk >= (SURE_OF_A_RECORD if is_whole else SURE) and not is_headed:
        return "read"
    # A service may store events on purpose, so a work log counts only beside likelier junk.
    unwanted = sort.junk + sort.status + (sort.log if sort.junk >= LIKELY else 0)
    if unwanted >= NO_MEMORY and not (claim.line or corpus.is_in_prompt(claim)):
        return "read"
    least = LIKELY_UNDER_A_HEADING if is_headed else LIKELY
    if sort.junk < least or (is_headed and len(claim.text) < LONGEST_ANSWER):
        return None
    return "read" if corpus.judge.kinds([corpus.as_sorted(claim)])[0].junk >= least else None
