"""How OpenViking 0.5 lays out memory."""

from dataclasses import replace

from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

MEMORIES = View(
    layout="openviking",
    name="memories",
    title="OpenViking memories",
    kept_in="memories/",
    stage="memory",
    reach="retrievable",
    known="source",
    rule="A memory is given to the assistant when a search for the message finds it.",
    about_person=True,
    partial_history=True,
    position=11,
    template="From OpenViking:\n{entries}",
)
PROFILE = replace(
    MEMORIES,
    name="profile",
    title="OpenViking profile",
    role="profile",
    kept_in="memories/profile.md",
    position=10,
)
PEERS = replace(
    MEMORIES,
    name="peer memories",
    title="OpenViking peer memories",
    role="notes",
    kept_in="peers/*/memories/",
    rule="Kept for one agent or contact, and found by search. Hermes mirrors its adds here.",
    mirrors=True,
    position=12,
)
PERSONA = replace(
    MEMORIES,
    name="persona",
    title="OpenViking persona",
    role="instructions",
    kept_in="memories/soul.md and identity.md",
    about_person=False,
    authored=True,
    position=13,
)
SESSIONS = View(
    layout="openviking",
    name="sessions",
    title="OpenViking sessions",
    role="conversations",
    kept_in="sessions/",
    stage="note",
    reach="stored",
    known="source",
    rule="A commit archives a session's messages, and logs what it changed in memory.",
    position=14,
)
MANIFEST = replace(SESSIONS, name="manifest", title="Package manifest", role="other")

OPENVIKING = Layout(
    name="openviking",
    title="OpenViking",
    expects="an OpenViking .ovpack, or its unpacked folder",
    how_to_export=(
        "Run `ov export viking://user/<id> memory.ovpack` against a server in API-key mode, and "
        "import that file."
    ),
    tested_on="vendor output",
    views=(PROFILE, MEMORIES, PEERS, PERSONA, SESSIONS),
    traits={
        "location": Fact(
            "Markdown files on an OpenViking server, in a space for each user.",
            "ran",
            "Files on its server",
        ),
        "trails": Fact(
            "To the conversation, through the change log of each commit.",
            "ran",
            "To the conversation",
        ),
        "corrections": Fact(
            "A commit rewrites the file, and logs the old text.", "source", "Rewrites the file"
        ),
        "forgetting": Fact(
            "The file goes, but archived messages and logs keep its words.",
            "source",
            "Logs keep the words",
        ),
        "editing": Fact(
            "The extracting model, and any client that may write files.",
            "ran",
            "A model, and clients",
        ),
        "sharing": Fact(
            "A user's agents share one space, with a folder for each peer.",
            "source",
            "Across a user's agents",
        ),
        "omits": Fact(
            "A user's export lacks other users and shared resources.",
            "ran",
            "Other users, shared resources",
        ),
    },
    map=Map(
        parts=(
            Part("conversation", "`sessions/`", (SESSIONS,)),
            Part(
                "notes",
                "`peers/*/memories/`",
                (PEERS,),
                stuck=Fact(
                    "Hermes mirrors its adds here, but not its replacements or removals.",
                    "source",
                    "Misses Hermes's corrections",
                ),
            ),
            Part("memory", "`memories/`", (MEMORIES,)),
            Part("memory", "`profile.md`", (PROFILE,)),
            Part("memory", "`soul.md`, `identity.md`", (PERSONA,)),
        ),
        flows=(
            Flow(
                "conversation",
                "notes",
                Fact(
                    "Hermes mirrors its adds to a peer's memories.",
                    "source",
                    "Hermes's adds are copied",
                ),
            ),
            Flow(
                "conversation",
                "memory",
                Fact(
                    "When a session is committed, a model extracts memories, and the changes "
                    "are logged.",
                    "ran",
                    "A commit extracts",
                ),
            ),
        ),
    ),
)
