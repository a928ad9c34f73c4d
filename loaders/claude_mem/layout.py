"""How claude-mem lays out memory."""

from dataclasses import replace

from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

from .opening import LIMIT

TITLES = View(
    layout="claude-mem",
    name="observations",
    title="Observations",
    kept_in="claude-mem.db, observations",
    stage="memory",
    reach="standing",
    known="ran",
    rule=(
        "A session starts with the titles of its project's latest observations, 50 by default. "
        "The others can be searched. These are the rules of claude-mem 13.25, which is assumed."
    ),
    partial_history=True,
    from_work=True,
    position=10,
    template="Recent observations:\n{entries}",
)
DETAILS = replace(
    TITLES,
    name="details",
    title="Details of observations",
    reach="retrievable",
    rule="By default, subtitles, facts and narratives are sent only when the assistant asks.",
    # They restate their title, and each other.
    mirrors=True,
    position=11,
    template="Details of observations:\n{entries}",
)
SUMMARIES = replace(
    TITLES,
    name="summaries",
    title="Session summaries",
    role="summary",
    kept_in="claude-mem.db, session_summaries",
    stage="note",
    rule=(
        "A session starts with the requests of its project's latest summaries, 10 by default, and "
        "with the body of the last one if no observation is newer. The rest can be searched."
    ),
    mirrors=True,
    position=12,
    template="Recent sessions:\n{entries}",
)
PROMPTS = replace(
    DETAILS,
    name="prompts",
    title="Prompts and tool output",
    role="conversations",
    kept_in="claude-mem.db, user_prompts and tool_uses",
    stage="note",
    rule="The assistant can search your prompts, and fetch what a tool returned.",
    position=13,
)

CLAUDE_MEM = Layout(
    name="claude-mem",
    title="claude-mem",
    expects="claude-mem's folder, or its claude-mem.db",
    how_to_export=(
        "Import the folder `~/.claude-mem` on macOS and Linux, or `%USERPROFILE%\\.claude-mem` on "
        "Windows, unless `CLAUDE_MEM_DATA_DIR` names another. To upload it, take `claude-mem.db`, "
        "`claude-mem.db-wal` and `settings.json`."
    ),
    tested_on="vendor output",
    views=(TITLES, DETAILS, SUMMARIES, PROMPTS),
    traits={
        "location": Fact(
            "A local SQLite file, with a vector index beside it.", "source", "A local database"
        ),
        "trails": Fact(
            "An observation names its session and the prompt that it followed.",
            "ran",
            "To the prompt",
        ),
        "corrections": Fact(
            "A new observation is added, and the old one stays.", "ran", "Adds one; the old stays"
        ),
        "forgetting": Fact(
            "Old observations leave the session's start, but are searched.",
            "ran",
            "Old ones are still searched",
        ),
        "editing": Fact(
            "An observing model. Its API adds and deletes, but cannot edit.",
            "source",
            "An observing model",
        ),
        "sharing": Fact(
            "A session starts with its own project, and can search all.",
            "source",
            "Searched across projects",
        ),
        "omits": Fact(
            "The assistant's replies, and text that you marked private.",
            "source",
            "Replies and private text",
        ),
    },
    map=Map(
        parts=(
            Part(
                "conversation",
                "`user_prompts`, `tool_uses`",
                (PROMPTS,),
                stuck=Fact(
                    "The assistant can still find the old words in your prompts and in stored "
                    "tool output.",
                    "ran",
                    "Keep the old words",
                ),
            ),
            Part("notes", "`session_summaries`", (SUMMARIES,)),
            Part(
                "memory",
                "Titles of `observations`",
                (TITLES,),
                stuck=Fact(
                    "A new observation is added, and the old one stays.", "ran", "The old one stays"
                ),
            ),
            Part("memory", "Their details", (DETAILS,)),
        ),
        flows=(
            Flow(
                "conversation",
                "notes",
                Fact(
                    "Sessions get summaries, which hold their requests.",
                    "ran",
                    "Sessions are summed up",
                ),
            ),
            Flow(
                "conversation",
                "memory",
                Fact(
                    "An observing model writes observations of the agent's work.",
                    "source",
                    "A model observes",
                ),
            ),
        ),
        limit=Fact(
            f"Above {LIMIT:,} characters, claude-mem drops details, then summaries, "
            "then observations.",
            "ran",
            f"{LIMIT:,} characters in all",
        ),
    ),
)
