"""A memory's inferred links, for the person to confirm or reject."""

from functools import partial

import streamlit as st

from memlens.language.sentences import shorten
from memlens.records.conclusions import Verdict
from memlens.reports.guesses import QUESTIONS, Guess, decide
from memlens.runtime.progress import Progress
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import importing
from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import badge, box, quotation, show

_DECIDED = {"confirmed": "You confirmed this link", "rejected": "You rejected this link"}


def guess_list(snapshot: Snapshot, guesses: list[Guess]) -> None:
    if not guesses:
        markup.caption("memlens guessed none of this memory's links.")
        return
    markup.caption("memlens guessed these. Your answer is kept, and holds for later imports too.")
    for guess in guesses:
        with st.container(border=True, gap="xsmall"):
            show(box("quiet", QUESTIONS[guess.kind]), quotation(shorten(guess.text, 600)))
            _answers(snapshot, guess)


def _answers(snapshot: Snapshot, guess: Guess) -> None:
    options: dict[str, Verdict | None] = {"Yes": "confirmed", "No": "rejected"}
    with st.container(horizontal=True, vertical_alignment="center"):
        if guess.verdict:
            show(box("badges", "", badge(_DECIDED[guess.verdict])))
            options = {"Undo": None}
        key = f"{guess.kind} {guess.src} {guess.dst}"
        chosen = [label for label in options if st.button(label, key=f"{label} {key}")]
    for label in chosen:
        job = partial(_decide, guess, options[label])
        importing.change(snapshot, "Working out what follows from your answer", job)


def _decide(guess: Guess, verdict: Verdict | None, snapshot: Snapshot, progress: Progress) -> None:
    decide(snapshot, guess, verdict, progress)
