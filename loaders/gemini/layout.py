"""What Gemini remembers, and which parts of it Google Takeout holds."""

from dataclasses import replace

from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

SAVED_INFO = View(
    layout="gemini",
    name="saved info",
    title="Saved info",
    role="memory",
    kept_in="Your Google account; not in Takeout",
    stage="memory",
    reach="standing",
    known="reported",
    rule="What you ask Gemini to remember is reported to be sent with every chat.",
    about_person=True,
)
LEARNED = replace(
    SAVED_INFO,
    name="learned context",
    title="Learned context",
    role="summary",
    stage="derived",
    reach="unknown",
    rule="Gemini is reported to draw on a summary of past chats, by rules that are not known.",
    position=1,
)
GEMS = View(
    layout="gemini",
    name="gems",
    title="Gem instructions",
    role="instructions",
    kept_in="Gemini/gemini_gems_data.html",
    stage="memory",
    reach="retrievable",
    known="reported",
    rule="A Gem's instructions are sent only in the chats that use that Gem.",
    authored=True,
    position=2,
)
CHATS = View(
    layout="gemini",
    name="chats",
    title="Gemini chats",
    role="conversations",
    kept_in="My Activity/Gemini Apps/MyActivity.json or .html",
    stage="note",
    reach="retrievable",
    known="reported",
    rule="Past chats are reported to be searched while that setting is on.",
    position=3,
)
WORKSPACE_CHATS = replace(
    CHATS,
    name="workspace chats",
    title="Gemini in Workspace chats",
    kept_in="Gemini in Workspace/Conversation History/conversation_*.txt",
    reach="unknown",
    known="unknown",
    rule="Nothing says whether a later chat is given these.",
    position=4,
)

GEMINI = Layout(
    name="gemini",
    title="Gemini",
    expects="a Google Takeout with Gemini Apps activity",
    how_to_export=(
        "1. Open takeout.google.com and choose **Deselect all**.\n"
        "2. Tick **My Activity**, and under **All activity data included** keep only "
        "**Gemini Apps**. Under **Multiple formats**, choose JSON, which has exact times.\n"
        "3. Tick **Gemini** too for your Gems. That item holds no chats.\n"
        "4. Upload the zip as it is."
    ),
    how_to_list=(
        "Takeout leaves out what Gemini remembers.\n\n"
        "1. Open gemini.google.com/saved-info, and copy each entry onto its own line.\n"
        "2. What Gemini has learned from past chats has no list. Ask for it in a new chat that "
        "is not temporary, and copy the answer."
    ),
    tested_on="invented files",
    views=(SAVED_INFO, LEARNED, GEMS, CHATS, WORKSPACE_CHATS),
    traits={
        "location": Fact("In your Google account.", "reported", "Your Google account"),
        "trails": Fact(
            "None: chats are exported, but nothing ties a memory to one.", "reported", "No source"
        ),
        "corrections": Fact(
            "You edit the saved entry, or correct Gemini in a chat.",
            "reported",
            "You edit, or say so in a chat",
        ),
        "forgetting": Fact(
            "You delete the saved entry and the chats that mention it.",
            "reported",
            "Delete the entry and its chats",
        ),
        "editing": Fact(
            "You edit saved info and Gems, but not what Gemini learns.",
            "reported",
            "You, but not what it learns",
        ),
        "sharing": Fact(
            "Memory stays with one account, though a Gem can be shared.",
            "reported",
            "Within one account",
        ),
        "omits": Fact(
            "Saved info, learned context and some answers.", "reported", "The memory, some answers"
        ),
    },
    map=Map(
        parts=(
            Part("conversation", "`MyActivity.json`", (CHATS,)),
            Part("conversation", "Workspace chats", (WORKSPACE_CHATS,)),
            Part("memory", "Saved info", (SAVED_INFO,)),
            Part("memory", "Gem instructions", (GEMS,)),
            Part(
                "derived",
                "Learned context",
                (LEARNED,),
                stuck=Fact(
                    "What Gemini learned from a chat cannot be edited. If it returns, delete "
                    "the chats that mention it.",
                    "reported",
                    "Cannot be edited",
                ),
            ),
        ),
        flows=(
            Flow(
                "conversation",
                "memory",
                Fact(
                    "Saved info is what you ask Gemini to remember.",
                    "reported",
                    "You ask it to remember",
                ),
            ),
            Flow(
                "conversation",
                "derived",
                Fact(
                    "Gemini is reported to draw on a summary of past chats.",
                    "reported",
                    "Learned from your chats",
                ),
            ),
        ),
    ),
)
