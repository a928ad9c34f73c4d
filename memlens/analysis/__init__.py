"""Works out each claim's source, copies and faults from the records, whatever their vendor."""

from collections.abc import Iterable
from enum import StrEnum

from memlens.analysis.aliases import find_aliases
from memlens.analysis.archive import MessageArchive
from memlens.analysis.citations import check_citations
from memlens.analysis.clusters import find_clusters
from memlens.analysis.conflicts import find_conflicts
from memlens.analysis.corpus import Corpus
from memlens.analysis.corrections import Corrections
from memlens.analysis.findings import RuleEvidence, apply_rules
from memlens.analysis.findings.later_words import contradicted
from memlens.analysis.findings.unsaved import not_saved
from memlens.analysis.freshness import recheck
from memlens.analysis.losses import Missing, failed_corrections, find_losses
from memlens.analysis.neighbours import alike_pairs
from memlens.analysis.readings import read_pairs
from memlens.analysis.revisions import find_revisions
from memlens.analysis.sources import find_sources
from memlens.analysis.trails import follow_trails
from memlens.errors import AnswererUnavailableError
from memlens.judging.local_models import Models
from memlens.records import Records
from memlens.records.conclusions import Analysis, Assessment, Decision, Method
from memlens.runtime.gc_tuning import fewer_collections
from memlens.runtime.progress import Progress
from memlens.runtime.steps import StepProgress


class _AnalysisStep(StrEnum):
    READING = "Reading the statements"
    COMPARING = "Comparing their meanings"
    READING_PAIRS = "Reading those that are alike"
    COPIES = "Finding copies"
    INDEXING = "Indexing the conversations"
    SOURCES = "Tracing sources"
    CORRECTIONS = "Looking for corrections"
    CONFLICTS = "Looking for conflicts"
    OTHER_FAULTS = "Checking for other faults"


def analyse(
    records: Records,
    progress: Progress,
    models: Models | None = None,
    decisions: Iterable[Decision] = (),
) -> Analysis:
    """Analyses an export. If the models fail to load, it uses words alone and says so."""
    decisions = list(decisions)
    with fewer_collections():
        try:
            return _analyse(records, progress, models, decisions)
        except AnswererUnavailableError as error:
            analysis = _analyse(records, progress, None, decisions)
            analysis.methods.append(Method(kind="limit", text=str(error)))
            return analysis


def _costs(records: Records, with_models: bool) -> dict[str, float]:
    """The steps, each with roughly the milliseconds that it takes."""
    claims, messages = len(records.claims), len(records.messages)
    judged = min(claims, 400) * with_models
    sought = min(claims, 3_000) + min(claims, 500) * 80 * with_models if messages else 0
    return {
        _AnalysisStep.READING: claims / 10,
        _AnalysisStep.COMPARING: min(claims, 10_000) * 2 * with_models,
        _AnalysisStep.READING_PAIRS: judged * 80,
        _AnalysisStep.COPIES: claims / 30,
        _AnalysisStep.INDEXING: messages / 40,
        _AnalysisStep.SOURCES: claims / 20 + sought,
        _AnalysisStep.CORRECTIONS: claims / 200,
        _AnalysisStep.CONFLICTS: claims / 20 + judged * 4,
        _AnalysisStep.OTHER_FAULTS: claims / 20 + judged * 25 + messages / 200,
    }


def _analyse(
    records: Records, report: Progress, models: Models | None, decisions: list[Decision]
) -> Analysis:
    progress = StepProgress(report, _costs(records, models is not None))
    models = models and models.reporting(progress.report_aside, progress.pulse)
    progress.begin(_AnalysisStep.READING)
    corpus = Corpus(records, models, decisions, progress)
    if not records.claims:
        bare = Analysis(findings=list(records.vendor_findings), aliases=find_aliases(corpus, {}))
        return _with_losses(bare, find_losses(corpus, []), set())
    readings = []
    if models:
        progress.begin(_AnalysisStep.COMPARING)
        alike = alike_pairs(corpus, models)
        progress.begin(_AnalysisStep.READING_PAIRS)
        readings = read_pairs(corpus, alike)
    progress.begin(_AnalysisStep.COPIES)
    clusters = find_clusters(corpus, readings)
    if records.messages:
        progress.begin(_AnalysisStep.INDEXING)
    archive = MessageArchive(corpus)
    progress.begin(_AnalysisStep.SOURCES)
    cited = check_citations(corpus, archive)
    sources = find_sources(corpus, archive, clusters, cited)
    trails = follow_trails(corpus, sources, cited)
    progress.begin(_AnalysisStep.CORRECTIONS)
    revisions = find_revisions(corpus)
    corrections = Corrections(corpus, revisions, trails)
    progress.begin(_AnalysisStep.CONFLICTS)
    conflicts = find_conflicts(corpus, clusters, readings, corrections.superseded)
    progress.begin(_AnalysisStep.OTHER_FAULTS)
    assessments = [
        Assessment(
            id=claim.id,
            origin=trails[claim.id].origin,
            status="superseded" if claim.id in corrections.superseded else claim.status,
            trail_end=trails[claim.id].end,
            cluster=clusters.of[claim.id],
            evidence=trails[claim.id].evidence,
            basis=trails[claim.id].basis,
            recheck=recheck(corpus, claim),
            confirmed=trails[claim.id].confirmed,
        )
        for claim in progress.each(records.claims)
    ]
    links = [
        *(link for own in sources.values() for link in own),
        *clusters.links,
        *revisions.links,
        *(link for conflict in conflicts for link in conflict.links()),
    ]
    evidence = RuleEvidence(
        corpus, archive, clusters, cited, trails, corrections, conflicts, readings
    )
    losses = find_losses(corpus, links)
    corrections.follow(failed_corrections(losses))
    corrections.follow(contradicted(evidence))
    findings = apply_rules(evidence)
    aliases = find_aliases(corpus, trails)
    methods = [
        *(Method(kind="model", text=name) for name in (models.used if models else ())),
        *(Method(kind="limit", text=limit) for limit in corpus.limits),
    ]
    findings = [*records.vendor_findings, *findings]
    rows = [followed.correction for followed in corrections.followed]
    decided = corpus.decisions.applied
    analysis = Analysis(assessments, links, findings, aliases, decided, methods, rows)
    return _with_losses(analysis, losses, corrections.survivors)


def _with_losses(analysis: Analysis, losses: list[Missing], stale: set[str]) -> Analysis:
    findings = list(not_saved(losses, stale))
    named = {finding.claim for finding in findings}
    made = {c.id: c for loss in losses if (c := loss.claim) and c.mark == "unsaved"}
    analysis.findings += findings
    analysis.losses = [loss.lost for loss in losses]
    analysis.unsaved = [claim for claim in made.values() if claim.id in named]
    analysis.assessments += [
        Assessment(id=c.id, origin="unknown", status=c.status, trail_end="none", cluster=c.id)
        for c in analysis.unsaved
    ]
    return analysis
