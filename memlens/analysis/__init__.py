"""Works out each claim's source, copies and faults. It reads records, and knows no vendor."""

from collections.abc import Iterable

from memlens.analysis.aliases import find_aliases
from memlens.analysis.archive import Archive
from memlens.analysis.citations import check_citations
from memlens.analysis.clusters import find_clusters
from memlens.analysis.conflicts import find_conflicts
from memlens.analysis.corpus import Corpus
from memlens.analysis.corrections import find_corrections
from memlens.analysis.freshness import date_events, recheck
from memlens.analysis.neighbours import Neighbours
from memlens.analysis.references import follow_references
from memlens.analysis.rules import Evidence, apply_rules
from memlens.analysis.sources import find_sources
from memlens.analysis.trails import follow_trails
from memlens.conclusions import Analysis, Assessment, Decision, Method
from memlens.errors import AnswererUnavailableError
from memlens.meaning.models import Models
from memlens.progress import Progress, part_of
from memlens.records import Records


def analyse(
    records: Records,
    progress: Progress,
    models: Models | None = None,
    decisions: Iterable[Decision] = (),
) -> Analysis:
    """With models that turn out not to load, it is done on words, and says so."""
    decisions = list(decisions)
    try:
        return _analyse(records, progress, models, decisions)
    except AnswererUnavailableError as error:
        analysis = _analyse(records, progress, None, decisions)
        analysis.methods.append(Method(kind="limit", text=str(error)))
        return analysis


def _analyse(
    records: Records, progress: Progress, models: Models | None, decisions: list[Decision]
) -> Analysis:
    progress("Reading the statements", 0.0)
    date_events(records.claims)
    corpus = Corpus(records, models, decisions)
    progress("Finding copies", 0.2)
    neighbours = Neighbours(corpus)
    clusters = find_clusters(corpus, neighbours)
    progress("Checking citations", 0.4)
    cited = check_citations(corpus)
    archive = Archive(records.messages)
    follow_references(corpus, archive, cited)
    sources = find_sources(corpus, archive, clusters, cited, part_of(progress, 0.45, 0.8))
    trails = follow_trails(corpus, sources, cited)
    progress("Looking for corrections and conflicts", 0.8)
    corrections = find_corrections(corpus, clusters, neighbours, trails)
    conflicts = find_conflicts(corpus, clusters, neighbours, corrections.superseded)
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
        for claim in records.claims
    ]
    links = [
        *(link for found in sources.values() for link in found),
        *clusters.links,
        *corrections.links,
        *(link for conflict in conflicts for link in conflict.links()),
    ]
    findings = apply_rules(
        Evidence(corpus, archive, clusters, cited, trails, corrections, conflicts)
    )
    aliases = find_aliases(corpus, trails)
    methods = [
        *(Method(kind="model", text=name) for name in (models.used if models else ())),
        *(Method(kind="limit", text=limit) for limit in corpus.limits),
    ]
    findings = [*records.vendor_findings, *findings]
    return Analysis(assessments, links, findings, aliases, corpus.rulings.applied, methods)
