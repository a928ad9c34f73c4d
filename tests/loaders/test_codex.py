import json
import re
import shutil

import pytest
import zstandard

import memlens
from memlens.context import Session, context_builder
from memlens.fixing.writing import write_fix
from memlens.reports.findings import problems
from tests.support.fixes import approved, copy_of, plan_for, tree
from tests.support.helpers import SAMPLES, claim, column, flagged, texts, warnings, with_models
from tests.support.reading import read, read_files

SAMPLE = SAMPLES / "codex"
RENDER = "Deploy the ledger app with Render, not Fly."
SUMMARY = "memories/memory_summary.md"
BEES = "v1\n\n## User preferences\n\n- Keeps bees.\n"
WASPS = BEES.replace("bees", "wasps")
ON = "[features]\nmemories = true\n"
LOG = "sessions/2026/06/01/rollout-2026-06-01T09-00-00-s1.jsonl"


def said(text, role="user", **fields):
    content = [{"type": "input_text", "text": text}]
    payload = {"type": "message", "role": role, "content": content, **fields}
    return {"timestamp": "2026-06-01T09:00:00Z", "type": "response_item", "payload": payload}


def log(*rows, **meta):
    start = {"type": "session_meta", "payload": {"id": "s1", **meta}}
    return "".join(f"{json.dumps(row)}\n" for row in (start, *rows))


def spoken(files):
    return [m.text for m in read_files(files).messages if m.speaker == "user" and not m.undone]


def standing(files):
    return [c.text for c in read_files(files).claims if c.reach == "standing"]


def test_each_layer_leads_to_the_one_below_and_none_is_a_duplicate():
    snapshot = memlens.load(SAMPLE)
    row, views = claim(snapshot, "Run the linter", "view = 'summary'"), []
    assert (row["origin"], row["trail_end"]) == ("user", "message")
    rows = [row]
    while rows:
        views.append(rows[0]["view"])
        rows = snapshot.rows(
            "SELECT c.* FROM links l JOIN claims c ON c.id = l.dst "
            "WHERE l.src = ? AND l.kind = 'source' AND l.rank = 1",
            [rows[0]["id"]],
        )
    assert views == ["summary", "handbook", "rollouts"]
    assert not problems(snapshot)
    assert not [text for text in texts(snapshot) if re.search(r"^v1|cwd|\[Task|thread_id", text)]


def test_sessions_show_who_wrote_a_note_and_what_a_reply_cited():
    snapshot = memlens.load(SAMPLE)
    note = claim(snapshot, RENDER)
    assert (note["origin"], note["time_basis"]) == ("user", "logged")
    assert "still as it was before this note" in note["note"]
    cited = "SELECT c.place FROM (SELECT id, path || ':' || line place FROM claims) c, recalls r "
    assert column(snapshot, f"{cited} WHERE r.claim = c.id") == ["memories/MEMORY.md:18"]
    results = snapshot.rows("FROM messages WHERE tool = 'exec_command' AND speaker = 'tool'")
    assert [row["from_memory"] for row in results] == [False, True]


def test_a_summary_written_since_makes_old_line_numbers_meaningless(tmp_path):
    home = copy_of("codex", tmp_path)
    (home / SUMMARY).write_text(BEES, encoding="utf-8")
    records = read(home)
    assert not records.recalls
    assert not any(memory.note for memory in records.claims)


@with_models
def test_a_note_that_has_not_reached_the_summary_is_shown_as_such():
    [problem] = problems(memlens.load(SAMPLE / "memories"))
    assert problem.headline.startswith("A correction has not reached memory_summary.md")
    assert problem.severity == "high"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_summary_loses_its_middle_past_ten_thousand_bytes(load, line_end):
    text = BEES + "".join(f"- Café {n:04} is open.\n" for n in range(600))
    data = text.replace("\n", line_end).encode()
    snapshot = load({SUMMARY: data})
    head, tail = data[:5000].decode(errors="ignore"), data.strip()[-5000:].decode(errors="ignore")
    sent = context_builder(snapshot, Session()).build("").text
    assert re.search(f"{re.escape(head)}…\\d+ tokens truncated…{re.escape(tail)}", sent)
    cut = texts(snapshot, "reach = 'cut'")
    assert "Café 0300 is open." in cut
    assert not [text for text in cut if text in head or text in tail]


def test_a_nearly_full_summary_is_measured_in_bytes(load):
    text = BEES + "".join(f"- 第{n}家咖啡店在周末营业。\n" for n in range(250))
    assert len(text) < 5000
    assert flagged(load({SUMMARY: text}), "over-budget")


@pytest.mark.parametrize(
    ("config", "reach"),
    [
        (ON, "standing"),
        ("[features]\nmemory_tool = true\n", "standing"),
        (f"{ON}[memories]\ngenerate_memories = false\n", "standing"),
        (f"{ON}[memories]\nuse_memories = false\n", "stored"),
        ("[features]\nmemories = false\n", "stored"),
        ('model = "any"\n', "unknown"),
        ("[features\n", "standing"),
    ],
)
def test_settings_decide_whether_the_summary_is_sent(config, reach):
    records = read_files({SUMMARY: BEES, "config.toml": config})
    assert [memory.reach for memory in records.claims] == [reach]


def test_only_one_version_of_the_folder_is_in_use():
    second = {"memories_v2/memory_summary.md": WASPS, "config.toml": ON}
    both = second | {SUMMARY: BEES}
    assert standing(second) == ["Keeps wasps."]
    assert standing(both) == ["Keeps bees."]
    assert standing(both | {"config.toml": f'{ON}[memories]\nversion = "v2"'}) == ["Keeps wasps."]


@pytest.mark.parametrize(
    ("override", "sent"), [("- Be formal.", "Be formal."), (" \n", "Be brief.")]
)
def test_an_override_with_text_replaces_the_instructions(override, sent):
    files = {LOG: log(), "AGENTS.md": "- Be brief.", "AGENTS.override.md": override}
    assert standing(files) == [sent]


def test_keys_are_never_opened_or_kept(folder):
    key = "hunter2-very-secret"
    config = f'{ON}[mcp_servers.mail.env]\nPASS = "{key}"\n'
    records = read(folder({SUMMARY: BEES, "config.toml": config, "auth.json": f'"{key}"'}))
    assert key not in str(records)
    assert [file.path for file in records.files if file.cause == "credentials"] == ["auth.json"]


def test_injected_text_under_the_users_role_is_not_the_person():
    def labelled(kind):
        return {"internal_chat_message_metadata_passthrough": {"content_item_kinds": [kind]}}

    rows = [
        said("# AGENTS.md instructions for /work\n\n<INSTRUCTIONS>\nBe brief.\n</INSTRUCTIONS>"),
        said("<environment_context>\n<cwd>/work</cwd>\n</environment_context>"),
        said("Carry on with the goal.", **labelled("goal.context")),
        said("<b>I keep bees.</b>", **labelled("user.text")),
        said("# Context from my IDE setup:\n\nbees.py\n\n## My request for Codex:\nTidy this."),
        said("I keep wasps."),
        {"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": 1}},
    ]
    assert spoken({LOG: log(*rows)}) == ["<b>I keep bees.</b>", "Tidy this."]
    assert not spoken({LOG: log(said("Count the bees."), source={"subagent": "review"})})


def test_a_fork_does_not_say_everything_again_and_may_be_compressed():
    first = said("I keep bees.", id="msg_1")
    fork = zstandard.compress(log(first, said("And hens.", id="msg_2"), id="s2").encode())
    files = {LOG: log(first), LOG.replace("s1.jsonl", "s2.jsonl.zst"): fork}
    assert spoken(files) == ["I keep bees.", "And hens."]


def test_a_broken_line_costs_only_itself(load):
    snapshot = load({LOG: log(said("I keep bees.")) + "{oops\n" + json.dumps(said("And hens."))})
    assert column(snapshot, "SELECT text FROM messages") == ["I keep bees.", "And hens."]
    assert "left out" in warnings(snapshot)


@pytest.mark.parametrize("inner", ["", "memories"])
def test_a_fix_gives_a_note_and_edits_no_generated_file(tmp_path, inner):
    home = copy_of("codex", tmp_path) / inner
    first = plan_for(home, "Run the linter before each commit.", "Run the linter weekly.")
    plan = approved(first.scenario, first.snapshot)
    assert not plan.edits
    [step] = [step for step in plan.steps["Codex"] if step.say]
    path = re.search(r"(\S*)extensions/ad_hoc/notes/\d{4}(-\d\d){2}T[\d-]{9}[a-z]+\.md", step.text)
    assert path[1] == ("" if inner else "memories/")
    (home / path[0]).write_text(step.say, encoding="utf-8")
    assert texts(memlens.load(home), f"path = '{path[0]}'") == ["Run the linter weekly."]


def test_the_persons_own_instructions_are_edited_in_place(tmp_path):
    home = copy_of("codex", tmp_path)
    before = tree(home)
    write_fix(plan_for(home, "Keep replies short.", "Give full replies."))
    assert [path for path, data in tree(home).items() if data != before[path]] == ["AGENTS.md"]


@pytest.mark.parametrize("other", ["openclaw", "claude-code", "hermes"])
def test_it_is_told_from_other_assistants(tmp_path, other):
    shutil.copytree(SAMPLE, tmp_path / "all" / ".codex")
    shutil.copytree(SAMPLES / other, tmp_path / "all" / other)
    files = [file for file in read(tmp_path / "all").files if file.outcome == "read"]
    assert {file.layout for file in files if file.path.startswith(".codex/")} == {"codex"}
    assert "codex" not in {file.layout for file in files if file.path.startswith(other)}


def test_a_handbook_without_its_summary_is_not_taken_for_another_assistants():
    handbook = (SAMPLE / "memories" / "MEMORY.md").read_bytes()
    for path in ("MEMORY.md", "memories/MEMORY.md"):
        assert {memory.layout for memory in read_files({path: handbook}).claims} == {"codex"}


def test_its_databases_are_not_reported_as_damaged():
    database = b"SQLite format 3\0" + bytes(200)
    assert not read_files({SUMMARY: BEES, "thread_history_1.sqlite": database}).warnings


def test_tidying_leaves_generated_files_alone(cli, folder):
    twice = (
        "- Prefers that every reply about the ledger app names the month that it concerns.\n" * 2
    )
    home = folder({SUMMARY: BEES + twice})
    before = tree(home)
    result = cli("tidy", home, "--sure", "--write")
    assert "extensions/ad_hoc/notes/" in result.stdout
    assert tree(home) == before
