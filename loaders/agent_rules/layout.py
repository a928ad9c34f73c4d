"""Each agent's instruction files, and when it is given them."""

from dataclasses import dataclass, replace

from memlens.records import Reach, View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

NAME = "agent-rules"
CODEX_BYTES = 32 * 1024
AGENTS = {"codex": "Codex", "gemini": "Gemini CLI", "cursor": "Cursor", "copilot": "Copilot"}


@dataclass(frozen=True, slots=True)
class Use:
    """One agent's way of reading one file."""

    path: str
    view: View
    note: str | None = None
    is_certain: bool = True

    @property
    def reach(self) -> Reach:
        return self.view.reach if self.is_certain else "unknown"


SHARED = View(
    layout=NAME,
    name="agents file",
    title="AGENTS.md",
    role="instructions",
    kept_in="AGENTS.md or AGENTS.override.md",
    stage="memory",
    reach="standing",
    known="ran",
    rule="Codex sends the first 32,768 bytes with every session, and prefers AGENTS.override.md.",
    authored=True,
    agent="codex",
    position=20,
    template="Project instructions:\n{entries}",
)
SHARED_FOLDERS = replace(
    SHARED,
    name="folder agents files",
    title="AGENTS.md of a folder",
    kept_in="AGENTS.md in a deeper folder",
    reach="retrievable",
    rule="Codex sends it to a session that starts in that folder, within the same budget.",
    position=21,
)
GEMINI = replace(
    SHARED,
    name="gemini",
    title="GEMINI.md",
    kept_in="GEMINI.md",
    known="source",
    rule="Gemini CLI sends it whole with every session, with the files that it imports.",
    agent="gemini",
    position=24,
)
GEMINI_USER = replace(
    GEMINI,
    name="gemini user",
    title="Your own GEMINI.md",
    kept_in="~/.gemini/GEMINI.md",
    audience="every project",
    about_person=True,
    position=22,
    template="The user's instructions for all projects:\n{entries}",
)
GEMINI_SAVED = replace(
    GEMINI,
    name="gemini saved",
    title="Gemini CLI's saved memories",
    role="memory",
    kept_in="GEMINI.md, under “Gemini Added Memories”",
    rule="Gemini CLI saved these, and sends them with the rest of their file.",
    authored=False,
    about_person=True,
    partial_history=True,
    position=23,
    template="Saved memories:\n{entries}",
)
GEMINI_INDEX = replace(
    GEMINI_SAVED,
    name="gemini project memory",
    title="Gemini CLI's project memory",
    kept_in="~/.gemini/tmp/*/memory/MEMORY.md",
    rule="Gemini CLI sends it whole with every session in that project.",
    position=25,
)
GEMINI_NOTES = replace(
    GEMINI_INDEX,
    name="gemini project notes",
    title="Gemini CLI's project notes",
    kept_in="~/.gemini/tmp/*/memory/*.md",
    reach="retrievable",
    rule="A note is read when the model chooses to open it.",
    position=26,
)
GEMINI_FOLDERS = replace(
    GEMINI,
    name="gemini folders",
    title="GEMINI.md of a folder",
    kept_in="GEMINI.md in a deeper folder",
    reach="retrievable",
    rule="Gemini CLI adds it once it uses a file in that folder.",
    position=27,
)
CURSOR = replace(
    SHARED,
    name="cursor",
    title="Cursor's rules",
    kept_in=".cursorrules, or .cursor/rules/*.mdc with alwaysApply",
    known="reported",
    rule="Cursor sends it with every chat, as it does AGENTS.md.",
    agent="cursor",
    position=28,
    template="Rules:\n{entries}",
)
CURSOR_ON_DEMAND = replace(
    CURSOR,
    name="cursor on demand",
    title="Cursor's other rules",
    kept_in=".cursor/rules/*.mdc without alwaysApply",
    reach="retrievable",
    rule="Cursor adds it for a file that matches its globs, by its description, or by its name.",
    position=29,
)
COPILOT = replace(
    SHARED,
    name="copilot",
    title="Copilot's instructions",
    kept_in=".github/copilot-instructions.md, or .github/instructions/ for all files",
    known="docs",
    rule="Copilot sends it with every chat, as it does AGENTS.md.",
    agent="copilot",
    position=30,
)
COPILOT_ON_DEMAND = replace(
    COPILOT,
    name="copilot on demand",
    title="Copilot's instructions for paths",
    kept_in=".github/instructions/*.instructions.md",
    reach="retrievable",
    rule="Copilot adds it for a file that matches its applyTo, by its description, or by hand.",
    position=31,
)

AGENT_RULES = Layout(
    name=NAME,
    title="Coding agents' rules",
    expects="a project with an AGENTS.md, a GEMINI.md, or rules for Cursor or Copilot",
    how_to_export=(
        "Type the path of a project's folder, such as `~/code/orchard` on macOS and Linux or "
        "`%USERPROFILE%\\code\\orchard` on Windows. For Gemini CLI's saved memories, add "
        "`~/.gemini` or `%USERPROFILE%\\.gemini`."
    ),
    tested_on="public files",
    views=(
        SHARED,
        SHARED_FOLDERS,
        GEMINI_USER,
        GEMINI_SAVED,
        GEMINI,
        GEMINI_INDEX,
        GEMINI_NOTES,
        GEMINI_FOLDERS,
        CURSOR,
        CURSOR_ON_DEMAND,
        COPILOT,
        COPILOT_ON_DEMAND,
    ),
    traits={
        "location": Fact("Markdown files in the project, and in ~/.gemini.", "docs", "Local files"),
        "trails": Fact("A rule names no source.", "seen", "No source"),
        "corrections": Fact(
            "Each agent's copy of a rule is edited separately.", "seen", "Edits one agent's copy"
        ),
        "forgetting": Fact(
            "Delete the text; the repository's history keeps it.",
            "seen",
            "The repository keeps the text",
        ),
        "editing": Fact("You in a text editor, and the agent.", "docs", "You, and the agent"),
        "sharing": Fact("A project's files go with its repository.", "docs", "With the repository"),
        "omits": Fact(
            "Chats, and the rules kept in an editor's or a team's settings.",
            "docs",
            "Chats, and editors' settings",
        ),
    },
    map=Map(
        parts=(
            Part("notes", "Gemini's `memory/*.md`", (GEMINI_NOTES,)),
            Part(
                "memory",
                "`AGENTS.md`",
                (SHARED,),
                budget=f"{CODEX_BYTES:,} bytes",
                stuck=Fact(
                    f"Codex sends only the first {CODEX_BYTES:,} bytes, so a correction below "
                    "them is not sent.",
                    "ran",
                    "Codex cuts its end",
                ),
            ),
            Part(
                "memory",
                "`GEMINI.md`, `MEMORY.md`",
                (GEMINI, GEMINI_USER, GEMINI_SAVED, GEMINI_INDEX),
            ),
            Part(
                "memory",
                "`.cursorrules`, `.github/`",
                (CURSOR, COPILOT),
                stuck=Fact(
                    "Each agent's copy of a rule is edited separately.",
                    "seen",
                    "Each agent has its own copy",
                ),
            ),
            Part(
                "memory",
                "Rules for some paths",
                (SHARED_FOLDERS, GEMINI_FOLDERS, CURSOR_ON_DEMAND, COPILOT_ON_DEMAND),
            ),
        ),
        flows=(
            Flow(
                "conversation",
                "memory",
                Fact(
                    "You edit the files in a text editor, and so can the agent.",
                    "docs",
                    "You or the agent write",
                ),
            ),
        ),
    ),
)
