"""How ByteRover 3.14 lays out its context tree."""

from dataclasses import replace

from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

TOPICS = View(
    layout="byterover",
    name="topics",
    title="ByteRover topics",
    kept_in=".brv/context-tree/",
    stage="memory",
    reach="retrievable",
    known="source",
    rule="A topic is given to the assistant when a query finds it.",
    about_person=True,
    partial_history=True,
    position=10,
    template="From ByteRover:\n{entries}",
)
SUMMARIES = replace(
    TOPICS,
    name="summaries",
    title="ByteRover summaries",
    role="summary",
    kept_in="_index.md, context.md and each topic's summary",
    stage="derived",
    rule="A summary is made from topics, and a query can return it in their place.",
    mirrors=True,
    position=11,
)
DIGESTS = replace(
    SUMMARIES,
    name="digests",
    title="ByteRover abstracts and overviews",
    kept_in="*.abstract.md and *.overview.md",
    reach="unknown",
    rule="Made from one topic. Search does not index them, but they can stand in for the topic.",
    position=12,
)
STUBS = replace(
    SUMMARIES,
    name="stubs",
    title="ByteRover archive stubs",
    kept_in="_archived/**/*.stub.md",
    rule="An archived topic leaves a short stub, which search still finds.",
    position=13,
)
ARCHIVE = replace(
    TOPICS,
    name="archive",
    title="ByteRover archive",
    role="other",
    kept_in="_archived/**/*.full.md",
    stage="note",
    reach="stored",
    rule="The full text of an archived topic is left out of search.",
    position=14,
)
HISTORY = View(
    layout="byterover",
    name="history",
    title="ByteRover curation history",
    role="conversations",
    kept_in="the output of brv curate view",
    stage="note",
    reach="stored",
    known="source",
    rule="The log of what was sent for curation is not searched.",
    position=15,
)

BYTEROVER = Layout(
    name="byterover",
    title="ByteRover",
    expects="a ByteRover context tree (.brv/context-tree)",
    how_to_export=(
        "Import the folder `.brv/context-tree`, which Hermes keeps under `byterover/` in its home. "
        "For sources, add the output of `brv curate view --format json --limit 1000`."
    ),
    views=(TOPICS, SUMMARIES, DIGESTS, STUBS, ARCHIVE, HISTORY),
    traits={
        "location": Fact(
            "Local Markdown files, in one tree for each project.", "source", "Local files"
        ),
        "trails": Fact(
            "A separate log names the input that changed each file.",
            "source",
            "To the input, by a log",
        ),
        "corrections": Fact(
            "A model updates or merges the topic's file.", "source", "Updates the topic's file"
        ),
        "forgetting": Fact(
            "A topic is deleted, or archived behind a searchable stub.",
            "source",
            "Deletes or archives",
        ),
        "editing": Fact(
            "The curating model, and you in a text editor.", "source", "A model, and you"
        ),
        "sharing": Fact(
            "A tree can be synced, without its derived and archived files.",
            "source",
            "A tree can be synced",
        ),
        "omits": Fact(
            "The tree lacks the log, which keeps the last 1,000 curations.", "source", "The log"
        ),
    },
    map=Map(
        parts=(
            Part("conversation", "Curation log", (HISTORY,)),
            Part("memory", "`.brv/context-tree/`", (TOPICS,)),
            Part("memory", "`_archived/**/*.full.md`", (ARCHIVE,)),
            Part("derived", "`_index.md`, `context.md`", (SUMMARIES,)),
            Part(
                "derived",
                "`*.stub.md`",
                (STUBS,),
                stuck=Fact(
                    "An archived topic leaves a stub that search still finds, and its full "
                    "text can be restored.",
                    "source",
                    "Outlives its archived topic",
                ),
            ),
            Part("derived", "`*.abstract.md`, overviews", (DIGESTS,)),
        ),
        flows=(
            Flow(
                "conversation",
                "memory",
                Fact(
                    "A model updates or merges a topic's file from what is sent for curation.",
                    "source",
                    "A model curates",
                ),
            ),
            Flow(
                "memory",
                "derived",
                Fact(
                    "Summaries, abstracts, overviews and stubs are made from topics.",
                    "source",
                    "Written from the topics",
                ),
            ),
        ),
    ),
)
