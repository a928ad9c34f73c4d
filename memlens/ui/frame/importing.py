"""Imports and analyses as long work. A large export is browsed first, and gets the models last."""

import os
import uuid
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from memlens.importing.importer import QuickStart, import_uploads, reanalyse, refresh
from memlens.judging import choice
from memlens.runtime.jobs import Job
from memlens.runtime.progress import Progress
from memlens.store import catalog
from memlens.store.manifest import Manifest
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import links, session, work

# Up to this many memories, the models take only seconds, and the first result includes them.
FEW_MEMORIES = 60

# `import_paths` or `import_uploads`, lacking only its options.
Import = Callable[..., Snapshot]


def start(title: str, job: Import) -> None:
    key = st.session_state["import"] = f"import {uuid.uuid4()}"
    st.session_state["before the import"] = {m.name: m for m in catalog.list_exports()}
    run = partial(_import, job, key, choice.are_wanted())
    work.start(key, title, run, page="import", beside=partial(_offer_preview, key))


def start_refresh(manifest: Manifest) -> None:
    """Read an export again from its paths, or else ask for its newer files on the Import page."""
    if not (manifest.paths and all(map(os.path.exists, manifest.paths))):
        st.session_state["to refresh"] = manifest.name
        links.go("import")
    start(f"Refreshing {manifest.name}", partial(refresh, manifest.name))
    if work.is_running(st.session_state["import"]):
        st.rerun()
    follow()


def of_uploads(files: list[UploadedFile], name: str | None) -> Import:
    """An import that then frees the uploads, which Streamlit would keep in memory, unmasked."""
    context = get_script_run_ctx()

    def job(**options: Any) -> Snapshot:
        snapshot = import_uploads([(file.name, file) for file in files], name, **options)
        for file in files:
            if context and isinstance(held := context.uploaded_file_mgr, MemoryUploadedFileManager):
                held.remove_file(context.session_id, file.file_id)
        return snapshot

    return job


def follow() -> None:
    """Show this tab's import, and open it when it is done."""
    if manifest := work.outcome(st.session_state.get("import", "")):
        links.go("overview", export=manifest.name)


def news(manifest: Manifest) -> str:
    """What this tab's last import did to an export that was there already. It is said once."""
    before = st.session_state.get("before the import", {})
    if (last := before.get(manifest.name)) and last.records != manifest.records:
        del before[manifest.name]
        if last.fingerprint == manifest.fingerprint:
            return f"Nothing has changed in “{manifest.name}”."
        if any(kept.records == last.records for kept in catalog.earlier_versions(manifest.name)):
            return f"“{manifest.name}” is updated. Its previous version is kept."
    return ""


def analysis_key(name: str) -> str:
    return f"analysis {name}"


def change(snapshot: Snapshot, title: str, job: Callable[[Snapshot, Progress], object]) -> None:
    """Change a snapshot as long work. Changes run in turn, each on what the last one left."""
    name = snapshot.name
    st.session_state.pop("before the import", None)

    def run(progress: Progress) -> None:
        job(catalog.open_snapshot(name), progress)

    work.start(analysis_key(name), title, run, queue=True)
    st.rerun()


def check_with_models(snapshot: Snapshot) -> None:
    change(snapshot, _models_title(snapshot), partial(reanalyse, with_models=True))


def _models_title(snapshot: Snapshot) -> str:
    return f"Checking {snapshot.name} with the local models"


def _import(job: Import, key: str, wants_models: bool, progress: Progress) -> Manifest:
    # A first import does not wait for the download, which follows as work that can be cancelled.
    most = FEW_MEMORIES if choice.are_ready() else 0
    quick_start = QuickStart(partial(session.previews.__setitem__, key), most)
    try:
        snapshot = job(progress=progress, with_models=wants_models, quick_start=quick_start)
    finally:
        session.previews.pop(key, None)
    if wants_models and snapshot.manifest.claims > most:
        later = Job(lambda progress: reanalyse(snapshot, progress, with_models=True).name)
        title = _models_title(snapshot)
        work.begin(
            analysis_key(snapshot.name), work.Work(title, later, None, {"export": snapshot.name})
        )
    return snapshot.manifest


def _offer_preview(key: str) -> None:
    preview = session.previews.get(key)
    is_new = preview and not catalog.exists(preview.name)
    if preview and is_new and preview.name != st.session_state.get("export shown"):
        links.link("memories", "Browse it meanwhile", export=preview.name)
