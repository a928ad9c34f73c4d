"""How Hermes lays out memory, and what reaches a session."""

from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

ENTRY_DELIMITER = "\n§\n"
RULE_LINE = "═" * 46
HEADINGS = {"memory": "MEMORY (your personal notes)", "user": "USER PROFILE (who the user is)"}


def entries_in(text: str) -> list[str]:
    entries = (entry.strip() for entry in text.split(ENTRY_DELIMITER))
    return [entry for entry in entries if entry]


def _prompt_block(target: str) -> str:
    usage = "[{percent}% — {used}/{budget} chars]"
    return f"{RULE_LINE}\n{HEADINGS[target]} {usage}\n{RULE_LINE}\n{{entries}}"


PERSONA = View(
    layout="hermes",
    name="persona",
    role="instructions",
    kept_in="SOUL.md",
    title="Persona",
    stage="memory",
    reach="standing",
    known="ran",
    rule="SOUL.md opens every system prompt. Over its budget, it loses its middle.",
    budget=20_000,
    authored=True,
    bullet="",
)
SKILL_INDEX = View(
    layout="hermes",
    name="skill index",
    role="instructions",
    kept_in="skills/**/SKILL.md, front matter",
    title="Skill descriptions",
    stage="memory",
    reach="standing",
    known="ran",
    rule="Every system prompt lists each skill's name and description.",
    authored=True,
    position=1,
    template="<available_skills>\n{entries}\n</available_skills>",
)
AGENT_NOTES = View(
    layout="hermes",
    name="memory",
    role="memory",
    kept_in="memories/MEMORY.md",
    title="Agent notes",
    stage="memory",
    reach="standing",
    known="ran",
    rule="MEMORY.md is sent whole when a session starts, even if it is over its budget.",
    position=2,
    budget=2200,
    template=_prompt_block("memory"),
    bullet="",
    separator=ENTRY_DELIMITER,
)
USER_PROFILE = View(
    layout="hermes",
    name="user",
    role="profile",
    kept_in="memories/USER.md",
    title="User profile",
    stage="memory",
    reach="standing",
    known="ran",
    rule="USER.md is sent whole when a session starts, even if it is over its budget.",
    about_person=True,
    position=3,
    budget=1375,
    template=_prompt_block("user"),
    bullet="",
    separator=ENTRY_DELIMITER,
)
FACTS = View(
    layout="holographic",
    name="facts",
    role="notes",
    kept_in="memory_store.db",
    title="Holographic facts",
    stage="memory",
    reach="retrievable",
    known="ran",
    rule="Up to five trusted facts that share a word with the message are added to each turn.",
    mirrors=True,
    position=4,
    template=(
        "<memory-context>\n[System note: The following is recalled memory context, NOT new user "
        "input. Treat as authoritative reference data — this is the agent's persistent memory and "
        "should inform all responses.]\n\n## Holographic Memory\n{entries}\n</memory-context>"
    ),
)
SKILLS = View(
    layout="hermes",
    name="skills",
    role="instructions",
    kept_in="skills/**/SKILL.md",
    title="Skills",
    stage="memory",
    reach="retrievable",
    known="ran",
    rule="A skill's steps are read when the model chooses to open it.",
    authored=True,
    position=5,
    template="From your skills:\n{entries}",
)
SESSIONS = View(
    layout="hermes",
    name="sessions",
    role="conversations",
    kept_in="state.db",
    title="Session archive",
    stage="note",
    reach="retrievable",
    known="ran",
    rule="Past sessions are read when the model searches them.",
    position=6,
)
PENDING = View(
    layout="hermes",
    name="pending",
    role="other",
    kept_in="pending/memory/",
    title="Awaiting approval",
    stage="note",
    reach="stored",
    known="source",
    rule="A staged write reaches no session until it is approved. Type /memory pending in Hermes "
    "to approve or reject each one.",
    position=7,
)
SETTINGS = View(
    layout="hermes",
    name="settings",
    role="other",
    kept_in="config.yaml",
    title="Settings",
    stage="note",
    reach="stored",
    known="source",
    rule="Only the memory settings are read; the file's text is not kept.",
    position=8,
)

HERMES = Layout(
    name="hermes",
    title="Hermes",
    expects="a Hermes home or export (memories/MEMORY.md, state.db or a sessions .jsonl)",
    how_to_export=(
        "Type the path `~/.hermes` (on Windows, `%LOCALAPPDATA%\\hermes`), or run "
        "`hermes backup -o hermes.zip` and upload that. "
        "`hermes profile export` and `hermes sessions export` work too, but each holds only a part."
    ),
    tested_on="vendor output",
    views=(PERSONA, SKILL_INDEX, AGENT_NOTES, USER_PROFILE, SKILLS, SESSIONS),
    traits={
        "location": Fact("Local files, in one home for each profile.", "source", "Local files"),
        "trails": Fact(
            "To the message, by replaying tool calls. Background writes leave none.",
            "ran",
            "To the message",
        ),
        "corrections": Fact(
            "One entry is replaced. Skills and providers keep their copies.",
            "ran",
            "Replaces one entry",
        ),
        "forgetting": Fact(
            "One entry is removed. The session archive keeps the words.", "ran", "Removes one entry"
        ),
        "editing": Fact(
            "The assistant, its background review, and you in a text editor.",
            "ran",
            "The assistant, and you",
        ),
        "sharing": Fact("Each profile has its own memory.", "source", "Within one profile"),
        "omits": Fact(
            "A backup, the chats that later releases delete after 90 days. The default profile's "
            "export, both databases.",
            "source",
            "Old chats, or the databases",
        ),
    },
    map=Map(
        parts=(
            Part(
                "conversation",
                "`state.db`",
                (SESSIONS,),
                stuck=Fact(
                    "An entry is replaced or removed, but the session archive keeps its words.",
                    "ran",
                    "Keeps the old words",
                ),
            ),
            Part(
                "memory",
                "`MEMORY.md`",
                (AGENT_NOTES,),
                stuck=Fact(
                    "A full memory file is still sent whole, but Hermes refuses new memories "
                    "until it is shorter. The same goes for USER.md.",
                    "source",
                    "Refuses new entries when full",
                ),
            ),
            Part("memory", "`USER.md`", (USER_PROFILE,)),
            Part("memory", "`SOUL.md`", (PERSONA,)),
            Part(
                "memory",
                "`SKILL.md` files",
                (SKILLS,),
                stuck=Fact(
                    "A correction replaces one entry. Skills and memory providers keep their "
                    "copies.",
                    "ran",
                    "Keep their own copies",
                ),
            ),
            Part("derived", "List of skills", (SKILL_INDEX,)),
        ),
        flows=(
            Flow(
                "conversation",
                "memory",
                Fact(
                    "The assistant writes with its memory tool, in the chat or in a "
                    "background review.",
                    "ran",
                    "The assistant writes",
                ),
            ),
            Flow(
                "memory",
                "derived",
                Fact(
                    "The list has each skill's name and description, from its front matter.",
                    "ran",
                    "Each skill is listed",
                ),
            ),
        ),
        limit=Fact(
            "A session reads both memory files once, when it starts.",
            "ran",
            "Read once, at the start",
        ),
    ),
)
HOLOGRAPHIC = Layout(
    name="holographic",
    title="Holographic",
    expects="Hermes's memory_store.db",
    how_to_export="It is the file `memory_store.db` in a Hermes home, and is read with the home.",
    tested_on="vendor output",
    views=(FACTS,),
    traits={
        "location": Fact("A local SQLite file in the Hermes home.", "ran", "A local database"),
        "trails": Fact(
            "None of its own. A fact is matched to the Hermes call that added it.",
            "source",
            "None of its own",
        ),
        "corrections": Fact(
            "Hermes mirrors adds only, so the old fact is still recalled.",
            "ran",
            "The old fact stays",
        ),
        "forgetting": Fact(
            "Removing an entry from Hermes leaves the fact here.", "ran", "The fact stays here"
        ),
        "editing": Fact("The assistant, with its fact_store tool.", "source", "The assistant"),
        "sharing": Fact(
            "One store for each profile, unless db_path joins them.", "source", "Within one profile"
        ),
        "omits": Fact(
            "It is in a backup, but not in the default profile's export.",
            "ran",
            "All of it, in a profile export",
        ),
    },
    map=Map(
        parts=(
            Part(
                "memory",
                "`memory_store.db`",
                (FACTS,),
                stuck=Fact(
                    "Hermes mirrors its adds here, but not its replacements or removals.",
                    "ran",
                    "The old fact is still recalled",
                ),
            ),
        ),
        flows=(
            Flow(
                "conversation",
                "memory",
                Fact(
                    "What Hermes adds to its own memory is also added here.",
                    "ran",
                    "Hermes's adds are copied",
                ),
            ),
        ),
        limit=Fact(
            f"Up to {FACTS.recall_limit} trusted facts that share a word with the "
            "message are added to each turn.",
            "ran",
            f"Up to {FACTS.recall_limit} facts a turn",
        ),
    ),
)
