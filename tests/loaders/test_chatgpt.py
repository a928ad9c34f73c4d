import io
import json
import zipfile

import pytest

import memlens
from memlens.importing.importer import import_paths
from memlens.loaders import layouts
from tests.support.helpers import (
    ROOT,
    SAMPLES,
    claim,
    column,
    flagged,
    source_message,
    texts,
    warnings,
    with_models,
)

SHARED = ROOT.parent / "shared"
START, DAY = 1_770_000_000, 86_400


def said(role, text, to="all", name=None, **metadata):
    content = {"content_type": "text", "parts": [text]} if isinstance(text, str) else text
    message = {"author": {"role": role, "name": name}, "recipient": to, "content": content}
    return message | ({"metadata": metadata} if metadata else {})


def write(text, reply="Model set context updated.", **metadata):
    call = said("assistant", text, to="bio")
    return [call, said("tool", reply, name="bio", **metadata)] if reply else [call]


def listing(*memories):
    rows = (f"{n}. [2026-02-02]. {text}" for n, text in enumerate(memories, start=1))
    content = {"content_type": "model_editable_context", "model_set_context": "\n\n".join(rows)}
    return said("assistant", content)


def instructions(text):
    content = {"content_type": "user_editable_context", "user_instructions": f"Note:\n```{text}```"}
    return said("user", content, is_visually_hidden_from_conversation=True)


def citing(text, **citation):
    return said("assistant", text, conversation_context_citation_metadata=[{"citation": citation}])


def chat(day, *messages, parents=None, **fields):
    """Nodes are named "<day>-<number>". `parents` gives those that branch, by number."""
    mapping = {f"{day}-0": {"parent": None, "message": None}}
    for number, message in enumerate(messages, start=1):
        message = said("user", message) if isinstance(message, str) else message
        mapping[f"{day}-{number}"] = {
            "parent": f"{day}-{(parents or {}).get(number, number - 1)}",
            "message": {"create_time": START + day * DAY + number * 10} | message,
        }
    head = {"id": f"chat-{day}", "title": "A chat", "create_time": START + day * DAY}
    return head | {"current_node": f"{day}-{len(messages)}", "mapping": mapping} | fields


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data if isinstance(data, str | bytes) else json.dumps(data))
    return buffer.getvalue()


def spoken(snapshot, where="true"):
    return column(snapshot, f"SELECT text FROM messages WHERE {where} ORDER BY position")


def outcomes(snapshot):
    return {row["path"]: row["outcome"] for row in snapshot.rows("FROM files")}


@pytest.fixture
def chats(load):
    return lambda *held: load({"conversations.json": list(held)})


@pytest.mark.parametrize("nested", [False, True])
def test_every_shard_is_read_and_a_missing_one_is_named(folder, nested):
    shards = [f"conversations-00{number}.json" for number in range(3)]
    data = zipped(
        {
            shards[0]: [chat(0, "One")],
            shards[1]: [chat(1, "Two")],
            "export_manifest.json": {"logical_files": {"conversations.json": {"files": shards}}},
        }
    )
    if nested:
        data = zipped(
            {
                "User Online Activity/Conversations__user-1-chatgpt-0001.zip": data,
                "User Online Activity/Files__user-1-files-0001.zip": zipped({"cv.md": "- A CV"}),
                "Contact Info/details.txt": "ada@example.com",
            }
        )
    snapshot = memlens.load(folder({"export.zip": data}) / "export.zip")
    assert (spoken(snapshot), texts(snapshot)) == (["One", "Two"], [])
    assert shards[2] in warnings(snapshot) and shards[1] not in warnings(snapshot)


def test_uploads_are_not_memory_but_a_list_beside_the_chats_is(load):
    snapshot = load(
        {
            "conversations.json": [chat(0, said("user", "Hi", attachments=[{"name": "cv.md"}]))],
            "file-Ab12-essay.md": "- An uploaded essay",
            "file-Cd34-old.json": [chat(9, "An uploaded chat")],
            "user-Xy1/draft.txt": "A generated draft",
            "cv.md": "- An attached CV",
            "user.json": {"email": "ada@example.com"},
            "memories.txt": "Keeps bees.",
        }
    )
    assert (texts(snapshot), spoken(snapshot)) == (["Keeps bees."], ["Hi"])
    assert "email" in column(snapshot, "SELECT reason FROM files WHERE path = 'user.json'")[0]


def test_chats_without_memory_import_well(chats):
    snapshot = chats(chat(0, "Hello", said("assistant", "Hi")))
    assert (snapshot.layouts, texts(snapshot), warnings(snapshot)) == (["chatgpt"], [], "")
    assert "Personalization" in layouts()["chatgpt"].how_to_list


def test_missing_fields_and_bad_chats_lose_nothing_else(chats):
    undated = chat(1, said("user", "Undated") | {"create_time": None}, create_time=None)
    odd = [{"title": "Empty"}, {"mapping": None}, {"mapping": [1]}, 7]
    snapshot = chats(*odd, undated, chat(2, "Last", current_node=None))
    assert spoken(snapshot, "NOT undone") == ["Undated", "Last"]
    assert spoken(snapshot, "time IS NULL") == ["Undated"]
    assert "2 of its 6 conversations" in warnings(snapshot)


@pytest.mark.parametrize("junk", [None, 7, "x", [], [None], {"a": []}, float("nan")])
def test_a_field_of_any_shape_spares_the_other_messages(chats, junk):
    fields = ("author", "content", "metadata", "recipient", "create_time")
    odd = [said("assistant", "Odd") | {name: junk} for name in fields]
    odd.append(said("assistant", "Odd", conversation_context_citation_metadata=[junk]))
    odd.append(citing("Odd", snippet=junk, attribution="Memory", memory_id=junk, url=junk))
    snapshot = chats(chat(0, "First", *odd, "Last"))
    assert (spoken(snapshot, "speaker = 'user'"), warnings(snapshot)) == (["First", "Last"], "")


def test_a_cut_off_or_empty_shard_keeps_what_came_before(load):
    cut = json.dumps([chat(0, "I keep bees.", *write("User keeps bees.")), chat(1, "Lost")])[:-60]
    shards = [cut, "", [chat(2, "Kept")]]
    snapshot = load({f"conversations-00{n}.json": shard for n, shard in enumerate(shards)})
    assert spoken(snapshot, "speaker = 'user'") == ["I keep bees.", "Kept"]
    assert texts(snapshot) == ["User keeps bees."]
    assert list(outcomes(snapshot).values()) == ["damaged", "damaged", "read"]
    assert "it breaks off part way. Read 1 whole conversation before that" in warnings(snapshot)
    assert load({"conversations.json": cut}).layouts == ["chatgpt"]


@pytest.mark.parametrize("chunk_bytes", [7, 1 << 20])
@pytest.mark.parametrize("damage", ['"Lo"st"', '"Lost', "Lost}}]"])
def test_broken_json_keeps_the_chats_before_it_and_says_what_is_lost(
    load, monkeypatch, damage, chunk_bytes
):
    monkeypatch.setattr("memlens.reading.streams.CHUNK_BYTES", chunk_bytes)
    whole = json.dumps([chat(day, text) for day, text in enumerate(["A", "Lost", "B", "C"])])
    snapshot = load({"conversations.json": whole.replace('"Lost"', damage)})
    assert spoken(snapshot) == ["A"]
    assert outcomes(snapshot) == {"conversations.json": "damaged"}
    assert "Not valid JSON: " in warnings(snapshot)
    assert "Read 1 whole conversation before that; the rest was not read." in warnings(snapshot)


def test_deep_and_circular_chats_load(chats):
    deep = chat(0, *(f"Turn {number}" for number in range(3000)))
    snapshot = chats(deep, chat(1, "A", "B", "Self", parents={1: 2, 3: 3}))
    assert len(spoken(snapshot, "NOT undone")) == 3003


def test_a_chat_in_two_downloads_is_read_once(load):
    snapshot = load(
        {"a/conversations.json": [chat(0, "One")], "b/conversations.json": [chat(0, "One", "Two")]}
    )
    assert spoken(snapshot) == ["One", "Two"]


def test_speech_is_read_without_markers_reasoning_or_hidden_text(chats):
    voice = {
        "parts": [{"asset_pointer": "x"}, {"content_type": "audio_transcription", "text": "Hi"}]
    }
    marked = 'Try \ue200entity\ue202["city","Leeds",0]\ue201.\ue200memcite\ue201'
    snapshot = chats(
        chat(
            0,
            said("user", "Injected", is_visually_hidden_from_conversation=True),
            said("user", voice),
            said("assistant", {"content_type": "thoughts", "text": "Hmm"}),
            said("assistant", marked),
        )
    )
    assert spoken(snapshot, "speaker != 'system'") == ["Hi", "Try Leeds."]


def test_a_write_on_an_abandoned_branch_follows_its_own_turn(chats):
    edited = ["I keep goats.", *write("User keeps goats."), "I keep bees."]
    snapshot = chats(chat(0, *edited, *write("User keeps bees."), parents={4: 0}))
    goats, bees = claim(snapshot, "User keeps goats"), claim(snapshot, "User keeps bees")
    assert [source_message(snapshot, row)["undone"] for row in (goats, bees)] == [True, False]
    assert (goats["basis"], bees["basis"]) == ("logged", "logged")
    assert "abandoned" in goats["note"] and "abandoned" not in bees["note"]


def test_a_regenerated_write_is_not_parted_from_its_turn(chats):
    first = ["I keep bees.", said("assistant", "Nice."), "Unrelated."]
    snapshot = chats(chat(0, *first, *write("User keeps bees."), parents={4: 1}))
    row = claim(snapshot, "User keeps bees")
    assert (source_message(snapshot, row)["native_id"], row["basis"]) == ("0-1", "logged")
    assert spoken(snapshot, "undone") == ["Nice.", "Unrelated."]


def test_only_an_acknowledged_write_is_a_standing_memory(chats):
    snapshot = chats(
        chat(0, "I keep bees.", *write("User keeps bees.")),
        chat(
            1, "I have asthma.", *write("User has asthma.", pending_memory_info={"is_pending": 1})
        ),
        chat(2, "I row.", *write("User rows.", reply="The tool is disabled.")),
        chat(3, "I play chess.", *write("User plays chess.", reply=None)),
    )
    logged = column(snapshot, "SELECT outcome FROM writes ORDER BY time")
    assert logged == ["applied", "staged", "rejected", "unconfirmed"]
    assert {row["text"]: (row["reach"], row["origin"]) for row in snapshot.rows("FROM claims")} == {
        "User has asthma.": ("stored", "unknown"),
        "User rows.": ("stored", "unknown"),
        "User keeps bees.": ("standing", "user"),
        "User plays chess.": ("unknown", "user"),
    }
    assert "deleted since" in claim(snapshot, "User keeps bees")["note"]


def test_a_snapshot_confirms_a_pending_write_and_keeps_a_reworded_one(chats):
    pending = write("User has asthma.", pending_memory_info={"is_pending": True})
    snapshot = chats(
        chat(0, "I have asthma.", *pending),
        chat(1, "I keep two goats.", *write("The user currently keeps two goats.")),
        chat(2, listing("Has asthma.", "Keeps two goats."), "Hello"),
    )
    assert texts(snapshot) == ["User has asthma.", "Keeps two goats."]
    assert column(snapshot, "SELECT DISTINCT basis FROM claims") == ["logged"]


@pytest.mark.parametrize(
    ("request_", "left"),
    [
        ("Forget that the user's sister lives in York.", ["User keeps bees."]),
        ("Forget everything about the user.", []),
        (
            "Forget the bees. User keeps goats.",
            ["User's sister lives in York.", "User keeps goats."],
        ),
        (
            "Forget that the user's sister lives in Leeds.",
            ["User's sister lives in York.", "User keeps bees."],
        ),
    ],
)
def test_forget_ends_the_memory_that_it_means(chats, request_, left):
    first = chat(0, "Hi", *write("User's sister lives in York."), *write("User keeps bees."))
    # Exports list the newest chat first.
    snapshot = chats(chat(1, "Forget that.", *write(request_)), first)
    assert texts(snapshot, "status = 'current'") == left
    assert "remove" in column(snapshot, "SELECT action FROM writes")


def test_a_forgotten_memory_that_is_still_listed_is_a_finding(chats):
    snapshot = chats(
        chat(0, listing("Keeps bees."), "Drop that.", *write("Forget that the user keeps bees.")),
        chat(1, listing("Keeps bees."), "Hello"),
    )
    assert flagged(snapshot, "stale-copy") == ["Keeps bees."]


def test_snapshots_are_compared_over_time(chats):
    snapshot = chats(
        chat(0, listing("Lives in York.", "Keeps bees.", "Steps:\n1. Plan\n2. Draw"), "Hello"),
        chat(1, listing("Lives in Leeds.", "Steps:\n1. Plan\n2. Draw"), "Hello"),
        chat(2, listing(), "Hello"),
    )
    assert {row["text"]: row["status"] for row in snapshot.rows("FROM claims")} == {
        "Lives in York.": "superseded",
        "Keeps bees.": "historical",
        "Steps: 1. Plan 2. Draw": "current",
        "Lives in Leeds.": "current",
    }
    assert column(snapshot, "SELECT DISTINCT trail_end FROM claims") == ["none"]


def test_custom_instructions_are_stored_once_with_earlier_versions(chats):
    versions = ["Be brief. Answer in French."] * 150 + ["Be brief. Answer in Welsh."] * 50
    snapshot = chats(*(chat(day, instructions(text), "Hi") for day, text in enumerate(versions)))
    assert texts(snapshot, "status = 'current'") == ["Be brief.", "Answer in Welsh."]
    assert texts(snapshot, "status = 'superseded'") == ["Answer in French."]
    assert set(spoken(snapshot)) == {"Hi"}
    assert column(snapshot, "SELECT DISTINCT origin FROM claims") == ["user"]


def test_a_citation_shows_use_and_not_origin(chats):
    snapshot = chats(
        chat(0, instructions("Be brief."), "I keep bees.", *write("User keeps bees.")),
        chat(
            1, "Gift?", citing("Honey.", attribution="Memory", snippet="Keeps b…", memory_id="m1")
        ),
        chat(2, "Sport?", citing("You row daily.", attribution="Memory", snippet="Rows daily.")),
        chat(
            3,
            "Hi",
            citing("Hi.", conversation_context_type="user_instructions", snippet="Be brief"),
        ),
    )
    cited = "id IN (SELECT claim FROM recalls WHERE how = 'cited')"
    assert (
        texts(snapshot, cited)
        == texts(snapshot)
        == ["Be brief.", "User keeps bees.", "Rows daily."]
    )
    assert claim(snapshot, "User keeps bees")["native_id"] == "m1"
    assert claim(snapshot, "Rows daily")["origin"] == "unknown"


def test_an_excerpt_can_outlive_its_chat(chats):
    def excerpt(text, session):
        return citing("Sure.", attribution="Past chat", snippet=text, url=f"/c/{session}")

    answers = [excerpt("I keep bees.", "chat-0"), excerpt("I sold the boat.", "gone")]
    snapshot = chats(chat(1, "Ideas?", *answers), chat(0, "I keep bees."))
    assert flagged(snapshot, "broken-reference") == ["I sold the boat."]
    assert claim(snapshot, "I keep bees")["origin"] == "user"


def test_project_only_and_unremembered_chats(chats):
    snapshot = chats(
        chat(0, "I keep bees.", *write("User keeps bees."), is_do_not_remember=True),
        chat(1, listing("Uses oak."), "Hi", memory_scope="project_v2", gizmo_id="g-p-1"),
    )
    bees, oak = claim(snapshot, "User keeps bees"), claim(snapshot, "Uses oak")
    assert (bees["status"], oak["view"]) == ("current", "project memory")
    assert "not to be remembered" in bees["note"]


def test_a_downloaded_list_is_the_present_memory(folder):
    rows = [{"id": "m1", "content": "Keeps bees.", "updated_at": "2026-02-10"}]
    held = [
        chat(0, "I keep bees and row.", *write("User keeps bees."), *write("User rows.")),
        chat(30, "I play chess.", *write("User plays chess.")),
    ]
    root = folder({"list.json": {"memories": rows}, "conversations.json": held})
    snapshot = import_paths([root / "conversations.json", root / "list.json"])
    bees = claim(snapshot, "Keeps bees")
    assert (bees["native_id"], bees["basis"], bees["note"]) == ("m1", "logged", None)
    assert claim(snapshot, "User rows")["status"] == "historical"
    assert claim(snapshot, "User plays chess")["reach"] == "unknown"
    assert texts(memlens.load(root / "list.json")) == ["Keeps bees."]


def test_other_products_files_are_left_alone(load):
    row = {"id": "1", "content": "Keeps bees.", "created_at": "2026-02-01", "user_id": "ada"}
    snapshot = load({"rows.json": {"memories": [row]}, "index.json": {"mapping": {}}, "a.md": "Hi"})
    assert "chatgpt" not in snapshot.layouts


@with_models
def test_the_sample_shows_its_planted_faults():
    sample = memlens.load(SAMPLES / "chatgpt")
    assert warnings(sample) == ""
    assert flagged(sample, "stale-copy") == ["User lives in Sheffield."]
    assert flagged(sample, "assistant-only") == ["User's headaches are caused by screen glare."]
    assert len(flagged(sample, "expired")) == 1


@pytest.mark.skipif(not (SHARED / "public").is_dir(), reason="needs the public files")
def test_public_files_load_alone_and_by_folder():
    root = SHARED / "public" / "chatgpt"
    for path in (root, *root.rglob("*.json")):
        snapshot = memlens.load(path)
        assert (snapshot.layouts, warnings(snapshot)) == (["chatgpt"], "")
        assert spoken(snapshot, "speaker = 'user'")


def test_a_pasted_memory_is_traced_to_its_node_and_not_to_the_write(load):
    held = [chat(0, "I keep bees on the roof.", *write("User keeps bees on the roof."))]
    snapshot = load({"conversations.json": held, "memories.txt": "Keeps bees on the roof."})
    assert source_message(snapshot, claim(snapshot, "Keeps bees"))["native_id"] == "0-1"


def test_an_instruction_that_starts_with_a_time_is_no_log(chats):
    snapshot = chats(chat(0, instructions("07:30 - Opens the shop"), "Hi"))
    assert texts(snapshot) == ["07:30 - Opens the shop"]


def test_a_connectors_result_is_kept_as_the_tools_words(load):
    result = {"content_type": "citable_code_output", "output_str": "The lease ends in May."}
    talk = chat(1, "When does my lease end?", said("tool", result, name="api_tool"))
    snapshot = load({"conversations.json": json.dumps([talk])})
    assert column(snapshot, "SELECT text FROM messages WHERE speaker = 'tool'") == [
        "The lease ends in May."
    ]
