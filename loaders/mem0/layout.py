"""How Mem0 2.2 lays out memory: one flat list."""

from dataclasses import replace

from memlens.prompting import Prompting, Search
from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

MEMORIES = View(
    layout="mem0",
    name="memories",
    title="Memories",
    role="memory",
    kept_in="the vector store",
    stage="memory",
    reach="retrievable",
    known="source",
    rule="A search returns up to 20 memories, old and corrected alike.",
    about_person=True,
    partial_history=True,
    position=40,
    recall_limit=20,
    template="Memories:\n{entries}",
)
PATTERNS = replace(
    MEMORIES,
    name="synthesized",
    title="Synthesized patterns",
    role="summary",
    kept_in="the hosted platform only",
    stage="derived",
    known="docs",
    rule="They are searched with the other memories.",
    position=41,
)
HISTORY = replace(
    MEMORIES,
    name="history",
    title="History",
    role="conversations",
    kept_in="history.db",
    stage="note",
    reach="stored",
    known="ran",
    rule="It keeps every change and the last ten messages, and is never searched.",
    position=42,
)

_SEARCH = Search(method="Mem0 searches by meaning, and returns up to 20. memlens matches keywords.")

MEM0 = Layout(
    name="mem0",
    title="Mem0",
    expects="Mem0's list of memories as JSON, or its history.db",
    how_to_export=(
        'Save `get_all(filters={"user_id": "NAME"}, top_k=1000, show_expired=True)` as JSON, and '
        "upload it with `~/.mem0/history.db`. For a server or the hosted platform, run "
        "`memlens pull mem0 --user NAME --base-url URL`, with the key in `MEM0_API_KEY`."
    ),
    tested_on="vendor output",
    views=(HISTORY, MEMORIES, PATTERNS),
    prompting=Prompting(searches={view.name: _SEARCH for view in (MEMORIES, PATTERNS)}),
    traits={
        "location": Fact(
            "For the library, a vector store and a local SQLite file.", "ran", "A vector store"
        ),
        "trails": Fact(
            "None in the library. The hosted history keeps the messages.",
            "docs",
            "Only when hosted",
        ),
        "corrections": Fact(
            "A new memory is added beside the old, and both are returned.",
            "ran",
            "Adds one; the old stays",
        ),
        "forgetting": Fact(
            "A memory is deleted, but history.db keeps its text.",
            "ran",
            "The history keeps the text",
        ),
        "editing": Fact("The application, with update and delete.", "ran", "The application"),
        "sharing": Fact(
            "Whatever searches with the same user, agent or run id.", "ran", "By user, agent or run"
        ),
        "omits": Fact(
            "All but 20 rows unless top_k is set, and all but ten messages.",
            "ran",
            "Most rows, by default",
        ),
    },
    map=Map(
        parts=(
            Part("conversation", "`history.db`", (HISTORY,)),
            Part(
                "memory",
                "The vector store",
                (MEMORIES,),
                stuck=Fact(
                    "A new memory is added beside the old, and a search returns both.",
                    "ran",
                    "Returns old and new alike",
                ),
            ),
            Part(
                "derived",
                "Patterns, if hosted",
                (PATTERNS,),
                stuck=Fact(
                    "The platform infers these, and can infer one again.",
                    "docs",
                    "Can be inferred again",
                ),
            ),
        ),
        flows=(
            Flow(
                "conversation",
                "memory",
                Fact(
                    "The application adds messages, and Mem0 makes memories of them.",
                    "ran",
                    "Memories are added",
                ),
            ),
        ),
        limit=Fact(
            f"A search returns up to {MEMORIES.recall_limit} memories.",
            "source",
            f"Up to {MEMORIES.recall_limit} memories a search",
        ),
    ),
)
