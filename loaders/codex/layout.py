"""The layers of Codex's memory, as release 0.177.4 keeps and sends them."""

from dataclasses import replace

from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

# Codex allows 2,500 tokens, and counts four bytes as one.
BYTES_PER_TOKEN = 4
SUMMARY_BYTES = 2_500 * BYTES_PER_TOKEN
# By the value of `memories.version`.
FOLDERS = {"v1": "memories/", "v2": "memories_v2/"}
NOTES_FOLDER = "extensions/ad_hoc/notes/"

SUMMARY = View(
    layout="codex",
    name="summary",
    title="Codex memory summary",
    role="summary",
    kept_in="memory_summary.md",
    stage="derived",
    reach="standing",
    known="ran",
    rule="Sent with each session while memories are on. Past 10,000 bytes, its middle is cut.",
    about_person=True,
    mirrors=True,
    partial_history=True,
    budget=SUMMARY_BYTES,
    template=(
        "========= MEMORY_SUMMARY BEGINS =========\n{entries}\n"
        "========= MEMORY_SUMMARY ENDS ========="
    ),
)
INSTRUCTIONS = View(
    layout="codex",
    name="instructions",
    title="Codex instructions",
    role="instructions",
    kept_in="AGENTS.md or AGENTS.override.md",
    stage="memory",
    reach="standing",
    known="ran",
    rule="The home's AGENTS.md is sent whole, unless AGENTS.override.md has text to replace it.",
    authored=True,
    position=1,
    template="# AGENTS.md instructions\n\n<INSTRUCTIONS>\n{entries}\n</INSTRUCTIONS>",
)
HANDBOOK = View(
    layout="codex",
    name="handbook",
    title="Codex handbook",
    kept_in="MEMORY.md",
    stage="memory",
    reach="retrievable",
    known="ran",
    rule="Not sent. The model is told to search it for words from the summary.",
    partial_history=True,
    position=2,
)
SKILLS = replace(
    HANDBOOK,
    name="skills",
    title="Codex learned skills",
    role="other",
    kept_in="skills/*/SKILL.md",
    rule="Not sent. The model is told to open one when the handbook points to it.",
    position=3,
)
NOTES = replace(
    HANDBOOK,
    name="notes",
    title="Codex ad-hoc notes",
    role="notes",
    kept_in=NOTES_FOLDER,
    rule="Not sent. A note waits for the next consolidation, though a search can find it.",
    position=4,
)
ROLLOUTS = replace(
    HANDBOOK,
    name="rollouts",
    title="Codex rollout summaries",
    role="notes",
    kept_in="rollout_summaries/",
    stage="note",
    rule="Not sent. The model is told to open one when the summary or handbook points to it.",
    position=5,
)
RAW = replace(
    ROLLOUTS,
    name="raw",
    title="Codex raw memories",
    kept_in="raw_memories.md",
    rule="What consolidation starts from. No session is pointed to it, but a search can find it.",
    mirrors=True,
    position=6,
)
SESSIONS = View(
    layout="codex",
    name="sessions",
    title="Codex sessions",
    role="conversations",
    kept_in="sessions/ and archived_sessions/",
    stage="note",
    reach="stored",
    known="ran",
    rule="Not sent. A rollout summary gives its session's path, which the model may open.",
    position=7,
)
GENERATED = (SUMMARY, HANDBOOK, SKILLS, ROLLOUTS, RAW)

CODEX = Layout(
    name="codex",
    title="Codex",
    expects="a Codex home (~/.codex) or its memories folder",
    how_to_export=(
        "Import the folder `~/.codex` on macOS and Linux, `%USERPROFILE%\\.codex` on Windows, or "
        "the one that `CODEX_HOME` names. Its `auth.json` is never opened. The `memories` or "
        "`memories_v2` folder alone also works, without settings and conversations."
    ),
    tested_on="vendor output",
    views=(SUMMARY, INSTRUCTIONS, HANDBOOK, SKILLS, NOTES, ROLLOUTS, RAW, SESSIONS),
    traits={
        "location": Fact(
            "Local Markdown files, generated from idle sessions.", "ran", "Local files"
        ),
        "trails": Fact(
            "The handbook names rollout summaries, and each names its session.",
            "ran",
            "To the session",
        ),
        "corrections": Fact(
            "A note is added, and a model later works it into the files.",
            "ran",
            "Adds a note, merged later",
        ),
        "forgetting": Fact(
            "A note asks for it. Summaries that go unused are dropped.",
            "source",
            "A note asks for it",
        ),
        "editing": Fact(
            "A background model. You and the assistant only add notes.",
            "source",
            "A background model",
        ),
        "sharing": Fact(
            "All projects share one memory, whose entries name their folder.",
            "ran",
            "Across all projects",
        ),
        "omits": Fact(
            "The memory folder lacks the sessions and the settings.",
            "ran",
            "Chats, in the memory folder",
        ),
    },
    map=Map(
        parts=(
            Part("conversation", "`sessions/`", (SESSIONS,)),
            Part(
                "notes",
                "`rollout_summaries/`",
                (ROLLOUTS,),
                stuck=Fact(
                    "Rollout summaries and raw memories keep the old words until Codex drops them.",
                    "source",
                    "Keep the old words",
                ),
            ),
            Part("notes", "`raw_memories.md`", (RAW,)),
            Part(
                "notes",
                "`ad_hoc/notes/`",
                (NOTES,),
                stuck=Fact(
                    "A correction is a note, which Codex works in at the start of a later "
                    "session. Until then, sessions get the old summary.",
                    "ran",
                    "Waits for a later session",
                ),
            ),
            Part("memory", "`MEMORY.md`, `skills/`", (HANDBOOK, SKILLS)),
            Part("memory", "`AGENTS.md`", (INSTRUCTIONS,)),
            Part(
                "derived",
                "`memory_summary.md`",
                (SUMMARY,),
                budget=f"{SUMMARY_BYTES / 1000:g} kB",
                stuck=Fact(
                    f"Past {SUMMARY_BYTES:,} bytes, only its start and its end are sent.",
                    "ran",
                    "Loses its middle if too long",
                ),
            ),
        ),
        flows=(
            Flow(
                "conversation",
                "notes",
                Fact(
                    "A rollout summary and a raw memory are made from each idle session. Your "
                    "requests to remember or forget become notes.",
                    "ran",
                    "Idle sessions are summed up",
                ),
            ),
            Flow(
                "notes",
                "memory",
                Fact(
                    "A background model makes the handbook and skills from rollout summaries, "
                    "raw memories and notes.",
                    "ran",
                    "A model merges them",
                ),
            ),
            Flow(
                "memory",
                "derived",
                Fact("The summary is made from the handbook.", "ran", "Summed up"),
            ),
        ),
    ),
)
