"""Snapshots whose findings are given by hand, so that a tidy-up is tested apart from the rules."""

from memlens.analysis import analyse
from memlens.fixing.replay import import_again
from memlens.fixing.tidying.outcome import verify
from memlens.fixing.tidying.plan import accepted
from memlens.fixing.tidying.planning import plan_tidy
from memlens.fixing.tidying.proposals import propose
from memlens.fixing.writing import write_fix
from memlens.importing.pipeline import read_paths
from memlens.records import Claim, Finding
from memlens.runtime.progress import silent
from memlens.store import catalog

OPENCLAW = {"SOUL.md": "Be brief.\n", "AGENTS.md": "Ask before deleting.\n"}
HERMES = {"config.yaml": "memory:\n  memory_enabled: true\n"}
CLAUDE = "projects/-home-ada-shop/memory/"


def finding(rule, *places, severity="medium", related=None):
    """A place is `path:line`, or words that the memories have."""
    return rule, places, severity, related


def with_findings(folder, *findings, debris=(), is_upload=False, card=None, amend=None):
    records = read_paths([folder], None, silent)
    for place in debris:
        path, line = place.split(":")
        view = next(claim.view for claim in records.claims if claim.path == path)
        text = next(f.text for f in records.files if f.path == path).split("\n")[int(line) - 1]
        own = {"path": path, "line": int(line), "text": text, "reach": view.reach}
        records.claims = [c for c in records.claims if (c.path, c.line) != (path, int(line))]
        records.claims.append(Claim(id=f"claim-{place}", view=view, mark="debris", **own))
    if amend:
        amend(records)

    def at(place):
        own = [c.id for c in records.claims if place == f"{c.path}:{c.line}" or place in c.text]
        assert own, place
        return own

    analysis = analyse(records, silent)
    records.vendor_findings = []
    analysis.findings = [
        Finding(
            rule=rule,
            severity=severity,
            claim=claim,
            card=card or f"card-{number}",
            headline=rule,
            detail="",
            related=related and at(related)[0],
        )
        for number, (rule, places, severity, related) in enumerate(findings)
        for place in places
        for claim in at(place)
    ]
    return catalog.temporary(records, analysis, "tidy", [] if is_upload else [str(folder)])


def entry(tidying, words):
    return next(entry for entry in tidying.entries.values() if words in entry.text)


def accepting_all(snapshot):
    tidying = propose(snapshot)
    return plan_tidy(tidying, accepted(tidying.changes))


def written(plan):
    write_fix(plan)
    return verify(plan, import_again(plan))
