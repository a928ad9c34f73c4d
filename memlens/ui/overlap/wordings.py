"""A list of statements, and one statement's wordings side by side with their origins."""

from memlens.language.dates import day
from memlens.language.sentences import listed, shorten
from memlens.records import Claim
from memlens.reports import labels
from memlens.reports.counts import copies_of
from memlens.reports.overlap import Overlap, StatementCopies, statement_of
from memlens.reports.trail import trail
from memlens.store.snapshot import Snapshot
from memlens.ui.widgets.markup import Html, badge, box
from memlens.ui.widgets.picture import target


def counted(snapshot: Snapshot, overlap: Overlap, statement: StatementCopies) -> StatementCopies:
    """The copies that the other pages count: without history after a correction, or ruled out."""
    if not statement.copies[1:]:
        return statement
    copies = set(copies_of(snapshot, statement.copies[0]))
    own = [copy for copy in statement.copies if copy in copies]
    return statement_of(overlap.held, own or statement.copies)


def statement_row(
    snapshot: Snapshot, overlap: Overlap, statement: StatementCopies, is_chosen: bool
) -> Html:
    first, own = statement.copies[0], counted(snapshot, overlap, statement)
    flag = [box("flag", "▲ Outdated")] if first.id in overlap.outdated else []
    about = box("about", "", *flag, box("", f"{own.tally} · {listed(own.views)}"))
    words = box("words", shorten(first.statement, 160))
    return target("statement", [first.id], words, about, is_chosen=is_chosen)


def wording(snapshot: Snapshot, overlap: Overlap, copy: Claim, is_counted: bool) -> Html:
    state = [] if copy.status == "current" else [labels.STATUS[copy.status]]
    state.append(labels.REACH[copy.reach] if is_counted else "Not counted")
    return box(
        "wording" if is_counted else "wording uncounted",
        "",
        box("heading", overlap.held.title(copy.view)),
        box("quiet", " · ".join(state)),
        box("text", shorten(copy.statement, 600)),
        _origin(snapshot, copy),
        box("quiet", copy.place),
    )


def _origin(snapshot: Snapshot, copy: Claim) -> Html:
    followed = trail(snapshot, copy)
    when, words = "", ""
    if followed.quotes:
        words = followed.quotes[0].quote or ""
    elif followed.said:
        said, passage = followed.said
        when, words = day(said.time) if said.time else "", passage or said.text
    who = box("badges", "", badge(labels.origin(copy), copy.origin), box("quiet", when))
    return box("origin", "", who, *([box("said", f"“{shorten(words, 140)}”")] if words else []))
