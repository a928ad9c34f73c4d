"""How Grok Bot lays out memory. xAI publishes no specification: the rules are users' reports."""

from dataclasses import dataclass, replace
from typing import Literal

from memlens.records import View
from memlens.vendor.design import Fact, Flow, Lane, Map, Part
from memlens.vendor.loader import Layout

Scope = Literal["private", "shared", "project"]
Tier = Literal["profile", "log"]


@dataclass(frozen=True, slots=True)
class LimitedView:
    """A view, and how many of its facts a prompt takes. The view has the limit in characters."""

    view: View
    most_facts: int


_FOLDERS: dict[Scope, str] = {
    "private": "agents/<bot>/memory/",
    "shared": "user-memory/by-agent/<bot>/",
    "project": "projects/<project>/memory/by-agent/<bot>/",
}
_RECEIVERS: dict[Scope, str] = {
    "private": "this Bot",
    "shared": "every Bot",
    "project": "the project's Bots",
}


def _part(
    scope: Scope, tier: Tier, most_facts: int, budget: int | None, position: int
) -> LimitedView:
    within = f", within {budget:,} characters" if budget else ""
    view = View(
        layout="grok-bot",
        name=f"{scope} {tier}",
        title=f"{scope.capitalize()} {tier}",
        role="notes" if tier == "log" else "memory" if scope == "project" else "profile",
        kept_in=_FOLDERS[scope] + ("profile.md" if tier == "profile" else "log/YYYY-MM.md"),
        stage="memory",
        reach="standing",
        known="reported",
        rule=(
            f"The newest {most_facts} facts{within}{',' if within else ''} are reported to be "
            f"sent to {_RECEIVERS[scope]}. The rest can be searched."
        ),
        about_person=scope != "project",
        partial_history=True,
        audience=None if scope == "private" else _RECEIVERS[scope],
        position=position,
        budget=budget,
    )
    return LimitedView(replace(view, template=f"{view.title}:\n{{entries}}"), most_facts)


PARTS: dict[tuple[Scope, Tier], LimitedView] = {
    ("shared", "profile"): _part("shared", "profile", 50, 4000, 0),
    ("shared", "log"): _part("shared", "log", 15, 2000, 1),
    ("project", "profile"): _part("project", "profile", 25, 2500, 2),
    ("project", "log"): _part("project", "log", 10, 1500, 3),
    ("private", "profile"): _part("private", "profile", 100, None, 4),
    ("private", "log"): _part("private", "log", 30, 4000, 5),
}
TEAM_LEARNINGS = View(
    layout="grok-bot",
    name="team learnings",
    title="Team learnings",
    role="memory",
    kept_in="The team's account; no file is known",
    stage="memory",
    reach="unknown",
    known="docs",
    rule="A learning reaches the team only after an owner or a manager approves it.",
    audience="the team",
    position=6,
)


def _on_map(scope: Scope, tier: Tier, stuck: Fact | None = None) -> Part:
    limited = PARTS[scope, tier]
    lane: Lane = "notes" if tier == "log" else "memory"
    label = f"{scope.capitalize()} `{'log/' if tier == 'log' else 'profile.md'}`"
    return Part(lane, label, (limited.view,), f"{limited.most_facts} facts", stuck)


GROK_BOT = Layout(
    name="grok-bot",
    title="Grok Bot",
    expects="Grok Bot's agent-data folder",
    how_to_export=(
        "Ask a Bot to zip these from `agent-data` on its computer, keeping their paths, and "
        "upload the zip: `user-memory`, `projects`, and each Bot's `memory` folder, "
        "`profile.json` and `projects.json` under `agents`. There is no official download."
    ),
    views=(*(part.view for part in PARTS.values()), TEAM_LEARNINGS),
    traits={
        "location": Fact(
            "Markdown files on the Bots' cloud computer, or a server.",
            "reported",
            "The Bots' cloud computer",
        ),
        "trails": Fact(
            "To the day and the Bot that wrote a fact, but no message.",
            "reported",
            "To the day and the Bot",
        ),
        "corrections": Fact(
            "A Bot adds its own fact, and another Bot's old one stays.",
            "reported",
            "Another Bot's fact stays",
        ),
        "forgetting": Fact(
            "A Bot removes a line, from its own files only.",
            "reported",
            "From one Bot's files only",
        ),
        "editing": Fact(
            "Each Bot writes its own files, and you can edit them all.",
            "reported",
            "Each Bot, and you",
        ),
        "sharing": Fact(
            "Private to a Bot, shared by all, or shared in a project.",
            "reported",
            "One Bot, a project, or all",
        ),
        "omits": Fact(
            "Team learnings, and any memory kept only on the server.",
            "reported",
            "Team and server memory",
        ),
    },
    map=Map(
        parts=(
            _on_map("private", "log"),
            _on_map("shared", "log"),
            _on_map("project", "log"),
            _on_map("private", "profile"),
            _on_map(
                "shared",
                "profile",
                Fact(
                    "A Bot cannot change another's facts, in any shared or project file. It "
                    "adds its own, and the old one stays.",
                    "reported",
                    "Another Bot's fact stays",
                ),
            ),
            _on_map("project", "profile"),
            Part("memory", "Team learnings", (TEAM_LEARNINGS,)),
        ),
        flows=(
            Flow(
                "conversation",
                "notes",
                Fact("Each Bot writes dated facts to its own logs.", "reported", "Each Bot logs"),
            ),
            Flow(
                "conversation",
                "memory",
                Fact(
                    "Each Bot writes dated facts to its own profiles.",
                    "reported",
                    "Each Bot writes",
                ),
            ),
        ),
        limit=Fact(
            "Each file has its own limit, in facts and mostly in characters too. The "
            "newest facts are sent.",
            "reported",
            "The newest facts of each file",
        ),
    ),
)
