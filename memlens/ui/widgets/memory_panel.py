"""One memory in full: its source, its place in its file, its copies and its problems."""

from functools import partial

import streamlit as st

from memlens.language.aliases import explain
from memlens.language.dates import moment
from memlens.language.sentences import count, shorten
from memlens.records import Citation, Claim, Message
from memlens.reports import labels
from memlens.reports.counts import copies_of, tally, without_recounts
from memlens.reports.findings import Problem, problems
from memlens.reports.guesses import guesses
from memlens.reports.labels import advice
from memlens.reports.trail import Trail, TrailStep, lines_around, trail
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import links
from memlens.ui.widgets import markup
from memlens.ui.widgets.copies import COPIES_SHOWN, copy_row
from memlens.ui.widgets.guesses import guess_list
from memlens.ui.widgets.listing import listing, paged
from memlens.ui.widgets.markup import Html, badge, box, priority, quotation, show
from memlens.ui.widgets.turns import conversation, turn

GUESSES_SHOWN = 8
PROBLEMS_SHOWN = 2


def memory_panel(snapshot: Snapshot, memory: Claim) -> None:
    held, followed = inventory(snapshot), trail(snapshot, memory)
    where = f"{held.title(memory.view)} · {memory.place}"
    statement = box("claim", shorten(memory.statement, 2000))
    if not snapshot.manifest.is_analysed:
        show(statement, box("badges", "", badge(labels.REACH[memory.reach]), box("quiet", where)))
        st.info("Its source, its copies and any problems are still being worked out.")
        _storage(snapshot, followed)
        return
    show(statement, markup.badges(memory, where))
    if memory.recheck:
        show(box("badges", "", badge("Recheck"), box("quiet", advice(memory.recheck))))
    for alias in held.aliases.of_owner(memory.owner).used(memory.statement):
        if alias.evidence != memory.id:
            markup.caption(explain(alias))
    with st.container(horizontal=True):
        links.link("provenance", "See where it came from", memory=memory.id)
        links.link("eval", "This is wrong: correct it", correct=memory.id)
        links.link("review", "Review it", memory=memory.id)
    _problems(without_recounts(problems(snapshot, memory.id)))
    copies = copies_of(snapshot, memory)
    titles = ["Where it came from", "Where it is stored", "Copies", "Check the guesses"]
    source, stored, copied, guessed = st.tabs(titles)
    with source:
        _source(snapshot, followed)
    with stored:
        _storage(snapshot, followed)
    with copied:
        markup.caption(f"{tally(snapshot, memory)}.")
        listing(copies, partial(copy_row, held), f"copies {memory.cluster}", COPIES_SHOWN)
    with guessed:
        guess_list(snapshot, paged(guesses(snapshot, memory), GUESSES_SHOWN, f"links {memory.id}"))


def _problems(own: list[Problem]) -> None:
    def card(problem: Problem) -> Html:
        heading = box("badges", "", box("heading", problem.headline), priority(problem))
        return box(f"card {problem.severity}", "", heading, box("text", problem.detail))

    for problem in own[:PROBLEMS_SHOWN]:
        show(card(problem))
    if rest := own[PROBLEMS_SHOWN:]:
        with st.expander(count(len(rest), "more problem")):
            listing(rest, lambda problem: box("row", "", card(problem)), "problems", size=5)


def source_summary(followed: Trail) -> Html:
    """The words at the end of a trail, or why there are none."""
    if followed.quotes:
        return _quote(followed.quotes[0])
    if said := followed.said:
        inferred = followed.memory.basis == "inferred" and not followed.memory.confirmed
        lead = box("quiet", "Its likely source:" if inferred else "Its source:")
        return box("source", "", lead, turn(*said))
    return box("quiet", followed.end)


def _source(snapshot: Snapshot, followed: Trail) -> None:
    for step in followed.steps:
        _step(snapshot, step)
    for citation in followed.quotes:
        show(box("badges", "", badge(labels.BASIS["cited"])), _quote(citation))
    if followed.memory.trail_end != "message":
        markup.caption(followed.end)
    if followed.others:
        with st.expander(count(len(followed.others), "other source")):
            for step in paged(followed.others, COPIES_SHOWN, f"sources {followed.memory.id}"):
                _step(snapshot, step, alone=True)


def _step(snapshot: Snapshot, step: TrailStep, alone: bool = False) -> None:
    """Draw one step of a trail. A message comes with the turns around it, unless `alone`."""
    source, link = step.source, step.link
    basis = labels.BASIS[link.basis]
    if link.basis == "inferred" and link.score is not None:
        basis += f" ({link.score:.0%} match)"
    note = [box("quiet", link.note)] if link.note else []
    show(box("badges", "", badge(basis, "medium" if link.basis == "inferred" else "plain")), *note)
    if isinstance(source, Message) and alone:
        show(turn(source, link.passage))
    elif isinstance(source, Message):
        conversation(snapshot, source, link.passage)
    else:
        place = labels.place(source)
        show(box("turn", "", box("quiet", place), quotation(source.text)))


def _quote(citation: Citation) -> Html:
    who = labels.quoted_from(citation)
    words = citation.quote or "No words were kept."
    heading = f"{who} · {citation.target}".rstrip(" ·")
    return box(
        f"turn {citation.speaker}", "", box("quiet", heading), quotation(words, citation.quote)
    )


def line_panel(snapshot: Snapshot, line: Claim) -> None:
    """A heading, code or other text that holds no memory, among the lines around it."""
    note = box("quiet", "This text is not counted as a memory, so it has no source or copies.")
    words = box("claim", line.text[:2000])
    show(words, markup.line_badges(line), note, *_file_lines(snapshot, line))


def _file_lines(snapshot: Snapshot, memory: Claim) -> list[Html]:
    own = range(memory.line or 0, (memory.end_line or memory.line or 0) + 1)
    return [
        box("line here" if n in own else "line", "", box("quiet", str(n)), box("text", text[:2000]))
        for n, text in lines_around(snapshot, memory)
    ]


def _storage(snapshot: Snapshot, followed: Trail) -> None:
    memory = followed.memory
    facts = {
        "Written": labels.written(memory),
        "Date of the event": moment(memory.event_time) if memory.event_time else None,
        "Under": memory.context,
        "Note": memory.note,
        "Replaces": " ".join(f"“{old.text}”" for old in followed.replaces),
        "Replaced by": " ".join(f"“{new.text}”" for new in followed.replaced_by),
        "Only in the project": memory.project,
        "Written by": memory.writer,
        "Shared with": memory.view.audience,
        "Logged use": " ".join(labels.use(how, times) for how, times in followed.uses.items()),
        f"How it reaches an answer ({labels.KNOWN[memory.view.known]})": memory.view.rule,
    }
    rows = [
        box("row", "", box("quiet", name), box("text", text))
        for name, text in facts.items()
        if text
    ]
    show(box("quiet", memory.place), *_file_lines(snapshot, memory), *rows)
