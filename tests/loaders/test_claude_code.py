import json

import pytest

import memlens
from memlens.importing.importer import import_paths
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

PROJECT = "projects/-home-ada-app/"
MEMORY = f"{PROJECT}memory/"
ON_DISK = f"/home/ada/.claude/{MEMORY}"
KEY = "sk-invented0123456789abcdefghij"


def transcript(*turns, session="s1", day=1):
    """A turn is what was typed, a row's fields, or (tool, input, result) with more fields."""
    rows = []
    for turn in turns:
        if isinstance(turn, tuple):
            tool, arguments, text, *extra = turn
            call = {"type": "tool_use", "id": f"{session}{len(rows)}", "name": tool}
            result = {"type": "tool_result", "tool_use_id": call["id"], "content": text}
            rows.append(row([call | {"input": arguments}], type="assistant"))
            rows.append(row([result | (extra[0] if extra else {})]))
        else:
            rows.append(row(turn) if isinstance(turn, str) else turn)
    common = {"parentUuid": None, "sessionId": session, "cwd": "/home/ada/app"}
    return "".join(
        json.dumps(
            common | {"uuid": f"{session}-{n}", "timestamp": f"2026-09-0{day}T10:{n:02}:00Z"} | one
        )
        + "\n"
        for n, one in enumerate(rows)
    )


def row(content, **fields):
    return {"type": "user", "message": {"content": content}} | fields


def topic(body, description="A note", origin="s1"):
    matter = f"name: note\ndescription: {description}\ntype: feedback\noriginSessionId: {origin}"
    return f"---\n{matter}\n---\n\n{body}\n"


def write(name, content, **result):
    return "Write", {"file_path": ON_DISK + name, "content": content}, "Done.", result


def edit(name, old, new):
    return "Edit", {"file_path": ON_DISK + name, "old_string": old, "new_string": new}, "Done."


def reaches(snapshot):
    return {one["text"]: one["reach"] for one in snapshot.rows("FROM claims")}


def layouts_read(snapshot):
    return set(column(snapshot, "SELECT layout FROM files WHERE outcome = 'read'"))


@pytest.fixture(scope="module")
def sample(session_home):
    return memlens.load(SAMPLES / "claude-code")


def test_the_sample_shows_its_planted_faults_and_no_others(sample):
    def found(rule):
        return {text.lower().rstrip(".") for text in flagged(sample, rule)}

    rules = set(column(sample, "SELECT rule FROM findings"))
    assert {rule: found(rule) for rule in rules} == {
        "stale-copy": {"use npm to install packages"},
        "assistant-only": {"the booking calendar is slow because the tide table has no index"},
        "expired": {"no deployments until 14 september 2026"},
        "broken-reference": {"the club server is rebooted on sundays"},
    }
    assert warnings(sample) == ""


def test_the_sample_scenario_fails_on_the_copies_left_behind(cli):
    folder = SAMPLES / "claude-code"
    result = cli("eval", folder / "scenarios", "--export", folder, "--answerer", "none", "--json")
    [run] = json.loads(result.stdout)
    assert run["memory"] == "stale"
    assert sorted(copy["reach"] for copy in run["stale_copies"]) == ["retrievable", "standing"]


def test_index_line_description_and_body_are_one_piece_of_evidence(sample):
    rows = sample.rows("FROM claims WHERE contains(text, '5544')")
    assert len(rows) == 3
    assert len({(one["cluster"], one["evidence"], one["origin"]) for one in rows}) == 1
    assert source_message(sample, rows[0])["tool"] == "Bash"


def test_an_expired_transcript_ends_the_trail_at_its_session(sample):
    assert claim(sample, "Tomas maintains Tidebook for a rowing club.")["trail_end"] == "session"


@with_models
@pytest.mark.parametrize("form", ["- {}", "- [Packages](a.md) — {}", "- ★ **[`pkg`](a.md)**: {}"])
def test_a_correction_on_line_201_is_cut_while_the_old_rule_loads(load, form):
    lines = ["# Memory", "", form.format("use npm")]
    lines += [f"- Shelf {n} holds box {n}." for n in range(4, 201)]
    snapshot = load({f"{MEMORY}MEMORY.md": "\n".join([*lines, form.format("use pnpm, not npm")])})
    cut = claim(snapshot, "use pnpm")
    assert (cut["line"], cut["reach"]) == (201, "cut")
    assert "first 200 lines" in cut["note"]
    assert texts(snapshot, "reach = 'cut'") == ["use pnpm, not npm"]
    high = column(snapshot, "SELECT claim FROM findings WHERE rule = 'cut' AND severity = 'high'")
    assert high == [cut["id"]]


def test_a_cut_line_that_only_narrows_a_rule_is_not_urgent(load):
    lines = ["- use npm", *(f"- Shelf {n} is full." for n in range(199)), "- no npm on Fridays"]
    snapshot = load({f"{MEMORY}MEMORY.md": "\n".join(lines)})
    assert column(snapshot, "SELECT severity FROM findings WHERE rule = 'cut'") == ["medium"]


def test_front_matter_and_comments_do_not_count_toward_the_limit(load):
    lines = "".join(f"- Shelf {n} is full.\n" for n in range(200))
    snapshot = load({f"{MEMORY}MEMORY.md": f"---\na: b\n---\n\n<!-- one\ntwo -->\n{lines}\n\n"})
    assert set(reaches(snapshot).values()) == {"standing"}


def test_the_size_limit_counts_characters_and_cuts_at_a_line(load):
    lines = [f"- {n:03} {'é ' * 96}.." for n in range(130)]
    snapshot = load({f"{MEMORY}MEMORY.md": "\n".join(lines)})
    [first, *_] = snapshot.rows("FROM claims WHERE reach = 'cut' ORDER BY line")
    assert first["line"] == 25_001 // (len(lines[0]) + 1) + 1
    assert "25,000 characters" in first["note"]


def test_a_repository_gives_its_instructions_and_nothing_else(load):
    snapshot = load(
        {
            "CLAUDE.md": "Run make check.\n\n<!-- Ask Bo first. -->\n",
            "CLAUDE.local.md": "My sandbox is on port 81.",
            "api/CLAUDE.md": "Handlers return JSON.",
            ".claude/rules/style.md": "Indent with tabs.",
            ".claude/rules/web/css.md": "---\npaths:\n  - **/*.css\n---\nSort selectors.",
            ".claude/worktrees/fix/CLAUDE.md": "An old copy.",
            "README.md": "This is an app.",
            "AGENTS.md": "For other agents.",
            "docs/guide.md": "Press the button.",
        }
    )
    assert reaches(snapshot) == {
        "Run make check.": "standing",
        "My sandbox is on port 81.": "standing",
        "Handlers return JSON.": "retrievable",
        "Indent with tabs.": "standing",
        "Sort selectors.": "retrievable",
        "For other agents.": "standing",
    }
    rows = snapshot.rows("SELECT DISTINCT layout FROM claims WHERE path = 'AGENTS.md'")
    assert rows == [{"layout": "agent-rules"}]
    assert warnings(snapshot) == ""


def test_a_repository_with_only_a_deeper_file_is_still_one_project(load):
    files = {"package.json": "{}", "api/CLAUDE.md": "Return JSON.", "docs/a.md": "Press it."}
    assert reaches(load(files)) == {"Return JSON.": "retrievable"}


def test_imports_load_for_four_hops_and_survive_a_circle(load):
    files = {f"d/{n}.md": f"Hop {n} is here.\n\n@{n + 1}.md\n@../CLAUDE.md" for n in range(1, 6)}
    snapshot = load(files | {"CLAUDE.md": "@d/1.md#top", "d/6.md": "Never reached."})
    assert reaches(snapshot) == {
        f"Hop {n} is here.": "standing" if n < 5 else "stored" for n in range(1, 6)
    }


def test_imports_stay_inside_the_export(load, tmp_path):
    (tmp_path / "outside.md").write_text("A private note.")
    lines = ["@../outside.md", f"@{tmp_path}/outside.md", "@gone.md", "@.env"]
    lines += ["@.claude/settings.json", "Ask @ada about `@code.md`, or write to a@b.md."]
    settings = {"env": {"KEY": KEY}}
    snapshot = load({"CLAUDE.md": "\n".join(lines), ".env": KEY, ".claude/settings.json": settings})
    said = column(snapshot, "SELECT message FROM warnings ORDER BY line")
    expected = ["outside this export", "outside this export", "no file", "credentials", "keys"]
    assert [word in message for word, message in zip(expected, said, strict=True)] == [True] * 5
    kept = str([snapshot.rows(f"FROM {table}") for table in snapshot.tables()])
    assert "private note" not in kept
    assert KEY not in kept


@pytest.mark.parametrize(
    ("pattern", "root", "deeper"),
    [
        ("**/vendor/**", "standing", "stored"),
        ("**/{vendor,dist}/CLAUDE.md", "standing", "stored"),
        ("/home/ada/app/vendor/CLAUDE.md", "standing", "stored"),
        ("/home/ada/app/CLAUDE.md", "unknown", "retrievable"),
        ("**/other/**", "standing", "retrievable"),
    ],
)
def test_excluded_files_are_only_stored(load, pattern, root, deeper):
    files = {"CLAUDE.md": "Run make.", "vendor/CLAUDE.md": "Use ant."}
    snapshot = load(files | {".claude/settings.local.json": {"claudeMdExcludes": [pattern]}})
    assert reaches(snapshot) == {"Run make.": root, "Use ant.": deeper}


def test_projects_are_owners_and_user_files_are_shared(folder):
    typed = "Put in CLAUDE.md that releases are tagged on Fridays."
    call = {"file_path": "/home/ada/app/CLAUDE.md", "content": "Tag releases on Fridays."}
    root = folder(
        {
            ".claude/CLAUDE.md": "Write British English.",
            ".claude/agent-memory/reviewer/MEMORY.md": "- Check the changelog.",
            f".claude/{MEMORY}MEMORY.md": "- Indent with tabs.",
            f".claude/{PROJECT}s1.jsonl": transcript(typed, ("Write", call, "Done.")),
            ".claude/projects/-home-ada-site/memory/MEMORY.md": "- Indent with spaces.",
            "app/CLAUDE.md": "Tag releases on Fridays.\n\n@~/.claude/mine.md",
            ".claude/mine.md": "Sign each commit.",
        }
    )
    snapshot = import_paths([root / ".claude", root / "app"])
    assert {one["text"]: one["owner"] for one in snapshot.rows("FROM claims")} == {
        "Write British English.": None,
        "Check the changelog.": "reviewer subagent",
        "Indent with tabs.": "home-ada-app",
        "Indent with spaces.": "home-ada-site",
        "Tag releases on Fridays.": "home-ada-app",
        "Sign each commit.": "home-ada-app",
    }
    assert flagged(snapshot, "conflict") == []
    assert claim(snapshot, "Tag releases")["basis"] == "logged"
    assert claim(snapshot, "Sign each")["reach"] == "unknown"


def test_auto_memory_can_be_switched_off(load):
    files = {f"{MEMORY}MEMORY.md": "- Use npm.", "settings.json": {"autoMemoryEnabled": False}}
    assert reaches(load(files)) == {"Use npm.": "stored"}


def test_only_what_the_person_typed_is_theirs(load):
    queued = {"type": "queued_command", "commandMode": "prompt", "prompt": "Typed three"}
    log = transcript(
        "<system-reminder>Injected</system-reminder>Typed one",
        "<command-name>/fix</command-name><command-args>Typed two</command-args>",
        {"type": "attachment", "attachment": queued},
        {"type": "attachment", "attachment": queued | {"commandMode": "task-notification"}},
        "<local-command-stdout>Output</local-command-stdout>",
        "<bash-stdout>Output</bash-stdout>",
        "<system-reminder>Never closed",
        "[Request interrupted by user]",
        row("Meta", isMeta=True),
        row("Summary", isCompactSummary=True),
        row("Prompt", isSidechain=True),
        row("From a peer", origin={"kind": "peer"}),
        ("Bash", {"command": "ls"}, "Result"),
    )
    files = {f"{PROJECT}s1.jsonl": log, f"{PROJECT}resumed.jsonl": log}
    snapshot = load(files | {f"{PROJECT}s1/subagents/agent-a.jsonl": transcript("Go", session="a")})
    typed = column(snapshot, "SELECT text FROM messages WHERE speaker = 'user' ORDER BY position")
    assert typed == ["Typed one", "Typed two", "Typed three"]
    assert set(column(snapshot, "SELECT owner FROM messages")) == {"home-ada-app"}


def test_reading_memory_is_a_recall_and_never_a_source(load):
    fact = "The staging server runs Debian."
    log = transcript(
        "Carry on.",
        ("Read", {"file_path": f"{ON_DISK}a.md"}, fact),
        ("Bash", {"command": f"cat {ON_DISK}*"}, fact),
        ("Bash", {"command": "cat ~/.claude/settings.json"}, KEY),
    )
    snapshot = load({f"{MEMORY}a.md": topic(fact), f"{PROJECT}s1.jsonl": log})
    assert claim(snapshot, fact)["origin"] == "unknown"
    assert column(snapshot, "SELECT claim FROM recalls") == [claim(snapshot, fact)["id"]]
    assert KEY not in str(snapshot.rows("FROM messages"))


@pytest.mark.parametrize("first_expired", [False, True])
@pytest.mark.parametrize("tool", ["Edit", "MultiEdit"])
def test_an_edit_keeps_the_earlier_wording(load, tool, first_expired):
    old, new = "Standup is at 09:30 every weekday.", "Standup is at 10:00 every weekday."
    change = {"old_string": "09:30", "new_string": "10:00"}
    call = {"file_path": f"{ON_DISK}a.md"} | (change if tool == "Edit" else {"edits": [change]})
    later = transcript("Standup moved to 10:00.", (tool, call, "Done."), session="s2", day=2)
    files = {f"{MEMORY}a.md": topic(new), f"{PROJECT}s2.jsonl": later}
    if not first_expired:
        files[f"{PROJECT}s1.jsonl"] = transcript(old, write("a.md", topic(old)))
    snapshot = load(files)
    assert (claim(snapshot, old)["status"], claim(snapshot, old)["reach"]) == (
        "superseded",
        "stored",
    )
    assert claim(snapshot, new)["basis"] == "logged"
    assert source_message(snapshot, claim(snapshot, new))["session"] == "s2"


def test_a_failed_write_and_a_deleted_file_are_not_current_memory(load):
    log = transcript(
        "I keep bees.",
        write("bees.md", "Keeps bees."),
        write("goats.md", "Keeps goats.", is_error=True),
        edit("MEMORY.md", "- Owns a van.", ""),
    )
    snapshot = load({f"{MEMORY}MEMORY.md": "- Likes tea.", f"{PROJECT}s1.jsonl": log})
    assert texts(snapshot, "status = 'current'") == ["Likes tea."]
    assert texts(snapshot, "kind = 'unsaved'") == ["Keeps goats."]
    earlier = texts(snapshot, "status = 'historical' AND kind IS DISTINCT FROM 'unsaved'")
    assert sorted(earlier) == ["Keeps bees.", "Owns a van."]
    assert column(snapshot, "SELECT text FROM writes WHERE outcome = 'rejected'") == [
        "Keeps goats."
    ]


def test_a_projects_own_folder_can_be_imported(load):
    log = transcript("I keep bees.", write("a.md", topic("Keeps bees.")))
    snapshot = load({"memory/a.md": topic("Keeps bees."), "s1.jsonl": log})
    assert claim(snapshot, "Keeps bees")["basis"] == "logged"


def test_labels_and_loose_front_matter_are_understood(load):
    body = "Use pnpm. See [[ci]].\n**Why** npm broke the lock file\n**How to apply:** Any install."
    snapshot = load({"a.md": topic(body, "Packages: pnpm only"), "MEMORY.md": "# Memory"})
    assert column(snapshot, "SELECT (line, text) FROM claims ORDER BY line") == [
        (3, "Packages: pnpm only"),
        (8, "Use pnpm."),
        (9, "npm broke the lock file"),
        (10, "Any install."),
    ]
    assert warnings(snapshot) == ""


def test_damage_loses_nothing_else(load):
    odd = [[], None, {"type": "user", "message": 3}, row([7, {"type": "tool_result"}])]
    odd.append(row([{"type": "tool_use", "input": [], "id": {}}], type="assistant"))
    log = transcript("First") + "{broken\n" + "".join(json.dumps(one) + "\n" for one in odd)
    snapshot = load(
        {
            f"{PROJECT}s1.jsonl": log + transcript("Last", session="s2"),
            f"{MEMORY}bad.md": b"\x00\x01\x02\x00\x00\xff",
            f"{MEMORY}good.md": "---\nmetadata: [1]\ndescription: 4\n---\nKeeps bees.",
            "settings.json": f'{{"env": "{KEY}"',
        }
    )
    assert texts(snapshot) == ["Keeps bees."]
    assert column(snapshot, "SELECT text FROM messages WHERE speaker = 'user'") == ["First", "Last"]
    assert len(snapshot.rows("FROM warnings")) == 3
    assert KEY not in warnings(snapshot)


def test_the_memory_tools_folder_holds_any_text(load, folder):
    files = {"a.txt": "Keeps bees.", "b.xml": "<user>\n <drink>Likes tea &amp; cake.</drink>"}
    expected = {"Keeps bees.": "retrievable", "Likes tea & cake.": "retrievable"}
    assert reaches(load({f"memory/memories/{k}": text for k, text in files.items()})) == expected
    assert reaches(import_paths([folder(files)], layout="claude-code")) == expected


@pytest.mark.parametrize(
    "files",
    [
        {"memories/MEMORY.md": "Likes tea.\n§\nKeeps bees.", "skills/x/CLAUDE.md": "Run make."},
        {"SOUL.md": "Be kind.", "AGENTS.md": "Work.", "CLAUDE.md": "@AGENTS.md"},
        {"AGENTS.md": "Work.", "memory/2026-04-03.md": "- Met Bo.", "CLAUDE.md": "Work."},
        {"memories/MEMORY.md": "- [A](a.md) — b", "memories/memory_summary.md": "Likes tea."},
        {"MEMORY.md": "- Likes tea.", "memory/notes.md": "- Keeps bees."},
    ],
)
def test_other_assistants_files_are_left_alone(load, files):
    assert layouts_read(load(files)) in ({"plain"}, {"hermes"}, {"openclaw"})


def test_a_memory_that_starts_with_a_time_has_its_write(load):
    note = topic("- 07:30 - Opens the shop")
    log = transcript("I open at half past seven.", write("day.md", note))
    snapshot = load({f"{MEMORY}day.md": note, f"{PROJECT}s1.jsonl": log})
    assert column(snapshot, "SELECT text FROM writes") == ["A note", "07:30 - Opens the shop"]


def test_a_message_of_an_unknown_kind_is_reported_with_its_line(load):
    turns = "Hello", {"type": "summary", "summary": "Bees"}, row("I keep bees.", type="remark")
    snapshot = load({f"{PROJECT}s1.jsonl": transcript(*turns)})
    [warning] = snapshot.rows("FROM warnings")
    assert warning["line"] == 3 and "“remark” was left out" in warning["message"]


AGENTS_FILES = {
    ".claude/history.jsonl": "{}",
    ".claude/CLAUDE.md": "Answer briefly.",
    "app/.gitignore": "dist",
    "app/AGENTS.md": "Deploy with pnpm.",
    "app/.claude/AGENTS.md": "The staging host is birch.",
    "app/api/AGENTS.md": "The API uses Postgres.",
    "app/docs/agents.md": "Our agents sell houses.",
}
WITH_CLAUDE = {"app/CLAUDE.md": "Indent with tabs."}
FALLBACK = {
    ".claude/CLAUDE.md": "standing",
    "app/AGENTS.md": "standing",
    "app/.claude/AGENTS.md": "standing",
    "app/api/AGENTS.md": "retrievable",
}
NO_AGENTS = {".claude/CLAUDE.md": "standing", "app/.claude/AGENTS.md": "stored"}
CLAUDE = {"app/CLAUDE.md": "standing"}


def option(value, name="instructionFiles", folder=""):
    values = {"pluginConfigs": {"agents-md@builtin": {"options": {name: value}}}}
    return {f"{folder}.claude/settings.json": json.dumps(values)}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, FALLBACK),
        (WITH_CLAUDE, NO_AGENTS | CLAUDE),
        (WITH_CLAUDE | option("claude-md-and-agents-md"), FALLBACK | CLAUDE),
        (WITH_CLAUDE | option("both", "projectInstructions"), FALLBACK | CLAUDE),
        (WITH_CLAUDE | option("claude-md-and-agents-md", folder="app/"), NO_AGENTS | CLAUDE),
        (option("claude-md"), NO_AGENTS),
        ({".claude/settings.json": '{"enabledPlugins": {"agents-md@builtin": false}}'}, NO_AGENTS),
        (WITH_CLAUDE | option("managed-only"), dict.fromkeys(NO_AGENTS | CLAUDE, "stored")),
    ],
)
def test_agents_files_load_as_they_do_in_release_2_1_358(load, files, expected):
    rows = load(AGENTS_FILES | files).rows("FROM claims WHERE layout = 'claude-code'")
    assert {row["path"]: row["reach"] for row in rows} == expected
