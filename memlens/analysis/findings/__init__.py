"""The rules that turn analysis into findings. docs/findings.md lists them."""

from memlens.analysis.findings import (
    contradictions,
    dead_paths,
    duplicates,
    echoes,
    expired,
    grounding,
    invented,
    junk,
    loading,
    overreach,
    planted,
    private,
    templates,
    transient,
)
from memlens.analysis.findings.base import RuleEvidence
from memlens.records import Finding

__all__ = ["RuleEvidence", "apply_rules"]

_RULES = (
    contradictions.stale_copies,
    contradictions.conflicts,
    templates.template_conflicts,
    echoes.echoes,
    planted.planted,
    overreach.overreach,
    grounding.assistant_only,
    grounding.unsourced,
    grounding.from_another_profile,
    invented.facts,
    invented.dates,
    grounding.broken_references,
    dead_paths.dead_paths,
    loading.cut,
    junk.junk,
    private.secrets,
    private.personal_data,
    expired.expired,
    duplicates.duplicates,
)


def apply_rules(evidence: RuleEvidence) -> list[Finding]:
    findings = [
        finding for rule in evidence.corpus.progress.each(_RULES, 0.9) for finding in rule(evidence)
    ]
    every = [*evidence.corpus.records.vendor_findings, *findings]
    debris = {finding.claim for finding in every if finding.rule == "junk"}
    # Junk has no source, and needs none.
    wanting = {finding.card for finding in findings if finding.claim not in debris}
    findings = [f for f in findings if f.rule != "unsourced" or f.card in wanting]
    reported = debris | {finding.claim for finding in findings if finding.rule == "expired"}
    return [*findings, *transient.transient(evidence, reported)]
