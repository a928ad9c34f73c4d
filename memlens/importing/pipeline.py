"""The steps of an import: reading, analysing and storing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from memlens.errors import cannot_save
from memlens.runtime.gc_tuning import fewer_collections
from memlens.runtime.progress import Progress, part_of
from memlens.runtime.scratch import scratch_folder
from memlens.store import catalog
from memlens.store.manifest import PastedList
from memlens.store.snapshot import Snapshot

# Reading and analysis are imported where they are used, so that opening a snapshot is quick.
if TYPE_CHECKING:
    from memlens.records import Records
    from memlens.records.conclusions import Analysis

# The shares of the progress bar that are done after reading, saving what was read, and analysing.
_READ, _SAVED, _ANALYSED = 0.3, 0.4, 0.95


@dataclass(frozen=True, slots=True)
class QuickStart:
    """For a person who is waiting to look at a large export."""

    # Is given the snapshot as soon as it can be browsed: before it is analysed, or stored.
    preview: Callable[[Snapshot], None] | None = None
    # With more claims than this, the models are left for a later `reanalyse`.
    most_for_models: int | None = None


NO_QUICK_START = QuickStart()


@dataclass(frozen=True, slots=True)
class Destination:
    name: str
    sources: list[str]
    # If not, a snapshot that has the name keeps it, and this one gets another.
    replace: bool
    # Says whether what the new snapshot was built on is still what is stored.
    unchanged: Callable[[], bool] | None = None
    succession: catalog.Succession = "same version"
    read_as: str | None = None
    before_paste: PastedList | None = None


def read_paths(paths: Sequence[Path], layout: str | None, progress: Progress) -> "Records":
    from memlens.importing.dispatch import meaningful_folders, read_export
    from memlens.reading.export import open_paths

    progress("Opening the export", 0.0)
    with fewer_collections(), open_paths(paths, meaningful_folders()) as export:
        return read_export(export, layout, part_of(progress, 0.0, _READ))


def read_stored(snapshot: Snapshot, progress: Progress) -> "Records":
    with fewer_collections():
        return snapshot.records(part_of(progress, 0.0, _READ))


def analyse_records(
    records: "Records",
    name: str,
    progress: Progress,
    with_models: bool | None,
    answers_file: Path | None = None,
) -> "Analysis":
    from memlens.analysis import analyse
    from memlens.judging.choice import choose
    from memlens.judging.model_answers import ModelAnswers
    from memlens.records.conclusions import Method
    from memlens.store import link_decisions

    models, why_not = choose(progress, with_models) if records.claims else (None, None)
    answers = ModelAnswers(catalog.model_answer_files(name) if models else [])
    analysing = part_of(progress, _SAVED, _ANALYSED)
    analysis = analyse(
        records, analysing, models and models.with_cache(answers), link_decisions.stored()
    )
    if why_not:
        analysis.methods.append(
            Method(kind="limit", text=f"{why_not} Until then, words alone are used.")
        )
    progress("Saving the snapshot", _ANALYSED)
    if models and answers_file:
        try:
            answers_file.parent.mkdir(mode=0o700, exist_ok=True)
            answers.save(answers_file)
        except OSError as error:
            raise cannot_save(answers_file.parents[2], error) from error
    return analysis


def store(
    records: "Records",
    to: Destination,
    progress: Progress,
    with_models: bool | None,
    quick_start: QuickStart = NO_QUICK_START,
) -> Snapshot:
    from memlens.store import drafts

    if (
        quick_start.most_for_models is not None
        and len(records.claims) > quick_start.most_for_models
    ):
        with_models = False
    with scratch_folder() as draft:
        saving = part_of(progress, _READ, _SAVED)
        manifest = drafts.write_records(draft, records, to.name, to.sources, saving)
        if quick_start.preview:
            bare = drafts.write_no_analysis(draft, manifest, records)
            bare = bare if to.replace else bare.renamed(catalog.free_name(bare))
            quick_start.preview(Snapshot(bare, draft, is_stored=False))
        analysis = analyse_records(
            records, to.name, progress, with_models, draft / manifest.model_answers
        )
        manifest = drafts.write_analysis(draft, manifest, records, analysis)
        manifest = replace(manifest, read_as=to.read_as, before_paste=to.before_paste)
        return catalog.publish(draft, manifest, to.replace, to.unchanged, to.succession)
