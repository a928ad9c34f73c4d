"""A snapshot in the making. It lies in a scratch folder, so a kill leaves no half snapshot."""

import dataclasses
import hashlib
import uuid
from datetime import UTC, datetime
from pathlib import Path

from memlens.records import File, Records
from memlens.records.conclusions import Analysis, Assessment
from memlens.runtime.progress import Progress, silent
from memlens.store import tables
from memlens.store.manifest import UNANALYSED, Manifest


def write_records(
    root: Path, records: Records, name: str, sources: list[str], progress: Progress = silent
) -> Manifest:
    """Write the records under `root`, and return a manifest that names no analysis yet."""
    file = f"{uuid.uuid4().hex}/records.duckdb"
    tables.write(root / file, records, progress)
    content = [*(claim.id for claim in records.claims), *(m.id for m in records.messages)]
    return Manifest(
        name=name,
        imported_at=datetime.now(UTC).isoformat(timespec="milliseconds"),
        sources=sources,
        layouts=layouts_of(records),
        plain_views=sorted({c.view.title for c in records.claims if c.view.layout == "plain"}),
        claims=len(records.claims),
        messages=len(records.messages),
        fingerprint=hashlib.sha256(repr((content, records.files)).encode()).hexdigest(),
        records=file,
        analysis="",
        analysed_with=UNANALYSED,
    )


def files_used(records: Records) -> list[File]:
    """The files that were read. A damaged one still gives what lay before the damage."""
    used = {claim.path for claim in records.claims} | {message.path for message in records.messages}
    return [file for file in records.files if file.outcome == "read" or file.path in used]


def layouts_of(records: Records) -> list[str]:
    return sorted({file.layout for file in files_used(records) if file.layout})


def write_analysis(
    root: Path, manifest: Manifest, records: Records, analysis: Analysis
) -> Manifest:
    """Write an analysis to a new file, and return a manifest that names it."""
    file = f"{manifest.folder}/analysis-{uuid.uuid4().hex[:12]}.duckdb"
    tables.write(root / file, analysis)
    method = "models" if any(method.kind == "model" for method in analysis.methods) else "words"
    current = {row.id for row in analysis.assessments if row.status == "current"}
    memories = sum(c.id in current and c.counts_as == "memory" for c in records.claims)
    return dataclasses.replace(manifest, analysis=file, analysed_with=method, memories=memories)


def write_no_analysis(root: Path, manifest: Manifest, records: Records) -> Manifest:
    """Write an empty analysis, with each claim on its own, so that the tables can be queried."""
    blank = [
        Assessment(id=c.id, origin="unknown", status=c.status, trail_end="none", cluster=c.id)
        for c in records.claims
    ]
    written = write_analysis(root, manifest, records, Analysis(blank))
    return dataclasses.replace(written, analysed_with=UNANALYSED)
