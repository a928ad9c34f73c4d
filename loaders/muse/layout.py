"""How Muse lays out memory. Meta publishes no specification: the rules are users' reports."""

import re
from dataclasses import replace

from memlens.prompting import Prompting
from memlens.reading.export import folder_of, name_of
from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

MEMORY = View(
    layout="muse",
    name="memory",
    title="Long-term memory",
    role="memory",
    kept_in="MEMORY.md",
    stage="memory",
    reach="standing",
    known="reported",
    rule="Reported to be supplied when a session starts, within a budget that is not known.",
    about_person=True,
    # The chat download leaves out side chats.
    partial_history=True,
    position=2,
)
IDENTITY = replace(
    MEMORY,
    name="identity",
    title="Identity",
    role="instructions",
    kept_in="IDENTITY.md",
    about_person=False,
    authored=True,
    position=0,
)
USER = replace(
    MEMORY, name="user", title="User profile", role="profile", kept_in="USER.md", position=1
)
PERSONALIZATION = replace(
    MEMORY,
    name="personalization",
    title="Personalization",
    role="profile",
    kept_in="memory/personalization.md",
    position=3,
)
_SUMMARY = replace(MEMORY, stage="derived", about_person=False, mirrors=True)
PEOPLE_INDEX = replace(
    _SUMMARY,
    name="people index",
    title="People index",
    role="summary",
    kept_in="memory/people/INDEX.md",
    position=4,
)
GROUPS_INDEX = replace(
    _SUMMARY,
    name="groups index",
    title="Groups index",
    role="summary",
    kept_in="memory/groups/INDEX.md",
    position=5,
)
SYNTHESIS = replace(
    _SUMMARY,
    name="synthesis",
    title="Alignment synthesis",
    role="summary",
    kept_in="dreams/alignment/derived/ALIGNMENT_SYNTHESIS.md",
    position=6,
)
DAILY = replace(
    MEMORY,
    name="daily notes",
    title="Daily notes",
    role="notes",
    kept_in="memory/YYYY-MM-DD.md",
    stage="note",
    reach="retrievable",
    rule="Reported to be read when Muse searches its memory.",
    about_person=False,
    position=7,
    template="Found in your notes:\n{entries}",
)
PEOPLE = replace(
    DAILY,
    name="people",
    title="People",
    role="summary",
    kept_in="memory/people/*.md",
    stage="derived",
    rule="The index, which is reported to load, gives Muse this page's path to open.",
    mirrors=True,
    position=8,
)
GROUPS = replace(PEOPLE, name="groups", title="Groups", kept_in="memory/groups/*.md", position=9)
_UNREPORTED = replace(
    PEOPLE, reach="unknown", known="unknown", rule="Nothing says whether a session is given this."
)
BANKS = {
    name: replace(
        _UNREPORTED,
        name=f"bank/{name}",
        title=f"Bank: {name}",
        kept_in=f"memory/bank/{name}.md",
        position=10 + number,
    )
    for number, name in enumerate(("world", "experience", "opinions", "reflections"))
}
SHOPPING = replace(
    _UNREPORTED,
    name="shopping",
    title="Shopping profile",
    role="profile",
    kept_in="memory/shopping/PROFILE.md",
    position=14,
)
PROACTIVE = replace(
    _UNREPORTED,
    name="proactive",
    title="Proactive preferences",
    role="instructions",
    kept_in="PROACTIVE_PREFERENCES.md",
    stage="memory",
    mirrors=False,
    position=15,
)
STATE = replace(
    _UNREPORTED,
    name="alignment state",
    title="Alignment state",
    kept_in="dreams/alignment/derived/ALIGNMENT_STATE.yaml",
    position=16,
)
DREAMS = replace(
    _SUMMARY,
    name="dreams",
    title="Dreams",
    role="dreams",
    kept_in="dreams/YYYY-MM-DD.md",
    reach="stored",
    rule="Dated dreams are reported to be history, and not loaded.",
    position=17,
)
PROGRESSION = replace(
    _UNREPORTED,
    name="progression",
    title="Progression history",
    role="other",
    kept_in="dreams/alignment/derived/PROGRESSION_HISTORY.yaml",
    position=18,
)
REPAIRS = replace(
    _UNREPORTED,
    name="repair threads",
    title="Repair threads",
    role="other",
    kept_in="dreams/alignment/repair/REPAIR_THREADS.yaml",
    position=19,
)
CHATS = View(
    layout="muse",
    name="chats",
    title="Muse chat",
    role="conversations",
    kept_in="manifest.json and Conversation with Muse AI_*.txt, in the download",
    stage="note",
    reach="unknown",
    known="unknown",
    rule="Nothing says how much of the earlier chat a turn is given.",
    position=20,
)
CLAIMS_TABLE = replace(
    MEMORY,
    name="claims table",
    title="Claims table",
    kept_in="The memory.claims table; in no export",
    reach="retrievable",
    rule="Reported to be read when Muse explains a memory. It has each claim's status and expiry.",
    position=21,
)

MUSE = Layout(
    name="muse",
    title="Muse",
    expects="a Muse workspace (MEMORY.md with memory/bank/ or dated notes) or its chat download",
    how_to_export=(
        "1. For the memory, ask Muse to zip `IDENTITY.md`, `USER.md`, `MEMORY.md` and its "
        "`memory` and `dreams` folders. No official download is known to hold these files.\n"
        "2. For the chat, choose **Data controls → Download your agent data**.\n"
        "3. Upload either zip, or both to follow each memory to its message."
    ),
    how_to_list=(
        "The download leaves out what Muse remembers. Ask Muse to zip `IDENTITY.md`, `USER.md`, "
        "`MEMORY.md` and its `memory` and `dreams` folders, and import that zip together with "
        "the download. Or ask it to show `MEMORY.md` and `USER.md`, and copy them."
    ),
    views=(
        *(IDENTITY, USER, MEMORY, PERSONALIZATION, PEOPLE_INDEX, GROUPS_INDEX, SYNTHESIS),
        *(DAILY, PEOPLE, GROUPS, *BANKS.values(), SHOPPING, PROACTIVE, STATE, DREAMS),
        *(PROGRESSION, REPAIRS, CHATS, CLAIMS_TABLE),
    ),
    prompting=Prompting(whole_files=True),
    traits={
        "location": Fact(
            "Markdown files and a database on Muse's cloud computer.",
            "reported",
            "Muse's cloud computer",
        ),
        "trails": Fact(
            "Summaries cite a line, and notes cite a message and quote it.",
            "seen",
            "To the message",
        ),
        "corrections": Fact(
            "A new note supersedes the old, which stays in the bank.",
            "seen",
            "Adds a note; the old stays",
        ),
        "editing": Fact("Muse writes it, in the chat and in background runs.", "seen", "Muse"),
        "omits": Fact(
            "The download has neither the memory files nor side chats.",
            "reported",
            "Memory files and side chats",
        ),
    },
    map=Map(
        parts=(
            Part("conversation", "The chat", (CHATS,)),
            Part("notes", "`memory/YYYY-MM-DD.md`", (DAILY,)),
            Part("memory", "`MEMORY.md`", (MEMORY,)),
            Part("memory", "`USER.md` and 2 more", (USER, IDENTITY, PERSONALIZATION)),
            Part("memory", "`memory.claims` table", (CLAIMS_TABLE,)),
            Part("memory", "Proactive preferences", (PROACTIVE,)),
            Part("derived", "Synthesis, `INDEX.md` files", (SYNTHESIS, PEOPLE_INDEX, GROUPS_INDEX)),
            Part("derived", "`people/`, `groups/`", (PEOPLE, GROUPS)),
            Part(
                "derived",
                "`memory/bank/` and 4 more",
                (*BANKS.values(), SHOPPING, STATE, PROGRESSION, REPAIRS),
                stuck=Fact(
                    "Muse copies the bank from its notes and MEMORY.md, and keeps replaced "
                    "statements in it.",
                    "seen",
                    "Keeps replaced statements",
                ),
            ),
            Part("derived", "`dreams/YYYY-MM-DD.md`", (DREAMS,)),
        ),
        flows=(
            Flow(
                "conversation",
                "notes",
                Fact("A note cites a message, and quotes it.", "seen", "Notes quote the message"),
            ),
            Flow(
                "conversation",
                "memory",
                Fact(
                    "Muse writes its memory in the chat and in background runs.",
                    "seen",
                    "Muse writes",
                ),
            ),
            Flow(
                "memory",
                "derived",
                Fact(
                    "The bank is copied from the notes and MEMORY.md, and summaries cite a line.",
                    "seen",
                    "Copied, with the notes",
                ),
            ),
        ),
    ),
)

_BY_NAME = {
    "identity.md": IDENTITY,
    "user.md": USER,
    "memory.md": MEMORY,
    "personalization.md": PERSONALIZATION,
    "proactive_preferences.md": PROACTIVE,
    "alignment_synthesis.md": SYNTHESIS,
    "alignment_state.yaml": STATE,
    "progression_history.yaml": PROGRESSION,
    "repair_threads.yaml": REPAIRS,
} | {f"{name}.md": view for name, view in BANKS.items()}
_BY_FOLDER = {"people": (PEOPLE, PEOPLE_INDEX), "groups": (GROUPS, GROUPS_INDEX)}


def view_of(path: str, start: str) -> View | None:
    """The view of a file, from its path within the workspace and the start of its text."""
    name = re.sub(r"\.yml$", ".yaml", name_of(path).lower())
    folder = name_of(folder_of(path)).lower()
    if folder in _BY_FOLDER and name.endswith(".md"):
        return _BY_FOLDER[folder][name == "index.md"]
    if name in _BY_NAME:
        return _BY_NAME[name]
    if not name.endswith(".md"):
        return None
    if re.match(r"\d{4}-\d\d-\d\d", name):
        if folder == "dreams" or "hatch_alignment_dream" in start:
            return DREAMS
        at_home = folder in ("", "memory", "daily") or path.lower().startswith("memory/")
        return DAILY if at_home or "sirun_" in start else None
    if name == "profile.md" and (folder == "shopping" or "\nentries:" in start):
        return SHOPPING
    if name == "index.md" and (listed := re.search(r"memory/(people|groups)/", start)):
        return _BY_FOLDER[listed[1]][1]
    return PEOPLE if "\ndisplay_name:" in start and folder in ("", "memory") else None
