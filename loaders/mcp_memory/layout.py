"""How the MCP memory server lays out memory."""

from memlens.records import View
from memlens.vendor.loader import Fact, Layout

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
        "location": Fact("One local file, with an entity or a relation on each line.", "ran"),
        "trails": Fact("None. An observation has no source and no time.", "ran"),
        "corrections": Fact("A new observation joins the old one, until that is deleted.", "ran"),
        "forgetting": Fact("A deletion leaves nothing in the file.", "ran"),
        "editing": Fact("The assistant through its tools, and you in the file.", "ran"),
        "sharing": Fact("Every client that is given the same file.", "source"),
        "omits": Fact("Conversations, dates and earlier wordings.", "ran"),
    },
)
