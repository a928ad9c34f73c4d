"""Import: a sample, a path, an upload or a paste."""

import io
from collections.abc import Callable
from datetime import datetime
from functools import partial

import streamlit as st

from memlens.errors import MemlensError
from memlens.importer import PASTED_FILE, expand, import_paths, import_uploads
from memlens.language.dates import moment
from memlens.language.sentences import count
from memlens.loaders import layout_title, layouts
from memlens.samples import list_samples
from memlens.store import catalog
from memlens.store.manifest import Manifest
from memlens.store.snapshot import Snapshot
from memlens.ui import links, markup, session
from memlens.ui.judgement import with_models
from memlens.ui.markup import box, show

Import = Callable[..., Snapshot]


def run(job: Import) -> None:
    try:
        with session.progress_bar() as progress:
            snapshot = job(progress=progress, with_models=with_models())
    except MemlensError as error:
        markup.error(str(error))
    else:
        links.go("overview", export=snapshot.name)


def own_export() -> None:
    files, folder, path, paste = st.tabs(
        ["Upload files", "Upload a folder", "Type a path", "Paste"]
    )
    with files:
        label = "A zip, a tar.gz, or loose files. Several files make one export."
        chosen = st.file_uploader(label, accept_multiple_files=True, key="files")
        if st.button("Import files", type="primary", disabled=not chosen):
            run(partial(import_uploads, [(file.name, file) for file in chosen]))
    with folder:
        label = "A folder. Above a few hundred files, a zip or a path is much quicker."
        chosen = st.file_uploader(label, accept_multiple_files="directory", key="folder")
        if st.button("Import folder", type="primary", disabled=not chosen):
            run(partial(import_uploads, [(file.name, file) for file in chosen]))
    with path, st.form("path", border=False):
        typed = st.text_input("A folder, archive or file on this computer", placeholder="~/.hermes")
        if st.form_submit_button("Import path", type="primary"):
            run(lambda **options: import_paths([expand(typed)], **options))
    with paste, st.form("paste", border=False):
        example = "[2026-03-02] Prefers aisle seats.\nIs allergic to hazelnuts."
        text = st.text_area("One memory a line, dated or not", placeholder=example, height=160)
        if st.form_submit_button("Import list", type="primary"):
            if text.strip():
                run(partial(import_uploads, [(PASTED_FILE, io.BytesIO(text.encode()))]))
            else:
                markup.error("Paste at least one memory first.")


def samples() -> None:
    found = {sample.title: sample for sample in list_samples()}
    richest = max(found, key=lambda title: len(list(found[title].folder.glob("scenarios/*"))))
    title = st.pills("Sample", found, default=richest, required=True, label_visibility="collapsed")
    sample = found[title or richest]
    with st.container(border=True):
        show(box("text", sample.summary), box("quiet", sample.authorship))
        if st.button(f"Open the {sample.title} sample"):
            run(partial(import_paths, [sample.folder], sample.snapshot_name))


def stored(manifest: Manifest) -> None:
    facts = [
        ", ".join(map(layout_title, manifest.layouts)),
        count(manifest.claims, "memory", "memories"),
        count(manifest.messages, "message"),
        f"imported {moment(datetime.fromisoformat(manifest.imported_at))}",
    ]
    name, details, action = st.columns([3, 6, 1.5], vertical_alignment="center")
    with name:
        links.link("overview", manifest.name, icon="chevron_right", export=manifest.name)
    with details:
        markup.caption(" · ".join(facts))
    with action.popover("Remove", key=f"removal {manifest.records}"):
        st.write("This deletes memlens's copy. Your own files are not touched.")
        if st.button("Remove this export", key=f"remove {manifest.records}", type="primary"):
            session.forget_open_snapshots()
            catalog.remove(manifest.name)
            st.query_params.clear()
            st.rerun()


st.title("Import an assistant's memory")
st.write("See what it remembers, where each memory came from, and whether a correction took.")
with st.container(border=True):
    own_export()
with st.expander("How to get your export"):
    for layout in layouts().values():
        st.markdown(f"**{layout.title}.** {layout.how_to_export}")
st.header("Or try a sample")
samples()
if manifests := catalog.list_snapshots():
    st.header("Already imported")
    for manifest in manifests:
        stored(manifest)
