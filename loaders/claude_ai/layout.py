"""How Claude.ai lays out memory. Anthropic publishes no schema: the rules come from exports."""

from dataclasses import replace

from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

_MEMORY_FILE = "memories.json, or memories/<account>.json"

PROFILE = View(
    layout="claude-ai",
    name="profile",
    title="Profile",
    role="profile",
    kept_in=f"/profile.md, within {_MEMORY_FILE}",
    stage="memory",
    reach="standing",
    known="seen",
    rule="Put into each chat whole, as the snapshots in recent exports show.",
    about_person=True,
    position=0,
    template="<profile>\n{entries}\n</profile>",
)
PREFERENCES = replace(
    PROFILE,
    name="preferences",
    title="Preferences",
    role="instructions",
    kept_in=f"/preferences.md, within {_MEMORY_FILE}",
    known="reported",
    rule="Reported to be put into each chat whole, beside the profile.",
    position=1,
    template="<preferences>\n{entries}\n</preferences>",
)
SUMMARY = replace(
    PROFILE,
    name="summary",
    title="Memory summary",
    role="summary",
    kept_in=_MEMORY_FILE,
    stage="derived",
    known="reported",
    rule="Reported to be rewritten each night, and given to every chat outside a project.",
    position=2,
    template="What you remember about the user:\n{entries}",
)
EDITS = replace(
    PROFILE,
    name="memory edits",
    title="Memory edits",
    role="memory",
    kept_in="Not exported; the chats log each edit made in them",
    reach="unknown",
    known="reported",
    rule="Reported to steer the next summary. Whether a chat is also given them is not known.",
    position=3,
    template="The user's edits to your memory:\n{entries}",
)
FILES = replace(
    PROFILE,
    name="memory files",
    title="Memory files",
    role="memory",
    kept_in=f"/topics, /people, /areas and /projects, within {_MEMORY_FILE}",
    reach="retrievable",
    known="reported",
    rule="A chat is given a list of these files, and opens those that seem to bear on it.",
    about_person=False,
    position=4,
    template="From your memory files:\n{entries}",
)
PROJECT_MEMORY = replace(
    SUMMARY,
    name="project memory",
    title="Project memory",
    reach="retrievable",
    rule="Reported to reach only the chats inside its own project.",
    about_person=False,
    position=5,
    template="Remembered in one project:\n{entries}",
)
PROJECT_INSTRUCTIONS = replace(
    PROJECT_MEMORY,
    name="project instructions",
    title="Project instructions",
    role="instructions",
    kept_in="projects.json, or projects/<project>.json",
    stage="memory",
    authored=True,
    position=6,
    template="Instructions for one project:\n{entries}",
)
CHATS = View(
    layout="claude-ai",
    name="past chats",
    title="Past chats",
    role="conversations",
    kept_in="conversations.json",
    stage="note",
    reach="retrievable",
    known="reported",
    rule="Claude can search earlier chats when a question calls for it.",
    position=7,
)

CLAUDE_AI = Layout(
    name="claude-ai",
    title="Claude.ai",
    expects="a Claude.ai data export (conversations.json, memories.json, or the zips of either)",
    how_to_export=(
        "In Claude, open **Settings → Privacy → Export data**. If the email leads to a manifest, "
        "download the `conversations`, `memories` and `projects` zips that it links to within a "
        "day, and upload them together."
    ),
    how_to_list=(
        "1. If your export came with a manifest, download `memories-000.zip` from it and import "
        "that together with the chats.\n"
        "2. Otherwise open Claude's **Settings**, go to **Memory** (under **Capabilities** in "
        "some versions), view your memory and copy it."
    ),
    tested_on="public files",
    views=(
        *(PROFILE, PREFERENCES, SUMMARY, EDITS, FILES),
        *(PROJECT_MEMORY, PROJECT_INSTRUCTIONS, CHATS),
    ),
    traits={
        "location": Fact("In your account, on Anthropic's servers.", "docs", "Anthropic's servers"),
        "trails": Fact(
            "No memory names its chat; only edits made in a chat are logged.",
            "seen",
            "Only edits are logged",
        ),
        "corrections": Fact(
            "Files change at once; the summary follows overnight.",
            "reported",
            "Files now, summary overnight",
        ),
        "forgetting": Fact(
            "A line is deleted, or an edit excludes the subject.", "reported", "Deletes or excludes"
        ),
        "editing": Fact(
            "You read it in Settings, and ask for changes in words.", "reported", "You ask in words"
        ),
        "sharing": Fact(
            "Each member and each project has a memory of its own.",
            "reported",
            "Per member and project",
        ),
        "omits": Fact(
            "The list of edits, and which project each chat is in.", "reported", "The list of edits"
        ),
    },
    map=Map(
        parts=(
            Part("conversation", "`conversations.json`", (CHATS,)),
            Part("memory", "`profile.md`, preferences", (PROFILE, PREFERENCES)),
            Part("memory", "`/topics`, `/people` and more", (FILES,)),
            Part("memory", "Project instructions", (PROJECT_INSTRUCTIONS,)),
            Part("memory", "Memory edits", (EDITS,)),
            Part(
                "derived",
                "Memory summary",
                (SUMMARY,),
                stuck=Fact(
                    "The summary follows overnight. It is written again from your chats, so a "
                    "claim can return.",
                    "reported",
                    "Waits for the night",
                ),
            ),
            Part(
                "derived",
                "Project memory",
                (PROJECT_MEMORY,),
                stuck=Fact(
                    "Each project has a memory of its own, so a correction must be said inside it.",
                    "reported",
                    "Each project has its own",
                ),
            ),
        ),
        flows=(
            Flow(
                "conversation",
                "memory",
                Fact(
                    "Claude changes its files and its list of edits with tools, whose calls "
                    "the chats log.",
                    "seen",
                    "Claude writes",
                ),
            ),
            Flow(
                "conversation",
                "derived",
                Fact(
                    "Claude writes its summaries again each night from your chats.",
                    "reported",
                    "Nightly, from your chats",
                ),
            ),
        ),
    ),
)

_STANDING_FILES = {"/profile.md": PROFILE, "/preferences.md": PREFERENCES}


def view_of(memory_path: str) -> View:
    return _STANDING_FILES.get(memory_path, FILES)
