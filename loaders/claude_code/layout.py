"""How Claude Code lays out memory, and what reaches a session."""

from dataclasses import replace

from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

INDEX_LINES = 200
# Documented as 25 KB. The program counts UTF-16 characters.
INDEX_CHARS = 25_000
IMPORT_HOPS = 4
LARGEST_INSTRUCTIONS = 4 * 1024**2

PROJECT = View(
    layout="claude-code",
    name="project instructions",
    title="Project instructions",
    role="instructions",
    kept_in="CLAUDE.md or .claude/CLAUDE.md",
    stage="memory",
    reach="standing",
    known="docs",
    rule="Sent with every session in the project, with the files that it imports.",
    authored=True,
    position=2,
    template="Project instructions:\n{entries}",
)
MANAGED = replace(
    PROJECT,
    name="managed instructions",
    title="Managed instructions",
    kept_in="CLAUDE.md in the system's Claude Code folder",
    rule="Sent first with every session on the machine, and cannot be excluded.",
    audience="everyone on the machine",
    position=0,
    template="Your organisation's instructions:\n{entries}",
)
USER = replace(
    PROJECT,
    name="user instructions",
    title="User instructions",
    kept_in="~/.claude/CLAUDE.md",
    rule="Sent with every session in every project, with the files that it imports.",
    audience="every project",
    about_person=True,
    position=1,
    template="The user's instructions for all projects:\n{entries}",
)
RULES = replace(
    PROJECT,
    name="rules",
    title="Rules",
    kept_in=".claude/rules/",
    rule="A rule without paths is sent with every session.",
    position=3,
    template="Rules:\n{entries}",
)
AGENTS = replace(
    PROJECT,
    name="agents file",
    title="AGENTS.md",
    kept_in="AGENTS.md or .claude/AGENTS.md",
    known="ran",
    rule=(
        "Sent with every session in a project that has no CLAUDE.md, or beside it if the option "
        "instructionFiles says so. Older releases do not read it."
    ),
    position=3,
)
LOCAL = replace(
    PROJECT,
    name="local instructions",
    title="Local instructions",
    kept_in="CLAUDE.local.md",
    rule="Sent with every session in this copy of the project, after CLAUDE.md.",
    position=4,
    template="The user's own instructions for this project:\n{entries}",
)
INDEX = View(
    layout="claude-code",
    name="index",
    title="Memory index",
    kept_in="projects/*/memory/MEMORY.md",
    stage="memory",
    reach="standing",
    known="source",
    rule="The first 200 lines or 25,000 characters of MEMORY.md are sent with every session.",
    partial_history=True,
    position=5,
    budget=INDEX_CHARS,
    template="Your memory of this project:\n{entries}",
)
POINTERS = replace(
    INDEX,
    name="pointers",
    title="Index lines for topics",
    role="summary",
    stage="derived",
    rule="A line of MEMORY.md sums up a topic file, and is sent if it is within the index's limit.",
    mirrors=True,
    position=6,
    budget=None,
    template="Your memory files say:\n{entries}",
)
TOPICS = replace(
    INDEX,
    name="topics",
    title="Topic files",
    kept_in="projects/*/memory/*.md",
    reach="retrievable",
    known="docs",
    rule="A topic file is read when the model chooses to open it.",
    about_person=True,
    position=7,
    budget=None,
    template="From your memory files:\n{entries}",
)
PATH_RULES = replace(
    RULES,
    name="path rules",
    title="Rules for paths",
    kept_in=".claude/rules/, with paths in the front matter",
    reach="retrievable",
    rule="Added when Claude reads a file that matches the rule's paths.",
    position=8,
)
FOLDERS = replace(
    PROJECT,
    name="folder instructions",
    title="Folder instructions",
    kept_in="CLAUDE.md or AGENTS.md in a deeper folder",
    reach="retrievable",
    rule="Added when Claude reads a file in that folder.",
    position=9,
)
MEMORY_TOOL = replace(
    TOPICS,
    name="memory tool",
    title="Memory tool files",
    role="notes",
    kept_in="memory/memories/",
    rule="An application's model lists this folder, and opens the files that it chooses.",
    position=10,
)
TRANSCRIPTS = View(
    layout="claude-code",
    name="transcripts",
    title="Transcripts",
    role="conversations",
    kept_in="projects/*/*.jsonl",
    stage="note",
    reach="stored",
    known="docs",
    rule="A new session is given no transcript, and old ones are deleted after a set time.",
    position=11,
)
SETTINGS = View(
    layout="claude-code",
    name="settings",
    title="Settings",
    role="other",
    kept_in="settings.json",
    stage="note",
    reach="stored",
    known="source",
    rule="Only the memory settings are read; the file's text is not kept.",
    position=12,
)

CLAUDE_CODE = Layout(
    name="claude-code",
    title="Claude Code",
    expects="Claude Code's folder, a project with a CLAUDE.md, or an auto memory folder",
    how_to_export=(
        "Type the path `~/.claude`, and add a project's folder to include its `CLAUDE.md` and "
        "rules. For Claude's memory tool, give the folder that holds `memory/memories/`."
    ),
    tested_on="public files",
    views=(
        MANAGED,
        USER,
        PROJECT,
        RULES,
        AGENTS,
        LOCAL,
        INDEX,
        POINTERS,
        TOPICS,
        PATH_RULES,
        FOLDERS,
        MEMORY_TOOL,
        TRANSCRIPTS,
    ),
    traits={
        "location": Fact(
            "Local Markdown files, in the project and in ~/.claude.", "docs", "Local files"
        ),
        "trails": Fact(
            "A topic file names the session that created it.", "source", "To the session"
        ),
        "corrections": Fact(
            "Claude edits the topic file and its index line separately.",
            "docs",
            "Edits file and index apart",
        ),
        "forgetting": Fact(
            "Delete the text; transcripts keep it until they expire.",
            "docs",
            "Transcripts keep the text",
        ),
        "editing": Fact("Claude, and you in a text editor.", "docs", "Claude, and you"),
        "sharing": Fact(
            "Auto memory is per project; CLAUDE.md goes with the repository.",
            "docs",
            "Within one project",
        ),
        "omits": Fact(
            "The ~/.claude folder lacks project files and expired transcripts.",
            "docs",
            "Project files, expired chats",
        ),
    },
    map=Map(
        parts=(
            Part("conversation", "`projects/*/*.jsonl`", (TRANSCRIPTS,)),
            Part("notes", "Memory tool (other apps)", (MEMORY_TOOL,)),
            Part(
                "memory",
                "`MEMORY.md`",
                (INDEX,),
                budget=f"{INDEX_LINES} lines",
                stuck=Fact(
                    f"Only the first {INDEX_LINES} lines or {INDEX_CHARS:,} characters are "
                    "sent, so a correction below them is not.",
                    "source",
                    "Later lines are cut",
                ),
            ),
            Part("memory", "Topics in `memory/*.md`", (TOPICS,)),
            Part("memory", "`CLAUDE.md`, rules", (PROJECT, USER, LOCAL, MANAGED, RULES, AGENTS)),
            Part("memory", "Rules for some paths", (PATH_RULES, FOLDERS)),
            Part(
                "derived",
                "Index lines in `MEMORY.md`",
                (POINTERS,),
                stuck=Fact(
                    "Claude edits the topic file and its index line separately.",
                    "docs",
                    "Edited apart from their topic",
                ),
            ),
        ),
        flows=(
            Flow(
                "conversation",
                "memory",
                Fact(
                    "Claude writes its index and topic files during a session.",
                    "docs",
                    "Claude writes",
                ),
            ),
            Flow(
                "memory",
                "derived",
                Fact(
                    "Claude writes a line of the index from each topic file.",
                    "source",
                    "A line sums up a topic",
                ),
            ),
        ),
    ),
)
