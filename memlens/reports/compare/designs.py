"""How each vendor lays out memory, from its loader's own data."""

from collections.abc import Iterable
from dataclasses import dataclass

from memlens.loaders import Layout, Trait
from memlens.records import Known, Reach, Role, View

ROLES: dict[Role, str] = {
    "conversations": "Conversations",
    "notes": "Notes and extracted facts",
    "profile": "Profile of you",
    "memory": "Long-term memory",
    "summary": "Summaries",
    "instructions": "Instructions",
    "dreams": "Dreams and reflection",
    "other": "Other",
}
_LOADING: dict[Reach, str] = {
    "standing": "In every session",
    "retrievable": "When retrieved",
    "unknown": "Not known to load",
    "stored": "Never loaded",
}
TRAIT_HEADINGS: dict[Trait, str] = {
    "corrections": "Correcting",
    "forgetting": "Forgetting",
    "trails": "Traced",
    "editing": "Edited by",
    "sharing": "Shared",
    "location": "Kept in",
    "omits": "Export lacks",
}
_TRAIT_TITLES: dict[Trait, str] = {
    "trails": "How deep trails go",
    "corrections": "What a correction does",
    "forgetting": "What forgetting does",
    "editing": "Who can edit it",
    "sharing": "Who it is shared with",
    "location": "Where it lives",
    "omits": "What an export omits",
}


@dataclass(frozen=True, slots=True)
class CellText:
    """One statement in a cell, and how it is known."""

    text: str
    known: Known
    subject: str = ""
    # The loader says nothing on this, and `text` only says so.
    is_blank: bool = False


@dataclass(frozen=True, slots=True)
class DesignRow:
    group: str
    title: str
    # By layout name. An empty cell means that the loader describes no such part.
    cells: dict[str, list[CellText]]


def compare_designs(layouts: list[Layout]) -> list[DesignRow]:
    roles = [
        DesignRow(
            "Which file plays which role",
            title,
            {layout.name: _kept(layout, role) for layout in layouts},
        )
        for role, title in ROLES.items()
    ]
    loading = [
        DesignRow(
            "What reaches an answer",
            title,
            {layout.name: _loaded(layout, reach) for layout in layouts},
        )
        for reach, title in _LOADING.items()
    ]
    traits = [
        DesignRow(
            "How it behaves", title, {layout.name: [_trait(layout, trait)] for layout in layouts}
        )
        for trait, title in _TRAIT_TITLES.items()
    ]
    return [question for question in (*traits, *loading, *roles) if any(question.cells.values())]


def _kept(layout: Layout, role: Role) -> list[CellText]:
    views = (view for view in layout.views if view.role == role)
    return _merged((view.kept_in or "Where it is kept is unknown.", view) for view in views)


def _loaded(layout: Layout, reach: Reach) -> list[CellText]:
    views = (view for view in layout.views if view.reach == reach)
    return _merged((rule_of(view), view) for view in views)


def rule_of(view: View) -> str:
    unsaid = view.budget and f"{view.budget:,}" not in view.rule
    return f"{view.rule} Budget: {view.budget:,} characters." if unsaid else view.rule


def _merged(described: Iterable[tuple[str, View]]) -> list[CellText]:
    """One cell text for each description, naming all the views that it describes."""
    titles: dict[tuple[str, Known], list[str]] = {}
    for text, view in described:
        titles.setdefault((text, view.known), []).append(view.title)
    return [CellText(text, known, ", ".join(names)) for (text, known), names in titles.items()]


def _trait(layout: Layout, trait: Trait) -> CellText:
    if fact := layout.traits.get(trait):
        return CellText(fact.text, fact.known)
    return CellText("Unknown.", "unknown", is_blank=True)
