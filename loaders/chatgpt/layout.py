"""How ChatGPT lays out memory. OpenAI publishes no schema: the rules come from exports."""

from dataclasses import replace

from memlens.records import View
from memlens.vendor.design import Fact, Flow, Map, Part
from memlens.vendor.loader import Layout

SAVED = View(
    layout="chatgpt",
    name="saved memories",
    title="Saved memories",
    role="memory",
    kept_in="Settings; older exports keep traces of it in the chats",
    stage="memory",
    reach="standing",
    known="seen",
    rule="The whole list is put before a chat, as the snapshots in older exports show.",
    about_person=True,
    position=1,
    template="Saved memories about the user:\n{entries}",
)
INSTRUCTIONS = replace(
    SAVED,
    name="custom instructions",
    title="Custom instructions",
    role="instructions",
    kept_in="Settings; older exports repeat them in each chat",
    rule="Put before each new chat as a hidden message.",
    authored=True,
    position=0,
    template="The user's custom instructions:\n{entries}",
)
SUMMARY = replace(
    SAVED,
    name="memory summary",
    title="Memory summary",
    role="summary",
    kept_in="Not exported; answers can cite parts of it",
    stage="derived",
    reach="unknown",
    known="unknown",
    rule="Nothing says how much of it a chat is given.",
    position=2,
    template="What is known about the user:\n{entries}",
)
PROJECT = replace(
    SAVED,
    name="project memory",
    title="Project-only memory",
    kept_in="Not exported; a project's chats can keep traces of it",
    reach="retrievable",
    known="reported",
    rule="Reported to reach only the chats inside its own project.",
    position=3,
    template="Remembered in one project:\n{entries}",
)
CHATS = View(
    layout="chatgpt",
    name="past chats",
    title="Past chats",
    role="conversations",
    kept_in="conversations.json, or conversations-000.json onwards",
    stage="note",
    reach="retrievable",
    known="reported",
    rule="Answers can draw on earlier chats, apart from those marked as not to be remembered.",
    position=4,
    template="From earlier chats:\n{entries}",
)

CHATGPT = Layout(
    name="chatgpt",
    title="ChatGPT",
    expects="a ChatGPT data export (conversations.json, or conversations-000.json onwards)",
    how_to_export=(
        "In ChatGPT, open **Settings → Data controls → Export data**, and upload the zip that "
        "the email links to. Recent exports hold chats but no memory, so paste that list too."
    ),
    how_to_list=(
        "1. In ChatGPT, open **Settings → Personalization**, and choose **Manage** by **Memory**.\n"
        "2. Select the saved memories, and the summary if there is one, and copy them.\n"
        "3. Copy your custom instructions from **Personalization** too."
    ),
    beside_list=(
        r"Delete all|Manage(?: memor(?:y|ies))?|Search memories|Clear ChatGPT['’]s memory"
        r"|(?:Memory|\d+%) full|(?:ChatGPT .* )?Learn more\.?"
    ),
    tested_on="public files",
    views=(INSTRUCTIONS, SAVED, SUMMARY, PROJECT, CHATS),
    traits={
        "location": Fact("In your account, on OpenAI's servers.", "docs", "OpenAI's servers"),
        "trails": Fact(
            "Older exports log each write in the chat that caused it.",
            "seen",
            "To the chat, in older exports",
        ),
        "corrections": Fact(
            "The model writes a new note, which may replace the old.",
            "reported",
            "May replace the old note",
        ),
        "forgetting": Fact(
            "Deleting a chat leaves the memories saved from it.",
            "reported",
            "Memories outlive their chat",
        ),
        "editing": Fact(
            "You delete memories in Settings, or ask for a change.",
            "reported",
            "You delete, or ask",
        ),
        "sharing": Fact(
            "All your chats share it, except in project-only projects.",
            "reported",
            "Across your chats",
        ),
        "omits": Fact(
            "The memory list, and lately the writes and instructions too.",
            "reported",
            "The memory list",
        ),
    },
    map=Map(
        parts=(
            Part(
                "conversation",
                "`conversations.json`",
                (CHATS,),
                stuck=Fact(
                    "Answers can draw on earlier chats, which keep the old words.",
                    "reported",
                    "Old chats are drawn on",
                ),
            ),
            Part(
                "memory",
                "Saved memories",
                (SAVED,),
                stuck=Fact(
                    "The model writes a new note, which may or may not replace the old. "
                    "Deleting a chat leaves what was saved from it.",
                    "reported",
                    "The old one may stay",
                ),
            ),
            Part("memory", "Custom instructions", (INSTRUCTIONS,)),
            Part("memory", "Project-only memory", (PROJECT,)),
            Part(
                "derived",
                "Memory summary",
                (SUMMARY,),
                stuck=Fact(
                    "ChatGPT writes it from your chats, so a claim can return.",
                    "reported",
                    "A claim can return",
                ),
            ),
        ),
        flows=(
            Flow(
                "conversation",
                "memory",
                Fact(
                    "The model saves a memory with its bio tool, as older exports show.",
                    "seen",
                    "The model saves",
                ),
            ),
            Flow(
                "conversation",
                "derived",
                Fact(
                    "ChatGPT writes the summary from your chats.",
                    "reported",
                    "Written from your chats",
                ),
            ),
        ),
    ),
)
