"""Where the person overrules the analysis, or has it done again with the models."""

from functools import partial

import streamlit as st

from memlens.judging import choice
from memlens.language.sentences import shorten
from memlens.records.conclusions import Verdict
from memlens.reports import method
from memlens.reports.guesses import QUESTIONS, Guess, decide
from memlens.runtime.progress import Progress
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import importing, work
from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import badge, box, quotation, show

_DECIDED = {"confirmed": "You confirmed this link", "rejected": "You rejected this link"}


def method_note(snapshot: Snapshot) -> None:
    markup.caption(" ".join([method.how_checked(snapshot), *method.limits(snapshot)]))
    if work.is_running(importing.analysis_key(snapshot.name)):
        markup.caption("It is being checked again now, so these results may change.")
    elif not method.used_models(snapshot) and choice.are_wanted():
        download = "" if choice.are_ready() else f" ({choice.DOWNLOAD_MB} MB download, once)"
        help_text = "They come from huggingface.co and run here. None of your export is sent."
        if st.button(f"Check again with local models{download}", help=help_text):
            importing.check_with_models(snapshot)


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
