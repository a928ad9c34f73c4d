"""How RetainDB lays out memory."""

from dataclasses import replace

from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

MEMORIES = View(
    layout="retaindb",
    name="memories",
    title="RetainDB memories",
    kept_in="the profile reply, or local-store.json",
    stage="memory",
    reach="retrievable",
    known="source",
    rule="An active memory is given to the assistant when a search or the profile returns it.",
    about_person=True,
    partial_history=True,
    position=10,
    template="From RetainDB:\n{entries}",
)
TURNS = replace(
    MEMORIES,
    name="turns",
    title="RetainDB stored turns",
    role="conversations",
    kept_in="local-store.json",
    stage="note",
    rule="The local edition stores messages as memories, and search returns them too.",
    about_person=False,
    authored=True,
    position=11,
)

RETAINDB = Layout(
    name="retaindb",
    title="RetainDB",
    expects="a saved RetainDB profile reply, or its local-store.json",
    how_to_export=(
        "Save the reply to `GET /v1/memory/profile/<user>?project=<project>` as a `.json` file, "
        "and for a memory's history the reply to `GET /v1/memory/<id>/versions`. For the local "
        "edition, import `~/.retaindb/local-store.json`."
    ),
    views=(MEMORIES, TURNS),
    traits={
        "location": Fact(
            "A server's database, or one JSON file in the local edition.",
            "source",
            "A server, or a local file",
        ),
        "trails": Fact("A memory names its session, but no message.", "source", "To the session"),
        "corrections": Fact(
            "The server adds a version, and keeps the old ones.", "source", "Adds a version"
        ),
        "forgetting": Fact(
            "Removing an entry from Hermes leaves the memory here.",
            "source",
            "Removals in Hermes miss it",
        ),
        "editing": Fact(
            "The extractor, and any client of the API.", "source", "The extractor, and clients"
        ),
        "sharing": Fact(
            "By project, and within it by user, agent, task or session.", "source", "By project"
        ),
        "omits": Fact(
            "The profile reply has no messages and no earlier versions.",
            "source",
            "Messages, earlier versions",
        ),
    },
    map=Map(
        parts=(
            Part(
                "conversation",
                "Turns in `local-store.json`",
                (TURNS,),
                stuck=Fact(
                    "The local edition stores messages as memories, and search returns them too.",
                    "source",
                    "Search returns old messages",
                ),
            ),
            Part(
                "memory",
                "Memories",
                (MEMORIES,),
                stuck=Fact(
                    "Removing an entry from Hermes leaves the memory here.",
                    "source",
                    "Misses Hermes's removals",
                ),
            ),
        ),
        flows=(
            Flow(
                "conversation",
                "memory",
                Fact(
                    "An extractor writes memories, each of which names its session.",
                    "source",
                    "Memories are extracted",
                ),
            ),
        ),
    ),
)
