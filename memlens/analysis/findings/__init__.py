"""The rules that turn analysis into findings. docs/findings.md lists them."""

from collections.abc import Callable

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
    junk_found = _claims([*evidence.corpus.records.vendor_findings, *findings], "junk")
    findings += transient.transient(evidence, junk_found | _claims(findings, "expired"))
    # Junk needs no source, and a small repeat goes with the log that holds it.
    findings = _unless_all_in(findings, junk_found, lambda finding: finding.rule == "unsourced")
    return _unless_all_in(
        findings,
        _claims(findings, "transient"),
        lambda finding: (finding.rule, finding.severity) == ("duplicate", "low"),
    )


def _claims(findings: list[Finding], rule: str) -> set[str]:
    return {finding.claim for finding in findings if finding.rule == rule}


def _unless_all_in(
    findings: list[Finding], claims: set[str], may_go: Callable[[Finding], bool]
) -> list[Finding]:
    needed = {finding.card for finding in findings if finding.claim not in claims}
    return [finding for finding in findings if finding.card in needed or not may_go(finding)]
