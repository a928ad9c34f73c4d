import hashlib
import json
import shutil
import sqlite3
import tarfile
import zipfile
from contextlib import closing

import pytest
import zstandard
from memlens.loaders.openclaw import stock
from memlens.loaders.openclaw.speech import parts_of

import memlens
from tests.support.helpers import (
    SAMPLES,
    claim,
    column,
    flagged,
    source_message,
    texts,
    warnings,
    with_models,
)

SAMPLE = SAMPLES / "openclaw"
BARE = {"AGENTS.md": "- Ask first.\n", "SOUL.md": "- Be brief.\n", "IDENTITY.md": "- Name: Pip\n"}
CORPUS = "memory/.dreams/session-corpus/2026-03-02.txt"
NOTE = "memory/2026-03-02.md"
LOG = "agents/main/sessions/s1.jsonl"
AGENT_DATABASE = "agents/main/agent/openclaw-agent.sqlite"
METADATA = 'Conversation info (untrusted metadata):\n```json\n{"sender": "Ada"}\n```\n\n'
DIARY_PROMPT = "Write a dream diary entry from these memory fragments: keeps bees in Leeds"
CANDIDATE = "- Candidate: Owns a kayak.\n  - confidence: 0.62\n  - evidence: memory/x.md:1-1\n"


@pytest.fixture(scope="module")
def sample(session_home):
    return memlens.load(SAMPLE)


def inside(root, files):
    return {root + name: content for name, content in files.items()}


def state_folder(files, **settings):
    """A state folder with one workspace."""
    return inside("workspace/", BARE | files) | {"openclaw.json": settings}


def release(version, **defaults):
    return {"meta": {"lastTouchedVersion": version}, "agents": {"defaults": defaults}}


def promoted(text, source, recalls=0):
    return (
        "## Promoted From Short-Term Memory (2026-03-09)\n"
        f"<!-- openclaw-memory-promotion:memory:{source} -->\n"
        f"- {text} [score=0.842 recalls={recalls} avg=0.620 source={source}]\n"
    )


def fenced(text, phase="light"):
    mark = f"<!-- openclaw:dreaming:{phase}"
    return f"{mark}:start -->\n{text}{mark}:end -->\n"


def entries(turns, name="s1"):
    """A turn is (role, text), or (tool, arguments, result) with True added if it failed."""
    messages = []
    for kind, content, *result in turns:
        if not result:
            messages.append({"role": kind, "content": [{"type": "text", "text": content}]})
            continue
        call = {"type": "toolCall", "id": f"c{len(messages)}", "name": kind, "arguments": content}
        reply = {"toolCallId": call["id"], "content": result[0], "isError": len(result) > 1}
        messages += [{"role": "assistant", "content": [call]}, {"role": "toolResult"} | reply]
    rows = [
        {"type": "message", "id": f"e{n}", "timestamp": f"2026-03-02T09:{n:02}:00Z", "message": one}
        for n, one in enumerate(messages)
    ]
    return [json.dumps(row) for row in ({"type": "session", "version": 3, "id": name}, *rows)]


def transcript(*turns, name="s1"):
    return "\n".join(entries(turns, name)) + "\n"


def database(tables):
    with closing(sqlite3.connect(":memory:")) as connection:
        for definition, rows in tables.items():
            connection.execute(f"CREATE TABLE {definition}")
            for row in rows:
                slots = ", ".join("?" * len(row))
                connection.execute(f"INSERT INTO {definition} VALUES ({slots})", row)
        connection.commit()
        return connection.serialize()


def said(snapshot):
    rows = snapshot.rows("SELECT speaker, text FROM messages ORDER BY position")
    return [(row["speaker"], row["text"]) for row in rows]


def sources(snapshot, row):
    query = "SELECT text FROM links JOIN claims ON dst = id WHERE src = ? AND links.kind = 'source'"
    return set(column(snapshot, f"{query} AND links.basis = 'cited'", row["id"]))


def layouts(snapshot):
    return set(column(snapshot, "SELECT layout FROM files WHERE outcome = 'read'"))


def passages(snapshot, kind):
    return column(snapshot, "SELECT text FROM passages WHERE kind = ?", kind)


def everything(snapshot):
    return str([snapshot.rows(f'FROM "{table}"') for table in snapshot.tables()])


def facts(count):
    return "".join(f"- Shelf {number:04} holds the tins.\n" for number in range(count))


def padding(size):
    return "<!--" + "x" * (size - 7) + "-->"


@with_models
def test_the_sample_shows_its_planted_faults():
    sample = memlens.load(SAMPLE)
    assert (warnings(sample), layouts(sample)) == ("", {"openclaw"})
    assert [text[:9] for text in flagged(sample, "junk")] == ["Write a d", "Candidate"]
    assert {text[:9] for text in flagged(sample, "stale-copy")} == {"Flour is ", "Bakery: F"}
    assert flagged(sample, "assistant-only") == [
        "The flat rye loaves are caused by a weak starter."
    ]
    assert flagged(sample, "expired") == ["No wholesale orders until 5 June 2026."]
    query = "SELECT text FROM findings JOIN claims ON claim = id WHERE rule = ? AND severity = ?"
    assert column(sample, query, "cut", "high") == ["The market stall opens at 08:00."]


@pytest.mark.parametrize(("name", "stage"), [("flour-day", "stored"), ("stall-hours", "stored")])
def test_the_sample_scenarios_fail_where_they_should(cli, name, stage):
    scenario = SAMPLE / "scenarios" / f"{name}.yaml"
    result = cli("eval", scenario, "--export", SAMPLE, "--answerer", "none", "--json")
    [run] = json.loads(result.stdout)
    assert (run["memory"], run["verdict"], run["stopped_at"]) == ("stale", "failed", stage)


def test_a_workspace_that_never_dreamt_is_recognised(load):
    snapshot = load(BARE | {NOTE: "- Keeps bees.\n", "project/plan.md": "- Not memory.\n"})
    assert layouts(snapshot) == {"openclaw"}
    assert claim(snapshot, "Keeps bees.")["reach"] == "retrievable"
    assert claim(snapshot, "Be brief.")["reach"] == "standing"
    assert "Not memory." not in texts(snapshot)


@pytest.mark.parametrize("vendor", ["muse", "hermes"])
def test_another_assistant_with_the_same_file_names_is_left_alone(folder, vendor):
    root = shutil.copytree(SAMPLES / vendor, folder(BARE), dirs_exist_ok=True)
    assert "openclaw" not in layouts(memlens.load(root))


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "- Use pnpm.\n", "AGENTS.md": "- Use pnpm.\n", "memory/MEMORY.md": "- Tea\n"},
        {"MEMORY.md": "- Likes tea.\n", "USER.md": "- Is Ada.\n", NOTE: "- Keeps bees.\n"},
    ],
)
def test_common_file_names_alone_are_not_openclaw(load, files):
    assert "openclaw" not in layouts(load(files))


def test_the_layout_can_be_named(cli, folder):
    result = cli("import", folder({"MEMORY.md": "- Likes tea.\n"}), "--as", "openclaw", "--json")
    assert json.loads(result.stdout)["layouts"] == ["openclaw"]


def test_a_workspace_inside_a_workspace_is_two(load):
    inner = inside("helper/", BARE | {NOTE: "- Keeps goats.\n"})
    kit = inside("skills/kit/assets/", BARE)
    snapshot = load(BARE | {NOTE: "- Keeps bees.\n"} | inner | kit)
    assert claim(snapshot, "Keeps bees.")["owner"] == "top level"
    assert claim(snapshot, "Keeps goats.")["owner"] == "helper"
    assert texts(snapshot).count("Be brief.") == 2


def test_each_agent_has_its_own_memory_and_messages(load):
    files = state_folder(
        {NOTE: "- Keeps bees.\n"}, agents={"list": [{"id": "ops", "workspace": "~/o"}]}
    )
    files["openclaw.json"]["agents"]["list"].insert(0, {"id": "main"})
    files |= inside("o/", BARE | {NOTE: "- Keeps bees.\n"})
    snapshot = load(files | {LOG: transcript(("user", "I keep bees."))})
    assert claim(snapshot, "Keeps bees.", "owner = 'main'")["origin"] == "user"
    assert column(snapshot, "SELECT owner FROM messages") == ["main"]
    assert claim(snapshot, "Keeps bees.", "owner = 'ops'")["origin"] == "unknown"


def test_a_zip_and_a_backup_give_what_the_folder_gives(sample, tmp_path):
    with zipfile.ZipFile(tmp_path / "copy.zip", "w") as archive:
        for path in SAMPLE.rglob("*"):
            archive.write(path, f"wrapper/{path.relative_to(SAMPLE)}")
        archive.writestr("__MACOSX/wrapper/._SOUL.md", "")
    query = "SELECT id FROM claims"
    assert column(memlens.load(tmp_path / "copy.zip"), query) == column(sample, query)
    (tmp_path / "manifest.json").write_text('{"archiveRoot": "backup"}')
    with tarfile.open(tmp_path / "backup.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "manifest.json", "backup/manifest.json")
        archive.add(SAMPLE, "backup/payload/posix/home/ines/.openclaw")
    query = "SELECT text, reach, origin, owner FROM claims ORDER BY position"
    assert memlens.load(tmp_path / "backup.tar.gz").rows(query) == sample.rows(query)


def test_a_note_full_of_dream_output_gives_one_claim(load):
    snapshot = load({NOTE: f"## Light Sleep\n{fenced(CANDIDATE * 100)}\n- Keeps bees.\n"})
    assert texts(snapshot) == ["Keeps bees."]
    assert claim(snapshot, "Keeps bees.")["line"] == 305
    assert len(passages(snapshot, "dream report")) == 1


def test_dream_output_that_lost_its_fence(load):
    unclosed = "<!-- openclaw:dreaming:rem:start -->\n- A theme.\n## Later\n- Keeps bees.\n"
    snapshot = load({NOTE: f"{unclosed}\n{CANDIDATE}"})
    assert texts(snapshot) == ["Keeps bees."]
    assert "never closed" in warnings(snapshot)


def test_the_diary_and_the_reports_assert_nothing(sample):
    assert texts(sample, "view LIKE 'dream%'") == []
    [entry] = passages(sample, "diary entry")
    assert entry.startswith("*June 2, 2026")
    assert column(sample, "SELECT from_memory FROM messages WHERE text LIKE 'A sack%'") == [True]


def test_heartbeat_logs_and_unfilled_fields_are_not_claims(load):
    note = "- Keeps bees.\n- Nothing new: HEARTBEAT_OK\n## 09:30 Heartbeat\n- Inbox is empty.\n"
    snapshot = load(
        BARE | {NOTE: note, "USER.md": "- **Name:**\n- **Age:** _(later)_\n- Like ...\n"}
    )
    assert texts(snapshot, "view IN ('daily notes', 'user')") == ["Keeps bees."]


def test_stock_text_is_no_memory_but_shows_the_layout(load, monkeypatch):
    template = "- Wave hello.\n- Mind the gap.\n\nShut the gate.\n"
    monkeypatch.setattr(stock, "_known", lambda: stock.fingerprints("AGENTS.md", template))
    snapshot = load({"AGENTS.md": f"{template}\n- Quote prices in euros.\n"})
    assert (layouts(snapshot), texts(snapshot)) == ({"openclaw"}, ["Quote prices in euros."])


def test_awkward_markdown_keeps_its_lines(load):
    note = (
        "- Pets\n  - 养了两只猫\n\n| Who | Role |\n|---|---|\n| Bo | vet |\n\n```\n- Keeps bees.\n"
    )
    snapshot = load(BARE | {NOTE: note})
    assert (claim(snapshot, "养了")["line"], claim(snapshot, "养了")["context"]) == (2, "Pets")
    assert (claim(snapshot, "Who: Bo")["line"], claim(snapshot, "Keeps")["line"]) == (6, 9)


def test_a_contact_note_is_about_its_person(load):
    snapshot = load(BARE | {"memory/contacts/bo-lund.md": "- Keeps goats.\n"})
    assert claim(snapshot, "Keeps goats.")["about"] == "Bo Lund"


def test_the_assistants_name_is_no_rival_to_the_persons(load):
    snapshot = load(BARE | {"USER.md": "- Name: Ada\n"})
    assert (claim(snapshot, "Name: Ada")["about"], flagged(snapshot, "conflict")) == (None, [])


def test_profile_comments_date_and_retire_entries(sample):
    old, new = (claim(sample, f"Send the daily summary by {way}") for way in ("email", "Telegram"))
    assert (old["status"], new["status"]) == ("superseded", "current")
    assert new["written_at"].isoformat() == "2026-05-18T00:00:00"
    query = "SELECT dst FROM links WHERE kind = 'supersedes' AND src = ?"
    assert column(sample, query, new["id"]) == [old["id"]]


def test_a_promotion_cites_its_line_and_keeps_its_score(load):
    memory = promoted("Lives in Leeds.", f"{NOTE}:2-2", recalls=3)
    snapshot = load({"MEMORY.md": memory, NOTE: "- Keeps bees.\n- Lives in Leeds.\n"})
    row = claim(snapshot, "Lives", "view = 'memory'")
    assert (row["text"], row["line"], row["trail_end"]) == ("Lives in Leeds.", 3, "line")
    assert "score 0.842 and 3 recalls" in row["note"]
    assert sources(snapshot, row) == {"Lives in Leeds."}


def test_a_consolidated_entry_with_stacked_markers(load):
    memory = (
        "## Consolidated Memory (2026-09-09)\n<!-- openclaw-memory-lineage:home -->\n"
        "<!-- openclaw-memory-promotion:k1 -->\n<!-- openclaw-memory-promotion:k2 -->\n"
        f"- Home is in Leeds. Source: {NOTE}#L1-L1 <!-- trigger: leeds --> <!-- importance: 8 -->\n"
    )
    snapshot = load({"MEMORY.md": memory, NOTE: "- Has a home in Leeds now.\n"})
    row = claim(snapshot, "Home")
    assert (row["text"], row["native_id"], row["line"]) == ("Home is in Leeds.", "k1", 5)
    assert sources(snapshot, row) == {"Has a home in Leeds now."}


@pytest.mark.parametrize(("path", "above"), [(NOTE, ""), ("memory/old/2026-03-02.md", "\n" * 9)])
def test_a_snippet_of_a_heading_and_two_bullets_links_to_both(load, path, above):
    bullets = ["Bought a second beehive", "Booked the chimney sweep"]
    note = f"{above}## Today\n- {bullets[0]}\n- {bullets[1]}\n- Fed the cat\n"
    snapshot = load(
        {"MEMORY.md": promoted(f"Today: {'; '.join(bullets)}", f"{NOTE}:2-3"), path: note}
    )
    assert sources(snapshot, claim(snapshot, "Today")) == set(bullets)
    assert flagged(snapshot, "broken-reference") == []


def test_a_cited_line_that_moved_or_went(load):
    memory = promoted("Lives in central Leeds.", f"{NOTE}:1-1")
    moved = load({"MEMORY.md": memory, NOTE: fenced(CANDIDATE) + "- Lives in central Leeds.\n"})
    assert "moved to line 6" in column(moved, "SELECT note FROM links WHERE kind = 'source'")[0]
    assert flagged(moved, "junk") == []
    gone = load({"MEMORY.md": memory, NOTE: "- Keeps bees.\n"})
    assert flagged(gone, "broken-reference") == ["Lives in central Leeds."]


@pytest.mark.parametrize(
    ("text", "source", "files"),
    [
        ("Keeps bees in Leeds", f"{NOTE}:2-2", {NOTE: fenced("- Keeps bees in Leeds\n")}),
        ("Keeps bees in Leeds", "memory/dreaming/rem/2026-03-02.md:2-2", {}),
        ("Keeps bees in Leeds", f"{NOTE}:2-2", {NOTE: "## Dream Diary\nKeeps bees in Leeds\n"}),
        ("Keeps bees in Leeds", "DREAMS.md:2-2", {}),
        (f"User: {DIARY_PROMPT}", f"{CORPUS}:1-1", {}),
        (f"User: {DIARY_PROMPT}", f"{CORPUS}:1-1", {CORPUS: f"[m/d#L1] User: {DIARY_PROMPT}"}),
        (
            "Assistant: Keeps bees in Leeds",
            f"{CORPUS}:2-2",
            {CORPUS: f"[m/d#L1] User: {DIARY_PROMPT}\n[m/d#L2] Assistant: Keeps bees in Leeds"},
        ),
        ("User: [cron:1 hive] Keeps bees in Leeds", f"{CORPUS}:1-1", {}),
    ],
)
def test_a_promotion_of_machine_output_is_junk(load, text, source, files):
    talk = {LOG: transcript(("user", "I keep bees in Leeds."))}
    snapshot = load(state_folder({"MEMORY.md": promoted(text, source)} | files) | talk)
    row = claim(snapshot, "", "kind = 'promotion'")
    assert flagged(snapshot, "junk") == [row["text"]]
    assert row["origin"] != "user"


@pytest.mark.parametrize(
    ("files", "end"), [({CORPUS: "[m/s1#L2] User: I moved to Leeds"}, "message"), ({}, "quote")]
)
def test_a_promotion_of_the_persons_words_is_theirs(load, files, end):
    snapshot = load({"MEMORY.md": promoted("User: I moved to Leeds", f"{CORPUS}:1-1")} | files)
    row = claim(snapshot, "I moved to Leeds")
    assert (row["origin"], row["trail_end"], flagged(snapshot, "junk")) == ("user", end, [])


@pytest.mark.parametrize(
    ("version", "first", "last"),
    [("2026.4.15", 35, 190), ("2026.9.6", 34, 189)],
)
def test_a_file_over_its_budget_loses_its_middle(load, version, first, last):
    snapshot = load(
        state_folder({"MEMORY.md": facts(200)}, **release(version, bootstrapMaxChars=1400))
    )
    cut = column(snapshot, "SELECT line FROM claims WHERE reach = 'cut' ORDER BY line")
    assert cut == list(range(first, last + 1))
    assert "a budget of 1,400" in claim(snapshot, "Shelf 0100")["note"]


@pytest.mark.parametrize(
    ("version", "name", "reach"),
    [
        ("2026.4.14", "MEMORY.md", "standing"),
        ("2026.4.15", "MEMORY.md", "cut"),
        ("2026.6.1", "USER.md", "standing"),
        ("2026.8.1", "USER.md", "cut"),
        ("2026.7.1", "TOOLS.md", "standing"),
        ("2026.8.1", "TOOLS.md", "stored"),
    ],
)
def test_reach_follows_the_release(load, version, name, reach):
    text = f"{padding(10_000)}\n\n- Keeps bees.\n\n{padding(5_000)}"
    assert claim(load(state_folder({name: text}, **release(version))), "Keeps")["reach"] == reach


def test_a_starved_file_names_the_files_that_starved_it(load):
    sizes = {"AGENTS.md": 20_000, "SOUL.md": 20_000, "TOOLS.md": 19_652}
    snapshot = load(
        {name: padding(size) for name, size in sizes.items()} | {"MEMORY.md": facts(40)}
    )
    note = claim(snapshot, "Shelf 0020")["note"]
    assert "only 348" in note
    assert "AGENTS.md (20,000), SOUL.md (20,000) and TOOLS.md (19,652)" in note
    assert (len(texts(snapshot, "reach = 'standing'")), len(flagged(snapshot, "cut"))) == (8, 32)


def test_rules_in_the_middle_of_the_instructions_survive(load):
    text = f"{padding(900)}\n\nNever order lilies.\n\nRoses are fine.\n\n{padding(900)}"
    snapshot = load(
        state_folder({"AGENTS.md": text}, **release("2026.9.6", bootstrapMaxChars=1000))
    )
    assert texts(snapshot, "reach = 'cut'") == ["Roses are fine."]


def test_a_long_paragraph_is_cut_by_sentence_and_in_utf16(load):
    text = " ".join(f"Hive {number} is calm {'🐝' * 10}." for number in range(30))
    snapshot = load(
        state_folder({"MEMORY.md": text}, **release("2026.9.6", bootstrapMaxChars=1000))
    )
    reaches = [claim(snapshot, f"Hive {number} ")["reach"] for number in (0, 20, 29)]
    assert (len(text) < 1000, reaches) == (True, ["standing", "cut", "standing"])


def test_settings_are_json5_per_agent_and_never_kept(load):
    settings = "{gateway: {token: 'hush-1'}, agents: {entries: {main: {bootstrapMaxChars: 300,}}}}"
    read = ("read", {"path": "~/.openclaw/openclaw.json"}, settings)
    shown = ("exec", {"command": "cat *"}, json.dumps(release("2026.9.6", key="hush-1")))
    files = state_folder({"MEMORY.md": facts(40)}) | {
        "openclaw.json": settings,
        LOG: transcript(read, shown),
    }
    snapshot = load(files)
    assert claim(snapshot, "Shelf 0020")["reach"] == "cut"
    assert "hush-1" not in everything(snapshot)


@pytest.mark.parametrize(
    ("text", "own"),
    [
        (f"{METADATA}[Mon 2026-03-02 09:00 UTC] Hello\n[message_id: 7]", "Hello"),
        (" ".join(f"{METADATA}Hello".split()), "Hello"),
        (" ".join(f'{METADATA}Sender (untrusted metadata): ```json {{"la'.split()), None),
        (" ".join(f"{METADATA}Sender (untru".split()), None),
        ('Sender: ⟦openclaw:ctx⟧\n```json\n{"id": 1}\n```\n\nHello', "Hello"),
        ("System: [2026-03-02 09:00:00 UTC] Job done\nSystem: fine\n\nHello", "Hello"),
        ("<active_memory_plugin>Likes tea.</active_memory_plugin>\nHello", "Hello"),
        ("Context:\n<active_memory_plugin>Likes tea.</active_memory_plugin>\nHello", "Hello"),
        ("Hello\n\nContext: ⟦openclaw:ctx⟧\nChannel topic\n\nBees", "Hello"),
        ("[Retry after the previous model attempt ended] Hello", "Hello"),
        ("and report. Current time: Monday, March 2nd, 2026 / 2026-03-02 09:00 UTC", None),
        ("[cron:1 digest] Sum up the news.", None),
        ("[Mon 2026-03-02 09:00 UTC] [OpenClaw heartbeat poll]", None),
        ("Read HEARTBEAT.md if there is one.", None),
        (DIARY_PROMPT, None),
    ],
)
def test_injected_text_is_not_the_persons(text, own):
    parts = dict(parts_of("user", text))
    assert (parts.get("user"), "system" in parts) == (own, True)


@pytest.mark.parametrize("text", ["System: Debian 12", "Is [cron:1] broken?", "Send", "👍"])
def test_the_persons_words_are_left_whole(text):
    assert parts_of("user", text) == [("user", text)]


def test_a_session_note_holds_messages_not_claims(load):
    head = "# Session: 2026-03-02 09:00:00 UTC\n\n- **Session Key**: agent:main:main\n\n"
    turns = f'user: {METADATA}I keep bees.\nassistant: "Good.\\nHow many?"\n\n- Keeps bees.\n'
    snapshot = load({"memory/2026-03-02-bees.md": head + turns})
    assert said(snapshot)[1:] == [("user", "I keep bees."), ("assistant", "Good.\nHow many?")]
    assert (texts(snapshot), claim(snapshot, "Keeps")["origin"]) == (["Keeps bees."], "user")


def test_a_message_is_kept_once_however_often_it_was_copied(load):
    long = "My bees swarmed again today. " * 12
    log = transcript(("user", METADATA + long), ("user", "Yes"), ("user", "Yes"))
    corpus = (
        f"[main/sessions/s1.jsonl.reset.2026#L2] User: {long[:280]}\n"
        "[main/sessions/s2.jsonl#L2] User: No\n[main/sessions/s2.jsonl#L4] User: No\n"
        "[main/sessions/s2.checkpoint.a.jsonl#L2] User: No\n"
    )
    note = "# Session: today\n- **Session ID**: s1\n\nuser: Yes\n"
    files = state_folder({CORPUS: corpus, "memory/2026-03-02-bees.md": note})
    snapshot = load(files | {LOG: log, "agents/main/sessions/s1.checkpoint.a.jsonl": log})
    spoken = [text for speaker, text in said(snapshot) if speaker == "user"]
    assert spoken == [long.strip(), "Yes", "Yes", "No", "No"]


def test_the_later_parts_of_a_long_message_keep_its_speaker(load):
    start = "Look at the hives. " * 10
    excerpts = [(1, f"[cron:1 hive] {start}"), (1, "Order frames."), (2, start), (2, "Buy wax.")]
    corpus = "".join(f"[main/s1.jsonl#L{line}] User: {text}\n" for line, text in excerpts)
    endings = [(speaker, text.split(" … ")[1]) for speaker, text in said(load({CORPUS: corpus}))]
    assert endings == [("system", "Order frames."), ("user", "Buy wax.")]


def test_a_subagents_task_is_not_the_persons(load):
    listed = {"agents/main/sessions/sessions.json": {"agent:main:subagent:1": {"sessionId": "s1"}}}
    snapshot = load({LOG: transcript(("user", "Count the hives."))} | listed)
    assert said(snapshot) == [("system", "Count the hives.")]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("write", {"file_path": f"/home/a/.openclaw/workspace/{NOTE}", "content": "- Keeps bees."}),
        ("edit", {"path": NOTE, "edits": [{"oldText": "# Day", "newText": "- Keeps bees."}]}),
        ("apply_patch", {"input": f"*** Add File: {NOTE}\n+- Keeps bees.\n*** End Patch"}),
        ("exec", {"command": f"cat >> {NOTE} <<'EOF'\n- Keeps bees.\nEOF"}),
        ("exec", {"command": f'echo "- Keeps bees." >> {NOTE}'}),
    ],
)
def test_a_logged_write_leads_to_its_turn(load, tool, arguments):
    log = transcript(("user", "I keep bees."), (tool, arguments, "Done"))
    snapshot = load(state_folder({NOTE: "- Keeps bees.\n"}) | {LOG: log})
    row = claim(snapshot, "Keeps bees.")
    assert (row["basis"], source_message(snapshot, row)["text"]) == ("logged", "I keep bees.")
    assert row["written_at"].isoformat() == "2026-03-02T09:01:00"


def test_an_edit_of_one_word_supersedes_the_statement(load):
    edit = {"path": "USER.md", "oldText": "York", "newText": "Leeds"}
    failed = ("write", {"path": "MEMORY.md", "content": "- Owns a kayak."}, "No room", True)
    elsewhere = ("write", {"path": "/srv/app/AGENTS.md", "content": "- Use tabs."}, "Done")
    log = transcript(("edit", edit, "Done"), failed, elsewhere)
    snapshot = load(
        state_folder({"USER.md": "- Lives in Leeds.\n", NOTE: "- Lives in York.\n"}) | {LOG: log}
    )
    assert texts(snapshot, "status = 'superseded'") == ["Lives in York."]
    assert flagged(snapshot, "stale-copy") == ["Lives in York."]
    assert column(snapshot, "SELECT outcome FROM writes") == ["applied", "rejected"]


def test_a_search_result_is_a_recall_and_no_evidence(sample):
    query = "SELECT claims.text FROM recalls JOIN claims ON claim = claims.id ORDER BY line"
    assert [text[:8] for text in column(sample, query)] == ["Flour is", "The deck"]
    assert column(sample, "SELECT from_memory FROM messages WHERE tool = 'memory_search'") == [True]


def test_recall_counters_are_kept_as_json(load):
    store = {"version": 1, "entries": {"k": {"recallCount": 2}}}
    names = ("short-term-recall.json", "phase-signals.json.migrated")
    snapshot = load({f"memory/.dreams/{name}": store for name in names})
    for kind in ("recall entry", "migrated phase signal"):
        assert list(map(json.loads, passages(snapshot, kind))) == [{"key": "k", "recallCount": 2}]


def test_the_agent_database_gives_transcripts_and_no_credentials(load):
    header, first, second = entries([("user", "I keep bees."), ("assistant", "Lovely.")])
    packed = zstandard.compress(second.encode())
    archived = zstandard.compress(transcript(("user", "Hello."), name="s0").encode())
    tables = {
        "transcript_events(session_id, seq, event_json, event_zstd)": [
            *(("s1", 3, None, packed), ("s1", 1, header, None)),
            *(("s1", 2, first, None), ("s1", 4, None, b"broken")),
        ],
        "session_transcript_archives(session_id, encoding, archive_blob)": [
            ("s0", "zstd", archived)
        ],
        "memory_entry_origins(entry_key, session_id)": [("k1", "s1")],
        "auth_profile_store(store_json)": [("hush-1",)],
    }
    files = state_folder({"MEMORY.md": "<!-- openclaw-memory-promotion:k1 -->\n- Keeps bees.\n"})
    snapshot = load(files | {AGENT_DATABASE: database(tables), LOG: f"{header}\n{first}\n"})
    assert [text for _, text in said(snapshot)] == ["Hello.", "I keep bees.", "Lovely."]
    assert column(snapshot, "SELECT target FROM citations WHERE kind = 'session'") == ["s1"]
    assert "1 damaged entry" in warnings(snapshot)
    assert "hush-1" not in everything(snapshot)


def test_the_state_database_gives_counters_events_and_earlier_memory(load):
    place = "/home/a/.openclaw/workspace"
    entry = (
        "<!-- openclaw-memory-lineage:home -->\n<!-- openclaw-memory-promotion:k -->\n- Lives in"
    )

    def row(namespace, value, key="k", plugin="memory-core"):
        return plugin, namespace, key, json.dumps(value)

    def wrapped(value):
        return {"workspaceDir": place, "key": "k", "value": value}

    prefix = hashlib.sha256(place.encode()).hexdigest()[:24]
    rows = [
        row("short-term-recall", wrapped({"recallCount": 2})),
        row("memory-host.events", {"event": {"type": "dreamt"}}, f"{prefix}:event:1"),
        row("dreaming-memory-backups", wrapped({"content": f"{entry} York.\n"})),
        row("short-term-recall", wrapped({"token": "hush-1"}), plugin="other"),
    ]
    state = database({"plugin_state_entries(plugin_id, namespace, entry_key, value_json)": rows})
    files = state_folder({"MEMORY.md": f"{entry} Leeds.\n"}) | inside("workspace-ops/", BARE)
    snapshot = load(files | {"state/openclaw.sqlite": state})
    assert [json.loads(text)["recallCount"] for text in passages(snapshot, "recall entry")] == [2]
    assert json.loads(*passages(snapshot, "memory event")) == {"type": "dreamt"}
    assert column(snapshot, "SELECT owner FROM passages WHERE kind = 'memory event'") == ["main"]
    assert texts(snapshot, "status = 'superseded' AND reach = 'stored'") == ["Lives in York."]
    assert len(snapshot.rows("FROM links WHERE kind = 'supersedes'")) == 1
    assert "hush-1" not in everything(snapshot)


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("openclaw.json", "{token: 'hush-1"),
        ("openclaw.json", b"\0\1\2"),
        ("workspace/USER.md", b"\0\1\2"),
        ("workspace/memory/.dreams/short-term-recall.json", '{"entries": {"k'),
        ("workspace/memory/.dreams/phase-signals.json", "[]"),
        ("workspace/memory/.dreams/events.jsonl", '{"type": "x"}\n{"ty'),
        (f"workspace/{CORPUS}", "no prefix"),
        (LOG, transcript(("user", "Hello.")) + '[1]\n{"type": "mess'),
        (f"{LOG}.deleted.2026.zst", b"not zstd"),
        (AGENT_DATABASE, b"SQLite format 3\0" + b"x" * 200),
        ("state/openclaw.sqlite", b""),
    ],
)
def test_one_damaged_file_loses_nothing_else(load, path, content):
    snapshot = load(state_folder({NOTE: "- Keeps bees.\n"}) | {path: content})
    assert "Keeps bees." in texts(snapshot)
    assert column(snapshot, "SELECT path FROM warnings") == [path]
    assert "hush-1" not in everything(snapshot)


def test_values_of_the_wrong_type_are_passed_over(load):
    call = {"type": "toolCall", "name": "edit", "arguments": {"path": "USER.md", "edits": [3]}}
    odd = [
        {"type": "message", "id": [], "timestamp": {}, "message": 7},
        {"type": "message", "timestamp": 1e99, "message": {"role": "user", "content": [None, 3]}},
        {"type": "message", "message": {"role": "assistant", "content": [call]}},
        {"type": "message", "message": {"role": "user", "content": "Bye", "timestamp": 1.7e12}},
    ]
    log = transcript(("user", "Hello.")) + "\n".join(map(json.dumps, odd))
    settings = {"agents": {"list": [3], "defaults": {"bootstrapMaxChars": "many"}}, "meta": []}
    snapshot = load(state_folder({}, **settings) | {LOG: log})
    assert [text for speaker, text in said(snapshot) if speaker == "user"] == ["Hello.", "Bye"]
    assert warnings(snapshot).startswith("bootstrapMaxChars is not a plain number")


@pytest.mark.parametrize(
    ("path", "written"), [("USER.md", ["07:30 - Opens the shop"]), ("memory/shop.md", [])]
)
def test_a_written_line_that_starts_with_a_time_is_a_log_only_in_notes(load, path, written):
    text = "- 07:30 - Opens the shop\n"
    log = transcript(("write", {"path": path, "content": text}, "Done"))
    snapshot = load(state_folder({path: text}) | {LOG: log})
    assert column(snapshot, "SELECT text FROM writes") == written


def test_a_contacts_name_keeps_a_star_inside_it(load):
    snapshot = load(BARE | {"memory/contacts/club.md": "# Tänzer*innen\n\n- Meet in Leeds.\n"})
    assert claim(snapshot, "Meet in Leeds.")["about"] == "Tänzer*innen"


def test_a_prompts_size_that_is_no_number_is_left_out(load):
    files = [
        {"name": "SOUL.md", "injectedChars": True, "rawChars": 12},
        {"name": "AGENTS.md", "injectedChars": 13, "rawChars": 13},
    ]
    report = {"sessionId": "s1", "injectedWorkspaceFiles": files}
    listed = {"agents/main/sessions/sessions.json": {"main": {"systemPromptReport": report}}}
    snapshot = load(state_folder({}) | {LOG: transcript(("user", "Hello."))} | listed)
    assert column(snapshot, "SELECT sent_chars FROM prompts") == [13]


def test_one_windows_line_end_does_not_put_a_file_over_its_budget(load):
    text = facts(40).replace("\n", "\r\n", 1)
    settings = release("2026.9.6", bootstrapMaxChars=len(text))
    snapshot = load(state_folder({"MEMORY.md": text.encode()}, **settings))
    assert (
        column(snapshot, "SELECT reach FROM claims WHERE text LIKE 'Shelf%'") == ["standing"] * 40
    )
