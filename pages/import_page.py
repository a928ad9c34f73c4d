"""Import: a sample, a path, an upload or a paste."""

from functools import partial
from pathlib import PurePath
from typing import Literal
from uuid import uuid4

import streamlit as st

from memlens.importing.importer import expand, import_list, import_paths
from memlens.importing.samples import list_samples
from memlens.loaders import layouts
from memlens.store import catalog
from memlens.ui.frame import address, importing
from memlens.ui.importing.stored import stored_exports
from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import box, show

WAYS = {
    "files": "Upload files",
    "folder": "Upload a folder",
    "path": "Type a path",
    "list": "Paste",
}


def run(title: str, job: importing.Import) -> None:
    with progress_place:
        importing.start(title, job)


def name_and_button(way: str, is_ready: bool = True) -> tuple[str | None, bool]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Name", placeholder="Optional", max_chars=catalog.LONGEST_NAME, key=f"name of {way}"
        ).strip()
        button = st.form_submit_button if way in ("path", "list") else st.button
        is_sent = button(f"Import {way}", type="primary", disabled=not is_ready)
    if catalog.exists(name):
        markup.caption(f"This updates “{name}”, and keeps its pasted list and your decisions.")
    return name or None, is_sent


def upload(label: str, way: Literal["files", "folder"]) -> None:
    chosen = st.file_uploader(
        label,
        accept_multiple_files="directory" if way == "folder" else True,
        key=f"upload {way}",
        help="For a very large export, or a folder of many files, “Type a path” is much quicker.",
    )
    name, is_sent = name_and_button(way, bool(chosen))
    if is_sent:
        tops = {file.name.partition("/")[0] for file in chosen}
        title = name or (tops.pop() if len(tops) == 1 else "the files")
        run(f"Importing {title}", importing.of_uploads(chosen, name))


def typed_path() -> None:
    typed = st.text_input("A folder or file on this computer", placeholder="~/Downloads/export")
    name, is_sent = name_and_button("path")
    if is_sent:
        title = f"Importing {name or PurePath(typed.strip()).name}"
        run(title, lambda **options: import_paths([expand(typed)], name, update=True, **options))


def pasted_list() -> None:
    example = "Prefers aisle seats.\nIs allergic to hazelnuts."
    text = st.text_area("One memory a line", placeholder=example, height=130)
    name, is_sent = name_and_button("list")
    if is_sent:
        run("Importing the list", partial(import_list, text, name))


def own_export() -> None:
    # Every tab is drawn, so that a look at another does not drop what was uploaded.
    files, folder, path, paste = st.tabs(list(WAYS.values()), **address.opens("tab"))
    with files:
        upload("A zip, or the files of one export", "files")
    with folder:
        upload("The assistant's folder", "folder")
    with path, st.form("path", border=False):
        typed_path()
    with paste, st.form("paste", border=False):
        pasted_list()


def how_to_export() -> None:
    steps = {layout.title: layout.how_to_export for layout in layouts().values()}
    title = st.selectbox(
        "How to get your export",
        steps,
        None,
        placeholder="Choose your assistant",
        **address.held("assistant"),
    )
    if title:
        st.markdown(steps[title])


def samples() -> None:
    by_title = {sample.title: sample for sample in list_samples()}
    richest = max(by_title, key=lambda title: len(list(by_title[title].folder.glob("scenarios/*"))))
    title = st.pills(
        "Sample",
        by_title,
        default=richest,
        required=True,
        label_visibility="collapsed",
        wrap=True,
        **address.held("sample"),
    )
    sample = by_title[title or richest]
    with st.container(border=True):
        show(box("text", sample.summary))
        if st.button(f"Open the {sample.title} sample"):
            job = partial(import_paths, [sample.folder], sample.snapshot_name)
            run(f"Opening the {sample.title} sample", job)
        markup.caption(sample.authorship)


st.title("Import an assistant's memory")
st.write("See what it remembers, where each memory came from, and whether a correction took.")
progress_place = st.container()
if to_refresh := st.session_state.pop("to refresh", None):
    st.session_state.update({f"name of {way}": to_refresh for way in WAYS})
    with progress_place:
        st.info(markup.literal(f"To refresh “{to_refresh}”, choose its newer export below."))
        markup.scroll_to_top(uuid4().hex)
own, sample = st.columns([11, 9], gap="medium")
with own:
    st.subheader("Your own export", anchor=False)
    with st.container(border=True):
        own_export()
    how_to_export()
with sample:
    st.subheader("Or try a sample", anchor=False)
    samples()
if manifest := stored_exports():
    with progress_place:
        markup.scroll_to_top(uuid4().hex)
        importing.start_refresh(manifest)
with progress_place:
    importing.follow()
