import json

import pytest

import memlens
from memlens.errors import MemlensError
from memlens.importing.importer import import_paths
from tests.loaders.test_chatgpt import SHARED, outcomes, spoken, zipped
from tests.support.helpers import SAMPLES, claim, column, flagged, source_message, texts, warnings

NO_PARENT = "00000000-0000-4000-8000-000000000000"
MEMORY = {"account_uuid": "a1", "conversations_memory": "**Work context**\n\nRobin repairs clocks."}
MANIFEST = {
    "data_files": [
        {"filename": f"{part}-000.zip", "export_url": f"https://example.com/one-time-link/{part}"}
        for part in ("conversations", "memories", "frames")
    ]
}


def words(text):
    return {"type": "text", "text": text}


def tool(name, reply="Done", failed=False, **arguments):
    result = {"type": "tool_result", "tool_use_id": None, "is_error": failed}
    call = {"type": "tool_use", "id": None, "name": name, "input": arguments}
    return [call, result | {"content": [words(reply)]}]


def edit(command, reply="Done", **arguments):
    return tool("memory_user_edits", reply, command=command, **arguments)


def snapshot_of(profile):
    return (
        f'<user_memory_snapshot version="1"><profile>\n{profile}\n</profile></user_memory_snapshot>'
    )


def injected(profile):
    return {"type": "injected_prompt_block", "prompt": snapshot_of(profile)}


def chat(day, *turns, account="a1"):
    """The person and Claude take turns. A turn is text, or a list of blocks."""
    messages = [
        {
            "uuid": f"{day}-{number}",
            "sender": "assistant" if number % 2 else "human",
            "created_at": f"2026-03-{day:02}T10:{number:02}:00Z",
            "content": [words(turn)] if isinstance(turn, str) else turn,
        }
        for number, turn in enumerate(turns)
    ]
    return {"uuid": f"chat-{day}", "account": {"uuid": account}, "chat_messages": messages}


def memory_files(files):
    rows = [{"path": path, "content": text} for path, text in files.items()]
    return {"account_uuid": "a1", "memory_files": rows}


def statuses(snapshot):
    return {row["text"]: row["status"] for row in snapshot.rows("FROM claims")}


@pytest.fixture
def chats(load):
    return lambda *held, memory=None: load(
        {"conversations.json": list(held)} | ({"memories.json": memory} if memory else {})
    )


@pytest.fixture
def split(folder):
    return folder(
        {
            "manifest-1.json": MANIFEST,
            "conversations-000.zip": zipped({"conversations.json": [chat(1, "I repair clocks.")]}),
            "memories-000.zip": zipped({"memories/a1.json": MEMORY}),
            "frames-000.zip": zipped({"essay.md": "- An artifact"}),
        }
    )


def test_the_conversations_zip_alone_is_recognised(split):
    snapshot = memlens.load(split / "conversations-000.zip")
    assert (snapshot.layouts, spoken(snapshot)) == (["claude-ai"], ["I repair clocks."])
    assert (texts(snapshot), warnings(snapshot)) == ([], "")


@pytest.mark.parametrize("by_folder", [True, False])
def test_a_split_export_is_one_export(split, by_folder):
    snapshot = import_paths([split] if by_folder else sorted(split.iterdir()))
    assert (texts(snapshot), warnings(snapshot)) == (["Robin repairs clocks."], "")
    assert source_message(snapshot, claim(snapshot, "Robin"))["native_id"] == "1-0"


def test_the_manifest_alone_names_the_zips_and_not_its_links(split):
    with pytest.raises(
        MemlensError, match=r"conversations-000\.zip and memories-000\.zip"
    ) as error:
        memlens.load(split / "manifest-1.json")
    assert "example.com" not in str(error.value)


def test_a_missing_zip_is_named_and_no_link_is_stored(split):
    snapshot = import_paths([split / "manifest-1.json", split / "conversations-000.zip"])
    assert "lacks memories-000.zip," in warnings(snapshot)
    assert "one-time-link" not in str([snapshot.rows(f"FROM {t}") for t in snapshot.tables()])


def test_a_damaged_zip_loses_no_other(split):
    archive = split / "conversations-000.zip"
    archive.write_bytes(archive.read_bytes()[:50])
    snapshot = memlens.load(split)
    assert texts(snapshot) == ["Robin repairs clocks."]
    assert outcomes(snapshot)["conversations-000.zip"] == "damaged"


def test_memory_as_an_object_and_as_an_array_is_the_same(load):
    one, other = (load({"memories.json": held}).rows("FROM claims") for held in (MEMORY, [MEMORY]))
    assert one == other
    assert [(row["text"], row["context"]) for row in one] == [
        ("Robin repairs clocks.", "Work context")
    ]


def test_each_part_of_memory_has_its_view(load):
    files = {
        "/profile.md": "---\nname: profile\ndescription: Who\n---\n- [stated] Lives in York",
        "/people/sam.md": "[inferred] Sails with [[robin]]",
    }
    project = {"uuid": "p1", "name": "Mantel", "prompt_template": "Use inches."}
    snapshot = load(
        {
            "memories.json": memory_files(files) | {"project_memories": {"p1": "Needs a spring."}},
            "projects.json": [project | {"docs": [{"content": "An upload."}]}],
            "notes.md": "- A note of my own",
        }
    )
    assert {row["text"]: (row["view"], row["kind"]) for row in snapshot.rows("FROM claims")} == {
        "Needs a spring.": ("project memory", None),
        "Lives in York": ("profile", "stated"),
        "Sails with robin": ("memory files", "inferred"),
        "Use inches.": ("project instructions", None),
        "A note of my own": ("notes", None),
    }
    assert claim(snapshot, "Needs a spring")["context"] == "Mantel"
    assert claim(snapshot, "Sails")["about"] == "Sam"


def test_team_members_keep_their_own_memory_and_their_account_details(load):
    users = [
        {"uuid": "a1", "full_name": "Robin Vale", "email_address": "robin@example.com"},
        {"uuid": "a2", "full_name": "Sam Reed"},
    ]
    snapshot = load(
        {
            "memories/a1.json": MEMORY,
            "memories/a2.json": {"account_uuid": "a2", "conversations_memory": "Sam keeps bees."},
            "conversations.json": [chat(1, "I repair clocks. I keep bees.")],
            "users.json": users,
            "login_history.json": [{"ip_address": "192.0.2.7"}],
        }
    )
    assert {row["owner"]: row["origin"] for row in snapshot.rows("FROM claims")} == {
        "Robin Vale": "user",
        "Sam Reed": "unknown",
    }
    everything = str([snapshot.rows(f"FROM {table}") for table in snapshot.tables()])
    assert "example.com" not in everything and "192.0.2.7" not in everything
    assert outcomes(snapshot)["users.json"] == "skipped"


@pytest.mark.parametrize("as_block", [True, False])
def test_an_injected_snapshot_is_never_a_source(chats, as_block):
    profile = "- [stated] Keeps two goats"
    turn = [injected(profile), words("Hello")] if as_block else f"{snapshot_of(profile)}\nHello"
    snapshot = chats(chat(1, turn), memory=memory_files({"/profile.md": profile}))
    assert column(snapshot, "SELECT speaker FROM messages ORDER BY position") == ["system", "user"]
    assert spoken(snapshot, "speaker = 'user'") == ["Hello"]
    assert claim(snapshot, "Keeps two goats")["trail_end"] == "none"
    assert column(snapshot, "SELECT how FROM recalls") == ["sent"]


def test_snapshots_rebuild_a_profile_that_the_export_lacks(chats):
    profiles = ["(not yet written)", "- Lives in York", "- Lives in Leeds"]
    snapshot = chats(*(chat(n, [injected(text)]) for n, text in enumerate(profiles, start=1)))
    assert statuses(snapshot) == {"Lives in York": "superseded", "Lives in Leeds": "current"}
    assert "deleted since" in claim(snapshot, "Lives in Leeds")["note"]


def test_edits_are_replayed_by_their_numbers(chats):
    snapshot = chats(
        chat(1, "Show me.", edit("view", "Memory edits:\n1. User rows\n2. User lives in York")),
        chat(2, "I keep bees.", edit("add", "Added memory #3: …", control="User keeps bees")),
        chat(3, "Drop the first.", edit("remove", line_number=1)),
        chat(4, "I live in Leeds.", edit("replace", line_number=1, replacement="Lives in Leeds")),
        chat(5, "I sail.", edit("add", "The list is full.", failed=True, control="User sails")),
    )
    assert texts(snapshot, "kind = 'unsaved'") == ["User sails"]
    assert statuses(snapshot) == {
        "User sails": "historical",
        "User rows": "historical",
        "User lives in York": "superseded",
        "User keeps bees": "current",
        "Lives in Leeds": "current",
    }
    assert claim(snapshot, "Lives in Leeds")["basis"] == "logged"
    assert column(snapshot, "SELECT text FROM writes WHERE outcome = 'rejected'") == ["User sails"]


def test_a_removal_of_an_unknown_line_ends_nothing(chats):
    snapshot = chats(
        chat(1, "I keep bees.", edit("add", control="User keeps bees")),
        chat(2, "Drop the fourth.", edit("remove", line_number=4)),
    )
    row = claim(snapshot, "User keeps bees")
    assert row["status"] == "current" and "may be this one" in row["note"]


def test_file_tools_log_only_the_lines_that_change(chats):
    path, both = "/topics/pets.md", "- Keeps bees\n- Has a cat named Tom"
    snapshot = chats(
        chat(1, "I keep bees.", tool("memory_write", path=path, content="- Keeps bees")),
        chat(2, "My cat is Tom.", tool("memory_write", path=path, content=both)),
        chat(3, "He is Tim.", tool("memory_str_replace", path=path, old_str="Tom", new_str="Tim")),
        chat(4, "I row.", tool("memory_append", path="/topics/sport.md", content="- Rows")),
        chat(5, "Forget sport.", tool("memory_delete", path="/topics/sport.md")),
        memory=memory_files({path: both.replace("Tom", "Tim")}),
    )
    assert statuses(snapshot) == {
        "Keeps bees": "current",
        "Has a cat named Tom": "superseded",
        "Has a cat named Tim": "current",
        "Rows": "historical",
    }
    actions = column(snapshot, "SELECT action FROM writes ORDER BY time")
    assert actions == ["add", "add", "replace", "add", "remove"]
    assert source_message(snapshot, claim(snapshot, "Keeps bees"))["native_id"] == "1-0"


def test_a_replaced_fragment_is_widened_to_its_line(chats):
    call = tool("memory_str_replace", path="/profile.md", old_str="York", new_str="Leeds")
    memory = memory_files({"/profile.md": "- [stated] Rows\n- [stated] Lives in Leeds\n"})
    snapshot = chats(chat(1, "I moved to Leeds.", call), memory=memory)
    assert texts(snapshot, "status = 'superseded'") == ["Lives in York"]
    assert claim(snapshot, "Lives in Leeds")["basis"] == "logged"


def test_what_a_tool_recalls_is_no_evidence(chats):
    read = tool("memory_read", "- Keeps two goats", path="/topics/pets.md")
    search = tool("conversation_search", "Keeps two goats", query="pets")
    # Calls without ids can all come before their results.
    turn = [read[0], search[0], read[1], search[1]]
    memory = memory_files({"/topics/pets.md": "- Keeps two goats"})
    snapshot = chats(chat(1, "Any ideas?", turn), memory=memory)
    assert claim(snapshot, "Keeps two goats")["trail_end"] == "none"
    assert column(snapshot, "SELECT how FROM recalls") == ["read"]


def test_the_newest_branch_is_the_kept_one(chats):
    held = chat(1, "First try", "First answer", "Second try", "Second answer")
    for message, parent in zip(held["chat_messages"], [NO_PARENT, "1-0"] * 2, strict=True):
        message["parent_message_uuid"] = parent
    held["chat_messages"][3]["parent_message_uuid"] = "1-2"
    assert spoken(chats(held), "undone") == ["First try", "First answer"]


def test_flat_text_and_attachments_are_read(chats):
    held = chat(1, [])
    held["chat_messages"][0] |= {
        "text": "My CV",
        "attachments": [{"extracted_content": "A welder"}],
    }
    assert chats(held).rows("SELECT speaker, text FROM messages ORDER BY position") == [
        {"speaker": "user", "text": "My CV"},
        {"speaker": "tool", "text": "A welder"},
    ]


@pytest.mark.parametrize("junk", [None, 7, "x", [], [None], {"a": []}])
def test_a_field_of_any_shape_spares_the_rest(chats, junk):
    calls = [
        *edit("remove", line_number=junk),
        *edit("replace", line_number=junk, replacement=junk),
        *tool("memory_str_replace", path="/a.md", old_str=junk, new_str=junk),
        *tool("memory_write", path=junk, content=junk),
        {"type": junk},
        {"type": "tool_result", "content": junk, "tool_use_id": junk},
    ]
    memory = MEMORY | {"project_memories": junk, "memory_files": junk}
    held = [chat(1, "First", calls), {"chat_messages": junk}, junk, chat(2, "Last")]
    snapshot = chats(*held, memory=memory)
    assert spoken(snapshot, "speaker = 'user'") == ["First", "Last"]
    assert "Robin repairs clocks." in texts(snapshot)


def test_cut_off_files_keep_what_came_before(load):
    cut = json.dumps([chat(1, "Kept"), chat(2, "Lost")])[:-30]
    team = json.dumps([MEMORY, MEMORY | {"account_uuid": "a2"}])[:-20]
    snapshot = load({"conversations.json": cut, "memories.json": team, "projects.json": ""})
    assert (spoken(snapshot), texts(snapshot)) == (["Kept"], ["Robin repairs clocks."])
    assert set(outcomes(snapshot).values()) == {"damaged"}


def test_the_sample_shows_its_planted_faults():
    sample = memlens.load(SAMPLES / "claude-ai")
    assert warnings(sample) == ""
    assert set(flagged(sample, "stale-copy")) == {
        "Tamsin works as a cartographer at Fellgate Maps.",
        "Works as a cartographer at Fellgate Maps",
        "Tamsin is applying for a mortgage.",
    }
    assert flagged(sample, "unsourced") == ["Tamsin owns a sea kayak."]


def test_both_samples_load_as_one_export():
    snapshot = import_paths([SAMPLES / "chatgpt", SAMPLES / "claude-ai"])
    assert (set(snapshot.layouts), warnings(snapshot)) == ({"chatgpt", "claude-ai"}, "")


@pytest.mark.skipif(not (SHARED / "public").is_dir(), reason="needs the public files")
def test_public_files_load_alone_and_by_folder():
    root = SHARED / "public" / "claude-ai"
    files = [path for path in root.rglob("*.json") if path.name != "manifest.json"]
    for path in (root, *(folder for folder in root.rglob("*") if folder.is_dir()), *files):
        snapshot = memlens.load(path)
        assert (snapshot.layouts, warnings(snapshot)) == (["claude-ai"], "")


def test_a_memory_that_starts_with_a_time_is_no_log(load):
    profile = {"path": "/profile.md", "content": "- 07:30 - Opens the shop\n"}
    snapshot = load({"memories.json": [{"account_uuid": "a1", "memory_files": [profile]}]})
    assert texts(snapshot) == ["07:30 - Opens the shop"]


def test_words_in_an_unknown_kind_of_block_are_reported_once(chats):
    new = [{"type": "dictation", "text": "I keep bees."}]
    known = [{"type": "thinking", "thinking": "Bees."}, {"type": "token_budget"}, words("Noted.")]
    assert warnings(chats(chat(1, new, known, new), memory=MEMORY)) == (
        "Text marked “dictation” was left out, since memlens does not know that kind."
    )
