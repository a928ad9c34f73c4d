"""What Grok remembers, and which parts of it the account download holds."""

from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

_NOT_EXPORTED = "Your xAI account; not in the download"

MEMORY = View(
    layout="grok",
    name="memory",
    title="Grok memory",
    role="memory",
    kept_in=_NOT_EXPORTED,
    stage="memory",
    reach="unknown",
    known="unknown",
    rule="Nothing says how much of its memory a chat is given.",
    about_person=True,
)
CUSTOM_INSTRUCTIONS = View(
    layout="grok",
    name="custom instructions",
    title="Custom instructions",
    role="instructions",
    kept_in=_NOT_EXPORTED,
    stage="memory",
    reach="standing",
    known="reported",
    rule="Reported to be sent with every chat.",
    authored=True,
    position=1,
)
PROJECTS = View(
    layout="grok",
    name="projects",
    title="Project instructions",
    role="instructions",
    kept_in="prod-grok-backend.json, projects",
    stage="memory",
    reach="retrievable",
    known="reported",
    rule="A project's instructions are sent only in the chats of that project.",
    authored=True,
    position=2,
)
CHATS = View(
    layout="grok",
    name="chats",
    title="Grok chats",
    role="conversations",
    kept_in="prod-grok-backend.json, conversations",
    stage="note",
    reach="retrievable",
    known="reported",
    rule="Past chats are reported to be drawn on while memory is on.",
    position=3,
)

GROK = Layout(
    name="grok",
    title="Grok",
    expects="Grok's account download (prod-grok-backend.json)",
    how_to_export=(
        "Open accounts.x.ai/data, choose to download your account data, and upload the zip as it "
        "is. Chats with Grok inside X are not in it."
    ),
    how_to_list=(
        "The download leaves out what Grok remembers.\n\n"
        "1. In Grok's settings, check under **Data Controls** that memory is on. If a list of "
        "memories is shown there, copy it.\n"
        "2. Otherwise ask for the list in a new chat that is not private, and copy the answer.\n"
        "3. Add your custom instructions, from **Customize**."
    ),
    tested_on="public files",
    views=(MEMORY, CUSTOM_INSTRUCTIONS, PROJECTS, CHATS),
    traits={
        "location": Fact("In your xAI account.", "reported", "Your xAI account"),
        "trails": Fact(
            "The app shows the chats that an answer drew on.",
            "reported",
            "To the chats, in the app",
        ),
        "forgetting": Fact(
            "You remove a memory in the app, or turn memory off.",
            "reported",
            "You remove it in the app",
        ),
        "editing": Fact(
            "Grok writes its memory, and you write the instructions.",
            "reported",
            "Grok; you, the instructions",
        ),
        "sharing": Fact("Memory stays with one account.", "reported", "Within one account"),
        "omits": Fact(
            "Memory, custom instructions and chats with Grok inside X.",
            "reported",
            "Memory and instructions",
        ),
    },
    map=Map(
        parts=(
            Part("conversation", "`prod-grok-backend.json`", (CHATS,)),
            Part("memory", "Grok memory", (MEMORY,)),
            Part("memory", "Custom instructions", (CUSTOM_INSTRUCTIONS,)),
            Part("memory", "Project instructions", (PROJECTS,)),
        ),
        flows=(
            Flow(
                "conversation",
                "memory",
                Fact(
                    "Grok writes its memory, and you write the instructions.",
                    "reported",
                    "Grok writes",
                ),
            ),
        ),
    ),
)
