"""How OpenClaw lays out memory, and what reaches a main session."""

import re
from dataclasses import replace

from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

# The defaults of the latest release.
FILE_BUDGET, USER_BUDGET, TOTAL_BUDGET = 20_000, 4_000, 60_000


def _at_start(view: View, name: str, title: str, file: str, position: int) -> View:
    template = f"## {file}\n{{entries}}"
    return replace(view, name=name, title=title, kept_in=file, position=position, template=template)


_REMEMBERED = View(
    layout="openclaw",
    name="",
    title="",
    stage="memory",
    reach="standing",
    known="ran",
    rule="Sent when a main session starts. A file over its budget loses its middle.",
    about_person=True,
    recall_limit=6,
)
_AUTHORED = replace(_REMEMBERED, role="instructions", about_person=False, authored=True)
_RETIRED = replace(
    _AUTHORED, known="source", rule="Sent when a main session starts, until release 2026.8.1."
)

AGENTS = _at_start(_AUTHORED, "instructions", "Instructions", "AGENTS.md", 0)
SOUL = _at_start(_AUTHORED, "persona", "Persona", "SOUL.md", 1)
TOOLS = _at_start(_RETIRED, "tool notes", "Tool notes", "TOOLS.md", 2)
IDENTITY = _at_start(_AUTHORED, "identity", "Identity", "IDENTITY.md", 3)
USER = _at_start(replace(_REMEMBERED, role="profile"), "user", "User profile", "USER.md", 4)
HEARTBEAT = _at_start(_RETIRED, "heartbeat", "Heartbeat tasks", "HEARTBEAT.md", 5)
BOOTSTRAP = _at_start(_AUTHORED, "first run", "First-run instructions", "BOOTSTRAP.md", 6)
MEMORY = replace(
    _at_start(_REMEMBERED, "memory", "Long-term memory", "MEMORY.md", 7),
    rule="Sent last when a main session starts, so it is the first to run out of budget. Memory "
    "search finds what is cut.",
)
# In the order in which they spend the budget.
START_FILES = (AGENTS, SOUL, TOOLS, IDENTITY, USER, HEARTBEAT, BOOTSTRAP, MEMORY)
START_NAMES = {view.kept_in.lower() for view in START_FILES}

DAILY = View(
    layout="openclaw",
    name="daily notes",
    title="Daily notes",
    role="notes",
    kept_in="memory/YYYY-MM-DD.md",
    stage="note",
    reach="retrievable",
    known="source",
    rule="Found by memory search. The start of the last two days' notes is also sent on a reset.",
    position=8,
    recall_limit=6,
    template="Found by memory search:\n{entries}",
)
TOPICS = replace(
    DAILY,
    name="topic notes",
    title="Topic notes",
    kept_in="Other Markdown under memory/",
    rule="Found by memory search, like all Markdown under memory/.",
    position=9,
)
CONTACTS = replace(
    TOPICS,
    name="contacts",
    title="Contact notes",
    kept_in="memory/contacts/ or memory/people/",
    position=10,
)
SESSION_NOTES = replace(
    TOPICS,
    name="session notes",
    title="Session notes",
    role="conversations",
    kept_in="memory/YYYY-MM-DD-<name>.md",
    rule="The last turns before a reset, saved as a note that memory search can find.",
    position=11,
)
DIARY = View(
    layout="openclaw",
    name="dream diary",
    title="Dream diary",
    role="dreams",
    kept_in="DREAMS.md",
    stage="derived",
    reach="stored",
    known="source",
    rule="Written from memory for the person to read. It is not sent when a session starts.",
    mirrors=True,
    position=12,
)
REPORTS = replace(
    DIARY,
    name="dream reports",
    title="Dream reports",
    kept_in="memory/dreaming/, or fenced inside daily notes",
    reach="retrievable",
    rule="Lists of what dreaming considered. They lie under memory/, so search can find them.",
    position=13,
)
RECALL_STORE = replace(
    DIARY,
    name="recall store",
    title="Recall store",
    kept_in="memory/.dreams/ or state/openclaw.sqlite",
    rule="Counters and events that decide what dreaming promotes. They are never sent.",
    position=14,
)
EARLIER_MEMORY = replace(
    DIARY,
    name="memory backups",
    title="Earlier long-term memory",
    role="other",
    kept_in="state/openclaw.sqlite",
    stage="memory",
    rule="Copies of MEMORY.md from before dreaming rewrote it. They are never sent.",
    position=15,
)
TRANSCRIPTS = View(
    layout="openclaw",
    name="transcripts",
    title="Transcripts",
    role="conversations",
    kept_in="agents/<id>/sessions/ or agents/<id>/agent/openclaw-agent.sqlite",
    stage="note",
    reach="stored",
    known="source",
    rule="Earlier sessions are not sent to a new one, though tools can look them up.",
    position=16,
)
CORPUS = replace(
    TRANSCRIPTS,
    name="session corpus",
    title="Session corpus",
    kept_in="memory/.dreams/session-corpus/",
    rule="The start of each message, kept for dreaming to choose from.",
    position=17,
)

OPENCLAW = Layout(
    name="openclaw",
    title="OpenClaw",
    expects="an OpenClaw workspace (SOUL.md, MEMORY.md and memory/), state folder or backup",
    how_to_export=(
        "Import the folder `~/.openclaw`, which holds the workspace, the transcripts and the "
        "settings. From another machine, run `openclaw backup create` and bring its `.tar.gz`; "
        "it holds credentials, so do not share it. A workspace alone also works, with fewer "
        "sources."
    ),
    tested_on="vendor output",
    views=(
        *START_FILES,
        *(DAILY, TOPICS, CONTACTS, SESSION_NOTES, DIARY, REPORTS),
        *(RECALL_STORE, EARLIER_MEMORY, TRANSCRIPTS, CORPUS),
    ),
    traits={
        "location": Fact(
            "Markdown files and SQLite databases on your own machine.",
            "source",
            "Local files and databases",
        ),
        "trails": Fact(
            "A promoted memory cites its source lines; others cite nothing.",
            "source",
            "To the line, if promoted",
        ),
        "corrections": Fact(
            "The assistant edits its files, and marks old profile entries as superseded.",
            "docs",
            "The assistant edits its files",
        ),
        "forgetting": Fact(
            "A command removes what it can trace to chosen sessions; the rest needs editing.",
            "docs",
            "Removes what it can trace",
        ),
        "editing": Fact(
            "Every memory file can be changed in a text editor.", "docs", "You, in a text editor"
        ),
        "sharing": Fact(
            "Each agent has its own workspace unless two are given the same.",
            "docs",
            "Within one workspace",
        ),
        "omits": Fact(
            "A workspace alone lacks the transcripts and the settings.",
            "source",
            "Chats, in a workspace alone",
        ),
    },
    map=Map(
        parts=(
            Part("conversation", "`sessions/`", (TRANSCRIPTS, CORPUS)),
            Part(
                "notes",
                "`memory/YYYY-MM-DD.md`",
                (DAILY,),
                stuck=Fact(
                    "Dreaming promotes notes into MEMORY.md, so a copy in one can return.",
                    "source",
                    "An old note can be promoted",
                ),
            ),
            Part("notes", "Other notes in `memory/`", (TOPICS, CONTACTS, SESSION_NOTES)),
            Part(
                "memory",
                "`MEMORY.md`",
                (MEMORY,),
                budget=f"{FILE_BUDGET:,} chars",
                stuck=Fact(
                    "A file over its budget loses its middle, and MEMORY.md is the first to "
                    "run out. Only a search finds a correction that is cut.",
                    "ran",
                    "Loses its middle if too long",
                ),
            ),
            Part(
                "memory",
                "`USER.md`",
                (USER,),
                budget=f"{USER_BUDGET:,} chars",
                stuck=Fact(
                    "From release 2026.8.1, a MEMORY.md or USER.md that the agent writes "
                    "again after an outside edit is untrusted, and is withheld from every "
                    "session's start.",
                    "source",
                    "A hand edit can get it withheld",
                ),
            ),
            Part(
                "memory",
                "`AGENTS.md` and 5 more",
                (AGENTS, SOUL, TOOLS, IDENTITY, HEARTBEAT, BOOTSTRAP),
            ),
            Part("derived", "`memory/dreaming/`", (REPORTS,)),
            Part("derived", "`DREAMS.md`, logs, backups", (DIARY, RECALL_STORE, EARLIER_MEMORY)),
        ),
        flows=(
            Flow(
                "conversation",
                "notes",
                Fact(
                    "The agent writes its notes, and the last turns before a reset are saved "
                    "as one.",
                    "source",
                    "The agent takes notes",
                ),
            ),
            Flow(
                "conversation",
                "memory",
                Fact("The agent edits its memory files itself.", "docs", "It edits"),
            ),
            Flow(
                "notes",
                "memory",
                Fact(
                    "Light and REM sleep add to a note's score, by which deep sleep promotes "
                    "it to MEMORY.md.",
                    "source",
                    "Dreaming",
                ),
            ),
            Flow(
                "memory",
                "derived",
                Fact(
                    "Dreaming writes a diary and lists what it considered, and MEMORY.md is "
                    "copied before it is rewritten.",
                    "source",
                    "Dreaming keeps a record",
                ),
            ),
        ),
        limit=Fact(
            f"By default, the files of a session's start share {TOTAL_BUDGET:,} "
            f"characters, and each gets at most {FILE_BUDGET:,}. Older releases "
            "differ.",
            "ran",
            f"{TOTAL_BUDGET:,} characters in all",
        ),
    ),
)

_CONTACT = re.compile(r"memory/(?:.*/)?(?:contacts|people)/.+")
_REPORT = re.compile(r"memory/dreaming/.+")
_DATED = re.compile(r"memory/(?:.*/)?\d{4}-\d\d-\d\d[^/]*")
_BY_NAME = {view.kept_in.lower(): view for view in (*START_FILES, DIARY)}


def view_of(path: str) -> View | None:
    """The view of a Markdown file, from its path within the workspace."""
    path = path.lower()
    if not (path.startswith("memory/") and path.endswith(".md")) or "/.dreams/" in path:
        return _BY_NAME.get(path)
    kinds = ((_REPORT, REPORTS), (_CONTACT, CONTACTS), (_DATED, DAILY))
    return next((view for pattern, view in kinds if pattern.fullmatch(path)), TOPICS)
