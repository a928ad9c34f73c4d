"""How the MCP memory server lays out memory."""

from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

# A claim's `kind`, which for a relation goes on with its type. Its `context` is its entity's name.
OBSERVATION, RELATION = "observation", "relation: "
# One call can create two entities of one name. The tools that edit reach only the first.
SHADOWED = "observation of a repeated entity"

GRAPH = View(
    layout="mcp-memory",
    name="graph",
    title="Knowledge graph",
    kept_in="memory.jsonl",
    stage="memory",
    reach="retrievable",
    known="ran",
    rule=(
        "Nothing is sent until the assistant calls a tool. A search returns whole entities with "
        "their relations, and read_graph returns everything."
    ),
    about_person=True,
    partial_history=True,
    position=10,
    template="From the knowledge graph:\n{entries}",
)


def spoken(relation_type: str) -> str:
    return relation_type.replace("_", " ")


MCP_MEMORY = Layout(
    name="mcp-memory",
    title="MCP memory server",
    expects="the MCP memory server's memory.jsonl",
    how_to_export=(
        "Import the file that `MEMORY_FILE_PATH` names in your client's MCP settings. Without "
        "that setting it is `memory.jsonl`, or the older `memory.json`, in npx's cache: "
        "`~/.npm/_npx/*/node_modules/@modelcontextprotocol/server-memory/dist` on macOS and "
        "Linux, and the same under `%LOCALAPPDATA%\\npm-cache\\_npx` on Windows."
    ),
    tested_on="vendor output",
    views=(GRAPH,),
    traits={
        "location": Fact(
            "One local file, with an entity or a relation on each line.", "ran", "One local file"
        ),
        "trails": Fact("None. An observation has no source and no time.", "ran", "No source"),
        "corrections": Fact(
            "A new observation joins the old one, until that is deleted.",
            "ran",
            "Adds one; the old stays",
        ),
        "forgetting": Fact("A deletion leaves nothing in the file.", "ran", "Leaves nothing"),
        "editing": Fact(
            "The assistant through its tools, and you in the file.", "ran", "The assistant, and you"
        ),
        "sharing": Fact(
            "Every client that is given the same file.", "source", "Every client of the file"
        ),
        "omits": Fact(
            "Conversations, dates and earlier wordings.", "ran", "Chats, dates, old wordings"
        ),
    },
    map=Map(
        parts=(
            Part(
                "memory",
                "`memory.jsonl`",
                (GRAPH,),
                stuck=Fact(
                    "A new observation joins the old one, and a deletion reports success even "
                    "when nothing matched.",
                    "ran",
                    "The old one stays",
                ),
            ),
        ),
        flows=(
            Flow(
                "conversation",
                "memory",
                Fact(
                    "The assistant adds and deletes through the server's tools.",
                    "ran",
                    "The assistant calls a tool",
                ),
            ),
        ),
        limit=Fact(
            "Nothing is sent until the assistant calls a tool, and read_graph returns everything.",
            "ran",
            "Only what a tool returns",
        ),
    ),
)
