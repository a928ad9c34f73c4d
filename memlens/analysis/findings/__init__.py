"""The rules that turn analysis into findings. docs/findings.md lists them."""

from memlens.analysis.findings import (
    contradictions,
    grounding,
    junk,
    later_words,
    loading,
    overreach,
    private,
    templates,
    upkeep,
)
from memlens.analysis.findings.base import RuleEvidence
from memlens.records import Finding

__all__ = ["RuleEvidence", "apply_rules"]

_RULES = (
    contradictions.stale_copies,
    contradictions.conflicts,
    templates.template_conflicts,
    later_words.echoes,
    overreach.overreach,
    grounding.assistant_only,
    grounding.unsourced,
    grounding.broken_references,
    loading.cut,
    junk.junk,
    private.secrets,
    private.personal_data,
    upkeep.expired,
    upkeep.duplicates,
)


def apply_rules(evidence: RuleEvidence) -> list[Finding]:
    return [
        finding for rule in evidence.corpus.progress.each(_RULES, 0.9) for finding in rule(evidence)
    ]
