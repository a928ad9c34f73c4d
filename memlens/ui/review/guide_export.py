"""The approved guide, ready for the assistant that the person picks."""

import streamlit as st

from memlens.language.sentences import count, shorten
from memlens.review.guide_export import export_guide, guide_formats, owners_of
from memlens.store.snapshot import Snapshot
from memlens.ui import markup


def export_panel(snapshot: Snapshot | None, has_approved: bool) -> None:
    st.subheader("Give it to your assistant")
    if not has_approved:
        st.info("Approve a rule, and the text for your assistant appears here.")
        return
    formats = guide_formats()
    own = next((name for name in formats if snapshot and name in snapshot.layouts), "text")
    target = st.selectbox(
        "Export for", list(formats), list(formats).index(own), lambda name: formats[name].title
    )
    owners = owners_of(snapshot, target) if snapshot else []
    owner = st.selectbox("Whose", owners) if owners[1:] else None
    made = export_guide(target, snapshot, owner)
    if made.budget:
        whole = f"{made.path} with the guide" if made.path else "The guide alone"
        used = f"{whole}: {made.used:,} of {made.budget:,} characters"
        st.progress(min(1.0, made.used / made.budget), markup.literal(used))
    for rule, reason in made.left_out:
        markup.warning(f"Left out: “{shorten(rule.text, 80)}” {reason}")
    if not made.included:
        return
    st.code(made.text, language=None, wrap_lines=True)
    markup.caption(made.format.steps)
    name = made.format.file_name
    if made.file_text is None:
        label = f"Download {count(len(made.included), 'rule')}"
        st.download_button(label, made.text, f"guide.{name.rpartition('.')[2]}", on_click="ignore")
        return
    label = markup.literal(f"Download {name} with the guide in it")
    st.download_button(label, made.file_text, name, icon=":material/download:", on_click="ignore")
    markup.caption(
        "The rest of that file is as it was at this import. If your assistant has run since, "
        "import again first, or you would lose what it has added."
    )
