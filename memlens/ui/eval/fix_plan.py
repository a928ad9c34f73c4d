"""Draws a fix's plan: a diff for each file, the steps for the person, and the warnings."""

import streamlit as st

from memlens.fixing.patch import FileEdit, Patch
from memlens.reports import labels
from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import badge, box, show

_KINDS = {" ": "kept", "-": "removed", "+": "added"}


def draw(plan: Patch) -> None:
    if plan.warnings:
        lines = (box("text row", warning) for warning in plan.warnings)
        show(box("card medium", "", box("heading", "Read this first"), *lines))
    for edit in plan.edits:
        _diff(edit)
    for title, steps in plan.steps.items():
        show(box("heading", f"What to do in {title}"))
        for number, step in enumerate(steps, start=1):
            known = [] if step.known == "unknown" else [badge(labels.KNOWN[step.known])]
            show(box("badges", "", box("text", f"{number}. {step.text}"), *known))
            if step.call or step.say:
                st.code(step.call or step.say, "bash" if step.call else None, wrap_lines=True)
    if plan.notes:
        markup.caption("\n".join(plan.notes))


def _diff(edit: FileEdit) -> None:
    title = edit.copies[0].memory.view.title
    # The file's name is above, and a hunk's numbers mean nothing to most people.
    lines = [" …" if line.startswith("@@") else line for line in edit.diff.split("\n")[3:]]
    rows = (
        box(f"line {_KINDS[line[0]]}", "", box("sign", line[0]), box("text", line[1:] or " "))
        for line in lines
        if line
    )
    heading = box("badges", "", box("heading", title), box("quiet", edit.path))
    show(heading, box("diff", "", *rows))
