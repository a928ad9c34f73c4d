import json
import shutil

import pytest

import memlens
from memlens.context import Session, context_builder
from memlens.eval import build_scenario
from memlens.fixing.plan import plan_fix
from memlens.fixing.writing import write_fix
from memlens.importing.importer import import_paths
from memlens.reports.loading import loading
from tests.support.helpers import SAMPLES, claim, column, flagged, texts, warnings

REPOSITORY = {
    ".gitignore": "dist",
    "README.md": "This is an app.",
    "docs/use.md": "Press Go.",
    "app.py": "go()",
}
OLD, NEW = (f"The staging server runs on port {port}." for port in (8080, 9090))
# Each line has 32 bytes, and fewer characters.
LONG = "".join(f"- Crate {n:04} holds éclairs too\n" for n in range(1_030))


def reaches(snapshot):
    return {row["path"]: row["reach"] for row in snapshot.rows("FROM claims")}


def sent(snapshot, kind=None):
    return context_builder(snapshot, Session(kind=kind)).build().standing


def starts(snapshot):
    return {s.title.split(":")[0]: [f.name for f in s.loaded] for s in loading(snapshot).starts}


def correct(root):
    scenario = build_scenario({"id": "port", "claim": OLD, "correction": NEW}, "A test")
    plan = plan_fix(scenario, import_paths([root]))
    assert plan.obstacles == []
    write_fix(plan)


def test_each_file_has_the_reach_that_its_agent_gives_it(load):
    files = {
        "AGENTS.md": ("", "standing"),
        "api/AGENTS.md": ("", "retrievable"),
        "GEMINI.md": ("", "standing"),
        "api/GEMINI.md": ("", "retrievable"),
        ".gemini/GEMINI.md": ("", "unknown"),
        ".cursorrules": ("", "standing"),
        ".cursor/rules/a.mdc": ("globs: *.ts\nalwaysApply: true", "standing"),
        ".cursor/rules/web/b.mdc": ("globs: **/*.ts\nalwaysApply: false", "retrievable"),
        ".cursor/rules/c.mdc": ("", "retrievable"),
        ".cursor/rules/d.md": ("alwaysApply: true", "unknown"),
        "api/.cursor/rules/e.mdc": ("alwaysApply: true", "retrievable"),
        ".github/copilot-instructions.md": ("", "standing"),
        ".github/instructions/a.instructions.md": ("applyTo: '**'", "standing"),
        ".github/instructions/b.instructions.md": ("applyTo: '**/*.py'", "retrievable"),
    }
    written = {
        path: f"---\n{matter}\n---\n" * bool(matter) + "Indent with tabs."
        for path, (matter, _) in files.items()
    }
    snapshot = load(REPOSITORY | written | {"docs/agents.md": "Our agents sell houses."})
    assert reaches(snapshot) == {path: reach for path, (_, reach) in files.items()}
    assert set(texts(snapshot)) == {"Indent with tabs."}
    assert not warnings(snapshot)


def test_each_agent_has_a_session_of_its_own_and_a_shared_rule_is_no_duplicate(load):
    rule = "Run the whole suite of tests and the linter before each commit, " * 3 + "always."
    paths = ["CLAUDE.md", "AGENTS.md", "GEMINI.md", ".cursorrules"]
    snapshot = load(REPOSITORY | dict.fromkeys(paths, rule))
    assert starts(snapshot) == {
        "In every Claude Code session": ["CLAUDE.md"],
        "In every Codex session": ["AGENTS.md"],
        "In every Gemini CLI session": ["GEMINI.md"],
        "In every Cursor session": ["AGENTS.md", ".cursorrules"],
    }
    assert sent(snapshot).count(rule) == sent(snapshot, "gemini").count(rule) == 1
    assert not flagged(snapshot, "duplicate")


def test_a_rule_twice_in_one_agents_files_is_a_duplicate(load):
    rule = "Run the whole suite of tests and the linter before each commit, " * 3 + "always."
    always = f"---\nalwaysApply: true\n---\n{rule}"
    assert flagged(load({".cursorrules": rule, ".cursor/rules/a.mdc": always}), "duplicate")


@pytest.mark.parametrize(("other", "is_conflict"), [("GEMINI.md", True), ("api/GEMINI.md", False)])
def test_what_two_agents_always_load_can_conflict(load, other, is_conflict):
    snapshot = load(REPOSITORY | {"CLAUDE.md": OLD, other: NEW})
    assert bool(flagged(snapshot, "conflict")) == is_conflict


def test_a_fix_reaches_each_agent_though_one_has_the_correction(tmp_path):
    root = shutil.copytree(SAMPLES / "agent-rules", tmp_path / "app")
    (root / "CLAUDE.md").write_text(f"- {OLD}\n", encoding="utf-8")
    rule = root / ".cursor/rules/ports.mdc"
    matter = "---\nglobs: **/*.yml\nalwaysApply: false\n---\n"
    rule.write_text(f"{matter}- {OLD}\n- Quote each port.\n", encoding="utf-8")
    correct(root)
    snapshot = memlens.load(root)
    assert OLD not in texts(snapshot)
    assert all(NEW in sent(snapshot, kind) for kind in ("main", "codex", "gemini", "copilot"))
    assert rule.read_text(encoding="utf-8") == f"{matter}- Quote each port.\n"


def test_a_file_linked_under_each_name_is_read_and_fixed_once(folder):
    root = folder(REPOSITORY | {"AGENTS.md": f"- {OLD}\n"})
    for name in ("CLAUDE.md", "GEMINI.md"):
        (root / name).symlink_to("AGENTS.md")
    correct(root)
    snapshot = memlens.load(root)
    assert list(texts(snapshot)) == [NEW]
    assert all(NEW in sent(snapshot, kind) for kind in ("main", "codex", "gemini"))
    assert (root / "CLAUDE.md").is_symlink()


def test_codex_cuts_by_bytes(load):
    snapshot = load({"AGENTS.md": LONG})
    assert [claim(snapshot, f"Crate {n}")["reach"] for n in (1023, 1024)] == ["standing", "cut"]
    assert "Crate 1024" not in sent(snapshot)


@pytest.mark.parametrize(
    ("files", "kind"),
    [({".cursorrules": "Be brief."}, "cursor"), ({"CLAUDE.md": "@AGENTS.md"}, "main")],
)
def test_what_codex_cuts_still_reaches_another_agent(load, files, kind):
    config = {".codex/config.toml": "project_doc_max_bytes = 64"}
    snapshot = load(files | config | {"AGENTS.md": LONG[:93]})
    assert claim(snapshot, "Crate 0002")["reach"] == "standing"
    assert "Crate 0002" in sent(snapshot, kind)
    assert "Crate 0001" in sent(snapshot, "codex")
    assert "Crate 0002" not in sent(snapshot, "codex")
    assert flagged(snapshot, "over-budget")


def test_another_agents_rule_is_not_loaded_in_place_of_a_cut_one(load):
    config = {".codex/config.toml": "project_doc_max_bytes = 11"}
    snapshot = load(config | {"AGENTS.md": f"Be brief.\n\n{NEW}", "GEMINI.md": OLD})
    assert column(snapshot, "SELECT severity FROM findings WHERE rule = 'cut'") == ["medium"]


def test_an_override_takes_the_place_of_agents_md_for_codex(load):
    snapshot = load({"AGENTS.md": "Use npm.", "AGENTS.override.md": "Use pnpm."})
    assert reaches(snapshot) == {"AGENTS.md": "unknown", "AGENTS.override.md": "standing"}
    assert "Use npm." not in sent(snapshot)


def test_gemini_follows_five_imports_and_its_settings(load):
    chain = {f"{n}.md": f"Rule {n} holds.\n\n@{n + 1}.md" for n in range(1, 7)}
    settings = {".gemini/settings.json": json.dumps({"context": {"fileName": ["AGENTS.md"]}})}
    snapshot = load(
        REPOSITORY | chain | settings | {"GEMINI.md": "@1.md", "AGENTS.md": "Be brief."}
    )
    prompt = sent(snapshot, "gemini")
    assert ("Rule 5" in prompt, "Rule 6" in prompt, "Be brief." in prompt) == (True, False, True)
    assert "Rule 1" not in sent(snapshot, "codex")


def test_what_gemini_saved_is_memory_and_reaches_only_gemini(load):
    snapshot = load(
        {
            ".gemini/GEMINI.md": "Be brief.\n\n## Gemini Added Memories\n- Ada keeps bees.\n",
            ".gemini/tmp/app/memory/MEMORY.md": "- The build takes an hour.\n",
            ".gemini/installation_id": "1",
            "app/.gitignore": "dist",
            "app/AGENTS.md": "Use pnpm.",
        }
    )
    saved = "SELECT text FROM claims JOIN views ON name = view WHERE NOT authored"
    assert set(column(snapshot, saved)) == {"Ada keeps bees.", "The build takes an hour."}
    assert all(words in sent(snapshot, "gemini") for words in ("brief", "bees", "an hour"))
    assert "bees" not in sent(snapshot, "codex")


def test_notes_beside_a_rule_are_still_read(load):
    snapshot = load(REPOSITORY | {".cursorrules": "Be brief.", "MEMORY.md": "- Ada keeps bees."})
    assert set(texts(snapshot)) == {"Be brief.", "Ada keeps bees."}


@pytest.mark.parametrize(
    "files",
    [
        {"SOUL.md": "Be kind.", "USER.md": "Keeps bees.", "AGENTS.md": "Work hard."},
        {"memories/MEMORY.md": "Likes tea.\n§\nKeeps bees.", "AGENTS.md": "Work hard."},
        {"MEMORY.md": "- Keeps bees.", "AGENTS.md": "Work hard."},
        {".codex/AGENTS.md": "Work hard.", "notes.md": "- Keeps bees."},
    ],
)
def test_another_assistants_agents_file_is_left_alone(load, files):
    assert "agent-rules" not in load(files).layouts


def test_notes_under_git_are_still_read(load):
    files = {".gitignore": "x", "README.md": "Mine.", "AGENTS.md": f"- {OLD}", "me.md": "- Rows."}
    assert reaches(load(files)) == {"AGENTS.md": "standing", "me.md": "unknown"}


def test_the_files_own_name_does_not_hold_back_a_fix(load):
    snapshot = load(REPOSITORY | {"AGENTS.md": f"# Rules\n- {OLD}\n"})
    plan = plan_fix(build_scenario({"id": "port", "claim": OLD, "correction": NEW}), snapshot)
    assert [edit.path for edit in plan.edits] == ["AGENTS.md"]


def test_a_codex_session_has_its_home_and_the_project(load):
    home = {
        ".codex/AGENTS.md": "- Be brief.",
        ".codex/memories/memory_summary.md": "v1\n\n## User Profile\n\nKeeps bees.\n",
        ".codex/memories/MEMORY.md": "# Task Group: hives\n",
    }
    snapshot = load(home | {"shop/package.json": "{}", "shop/AGENTS.md": f"- {OLD}"})
    assert [len(names) for names in starts(snapshot).values()] == [3]
    assert all(text in sent(snapshot, "codex") for text in ("Be brief.", "Keeps bees.", OLD))
