"""What a lineage says in words: its answer above the graph, and one box in full beside it."""

import streamlit as st

from memlens.language.sentences import count, shorten
from memlens.records import Claim, Message
from memlens.reports import labels
from memlens.reports.counts import tally, without_recounts
from memlens.reports.findings import problems
from memlens.reports.guesses import guesses
from memlens.reports.lineage import Lineage, Node
from memlens.reports.trail import trail
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import links
from memlens.ui.widgets import markup
from memlens.ui.widgets.guesses import guess_list
from memlens.ui.widgets.listing import listing, paged
from memlens.ui.widgets.markup import Html, box, quotation, show
from memlens.ui.widgets.turns import conversation, said_by

PAGE_SIZE = 4


def answer(snapshot: Snapshot, memory: Claim, traced: Lineage) -> Html:
    if problem := traced.problem:
        tone, heading, detail = str(problem.severity), problem.headline, problem.detail
    else:
        newer = trail(snapshot, memory).replaced_by
        tone, heading = "plain", f"{labels.origin(memory)} · {labels.REACH[memory.reach]}"
        detail = f"Replaced by “{newer[0].statement}”" if newer else f"{tally(snapshot, memory)}."
    return box(f"card answer {tone}", "", box("heading", heading), box("detail", detail))


def details(snapshot: Snapshot, traced: Lineage, node: Node) -> None:
    if isinstance(node.record, Claim):
        _memory(snapshot, node.record)
    elif isinstance(node.record, Message):
        show(box("claim", f"“{shorten(node.text, 300)}”"), box("quiet", "In the conversation:"))
        conversation(snapshot, node.record, node.text)
    elif node.kind == "context":
        memories = _memories(traced, list(traced.graph.predecessors(node.id)))
        rules = {inventory(snapshot).title(memory.view): _rule(memory) for memory in memories}
        rows = (box("row", "", box("heading", title), rule) for title, rule in rules.items())
        show(box("claim", node.text), *rows)
    elif node.kind == "end":
        memory = _memories(traced, list(traced.graph.successors(node.id)))[0]
        show(box("claim", node.text), box("text", trail(snapshot, memory).end))
    else:
        show(box("heading", node.heading), box(f"turn {node.speaker}", "", quotation(node.text)))


def _memories(traced: Lineage, names: list[str]) -> list[Claim]:
    return [record for name in names if isinstance(record := traced.nodes[name].record, Claim)]


def _rule(memory: Claim) -> Html:
    known = box("quiet", f"How we know: {labels.KNOWN[memory.view.known]}.")
    return box("", "", box("text", memory.view.rule), known)


def _source(snapshot: Snapshot, memory: Claim) -> Html:
    """Only the words at the trail's end. Their own box has the conversation around them."""
    followed = trail(snapshot, memory)
    if cited := next((citation for citation in followed.quotes if citation.quote), None):
        speaker, who, words = cited.speaker, labels.quoted_from(cited), cited.quote or ""
    elif followed.said:
        said, passage = followed.said
        speaker, who, words = said.speaker, said_by(said), passage or said.text
    else:
        return box("quiet", followed.end)
    words = shorten(words, 240)
    return box(f"turn {speaker}", "", box("quiet", who), quotation(words, words))


def _memory(snapshot: Snapshot, memory: Claim) -> None:
    where = f"{inventory(snapshot).title(memory.view)} · {memory.place}"
    words = box("claim", shorten(memory.statement, 300))
    show(words, markup.badges(memory, where), _source(snapshot, memory))
    with st.container(horizontal=True, gap="xsmall"):
        links.link("eval", "This is wrong", correct=memory.id)
        links.link("review", "Review it", memory=memory.id)
        links.link("memories", "Open in Memories", memory=memory.id)
    if own := without_recounts(problems(snapshot, memory.id)):
        with st.expander(count(len(own), "problem")):
            rows = [box("row", "", box("heading", p.headline), box("text", p.detail)) for p in own]
            listing(rows, Html, f"problems {memory.id}", PAGE_SIZE)
    with st.expander("When it loads"):
        show(_rule(memory))
    if guessed := guesses(snapshot, memory):
        with st.expander("Check the guesses"):
            guess_list(snapshot, paged(guessed, PAGE_SIZE, f"links {memory.id}"))
