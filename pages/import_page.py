"""Import: a sample, a path, an upload or a paste."""

from datetime import datetime
from functools import partial
from pathlib import PurePath
from typing import Literal

import streamlit as st

from memlens.importing.importer import expand, import_list, import_paths
from memlens.importing.samples import list_samples
from memlens.language.dates import moment
from memlens.language.sentences import count
from memlens.loaders import layout_title, layouts
from memlens.store import catalog
from memlens.store.manifest import Manifest
from memlens.ui.frame import importing, links
from memlens.ui.importing.removal import removal_form
from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import box, show


def run(title: str, job: importing.Import) -> None:
    with progress_place:
        importing.start(title, job)


def upload(label: str, kind: Literal["files", "folder"]) -> None:
    many: Literal["directory", True] = "directory" if kind == "folder" else True
    chosen = st.file_uploader(label, accept_multiple_files=many, key=kind)
    gigabytes = st.get_option("server.maxUploadSize") / 1024
    markup.caption(f"Above {gigabytes:.1g} GB, use “Type a path”, which reads it where it lies.")
    if st.button(f"Import {kind}", type="primary", disabled=not chosen):
        title = chosen[0].name.partition("/")[0] if chosen else ""
        run(f"Importing {title}", importing.of_uploads(chosen))


def own_export() -> None:
    files, folder, path, paste = st.tabs(
        ["Upload files", "Upload a folder", "Type a path", "Paste"]
    )
    with files:
        upload("A zip, a tar.gz, or loose files. Several files make one export.", "files")
    with folder:
        upload("A folder. Above a few hundred files, a zip or a path is much quicker.", "folder")
    with path, st.form("path", border=False):
        typed = st.text_input(
            "A folder, archive or file on this computer", placeholder="~/Downloads/export"
        )
        if st.form_submit_button("Import path", type="primary"):
            title = f"Importing {PurePath(typed.strip()).name}"
            run(title, lambda **options: import_paths([expand(typed)], **options))
    with paste, st.form("paste", border=False):
        example = "[2026-03-02] Prefers aisle seats.\nIs allergic to hazelnuts."
        text = st.text_area("One memory a line, dated or not", placeholder=example, height=160)
        if st.form_submit_button("Import list", type="primary"):
            run("Importing the list", lambda **options: import_list(text, **options))


def samples() -> None:
    by_title = {sample.title: sample for sample in list_samples()}
    richest = max(by_title, key=lambda title: len(list(by_title[title].folder.glob("scenarios/*"))))
    title = st.pills(
        "Sample", by_title, default=richest, required=True, label_visibility="collapsed", wrap=True
    )
    sample = by_title[title or richest]
    with st.container(border=True):
        show(box("text", sample.summary), box("quiet", sample.authorship))
        if st.button(f"Open the {sample.title} sample"):
            job = partial(import_paths, [sample.folder], sample.snapshot_name)
            run(f"Opening the {sample.title} sample", job)


def stored(manifest: Manifest) -> None:
    facts = [
        ", ".join(map(layout_title, manifest.layouts)),
        manifest.size,
        count(manifest.messages, "message"),
        f"imported {moment(datetime.fromisoformat(manifest.imported_at))}",
    ]
    name, details, action = st.columns([3, 6, 1.5], vertical_alignment="center")
    with name:
        links.link("overview", manifest.name, icon="chevron_right", export=manifest.name)
    with details:
        markup.caption(" · ".join(facts))
    if action.button("Remove", key=f"removal {manifest.records}"):
        st.session_state["removing"] = manifest.name
    if st.session_state.get("removing") == manifest.name:
        title = markup.literal(f"Remove “{manifest.name}”?")
        st.dialog(title, on_dismiss=keep)(removal_form)(manifest)


def keep() -> None:
    st.session_state.pop("removing", None)


st.title("Import an assistant's memory")
st.write("See what it remembers, where each memory came from, and whether a correction took.")
progress_place = st.container()
own, sample = st.columns([11, 9], gap="medium")
with own:
    st.subheader("Your own export", anchor=False)
    with st.container(border=True):
        own_export()
    with st.expander("How to get your export"):
        for layout in layouts().values():
            st.markdown(f"**{layout.title}.** {layout.how_to_export}")
with sample:
    st.subheader("Or try a sample", anchor=False)
    samples()
with progress_place:
    importing.follow()
if manifests := catalog.list_snapshots():
    st.subheader("Already imported", anchor=False)
    for manifest in manifests:
        stored(manifest)
