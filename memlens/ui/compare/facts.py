"""A fact in a few words, with a mark for how it is known, and its prose on a click."""

from itertools import count

from memlens.records import Known
from memlens.reports import labels
from memlens.ui.widgets.markup import Html, box
from memlens.vendor.design import Fact

KNOWN: dict[Known, str] = {
    "ran": "Ran it",
    "source": "Its source",
    "docs": "Its docs",
    "seen": "Real files",
    "reported": "Reported",
    "unknown": "Unknown",
}


def mark(known: Known) -> Html:
    known = _listed(known)
    words = labels.KNOWN[known].capitalize()
    named = f'role="img" aria-label="{words}" title="{words}"'
    return Html(f'<span class="ml-known ml-known-{known}" {named}></span>')


def prose(text: str, known: Known, *above: Html) -> Html:
    how = box("key quiet", "", mark(known), box("", labels.KNOWN[_listed(known)].capitalize()))
    return box("entry", "", *above, box("text", text), how)


def _listed(known: Known) -> Known:
    """Another package's loader can hold any value."""
    return known if known in KNOWN else "unknown"


class Popovers:
    """The browser opens these itself. They are numbered alike on every run, so one stays open."""

    def __init__(self) -> None:
        self._numbers = count()

    def on_click(self, face: list[Html], *content: Html) -> Html:
        name = f"ml-prose-{next(self._numbers)}"
        return Html(
            f'<button class="ml-opens" popovertarget="{name}">{"".join(face)}</button>'
            f'<div class="ml-prose" id="{name}" popover="auto">{"".join(content)}</div>'
        )

    def fact(self, fact: Fact) -> Html:
        face = [box("words", fact.brief or fact.text), mark(fact.known)]
        return self.on_click(face, prose(fact.text, fact.known))
