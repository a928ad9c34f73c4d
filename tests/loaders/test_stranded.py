import json

import pytest

from tests.support.reading import read_files

MEMORY = "projects/-home-al-app/memory/"
HERMES = {"config.yaml": "memory: {}", "memories/MEMORY.md": "Reads Welsh."}
WORKSPACE = {"SOUL.md": "Be kind.", "AGENTS.md": "Be brief.", "memory/2026-03-01.md": "- Rain."}
BEES = "Keeps bees."


def stranded(files, rule="stranded"):
    records = read_files(files)
    claims = {claim.id: claim for claim in records.claims}
    named = (claims[row.claim] for row in records.vendor_findings if row.rule == rule)
    return [(claim.path, claim.reach) for claim in named]


def test_a_topic_is_stranded_only_if_nothing_leads_to_it():
    index = "- [A](a.md) — tabs\n- See [[b]], User.md, my%20notes.md and details/. Keep it plain."
    names = ("b", "user", "my notes", "c_linked", "details/d", "archive/e", "README", "plain")
    files = {"MEMORY.md": index, "a.md": "See c_linked.md."} | {f"{n}.md": BEES for n in names}
    assert stranded({MEMORY + name: text for name, text in files.items()}) == [
        (f"{MEMORY}plain.md", "retrievable")
    ]


def test_topics_with_no_index_at_all():
    assert stranded({f"{MEMORY}bees.md": BEES}) == [(f"{MEMORY}bees.md", "retrievable")]


def test_a_worktree_is_reported_for_what_its_project_lacks():
    own = "projects/-home-al-app--claude-worktrees-fix/memory/MEMORY.md"
    files = {f"{MEMORY}MEMORY.md": "- Uses tabs.", own: f"- Uses tabs.\n- {BEES}"}
    files["projects/-home-al-git-worktree-tool/memory/MEMORY.md"] = BEES
    assert stranded(files) == [(own, "unknown")]


def test_an_index_outside_the_memory_folder():
    path = "projects/-home-al-app/MEMORY.md"
    assert stranded({f"{MEMORY}MEMORY.md": "- Uses tabs.", path: BEES}) == [(path, "stored")]


@pytest.mark.parametrize("path", ["MEMORY.md", "USER.md", "memory/MEMORY.md", "memories/bees.md"])
def test_hermes_strays(path):
    assert stranded(HERMES | {path: BEES}) == [(path, "stored")]


@pytest.mark.parametrize(
    "files",
    [
        {"MEMORY.md": "Reads Welsh."},
        {"memories/MEMORY.backup.md": BEES, "memories/archive/a.md": BEES, "docs/memory.md": BEES},
        {"memories/MEMORY.md": "For hobbies, open bees.md.", "memories/bees.md": BEES},
    ],
)
def test_copies_backups_and_named_files_are_not_strays(files):
    assert stranded(HERMES | files) == []


@pytest.mark.parametrize("path", ["memory.md", "2026-03-02.md", "memories/2026-03-02.md"])
def test_openclaw_strays(path):
    files = WORKSPACE | {"MEMORY.md": "- Reads Welsh.", "diary/2026-03-03.md": "- Snow."}
    assert stranded(files | {path: BEES}) == [(path, "stored")]


def test_long_term_memory_among_the_notes():
    assert stranded(WORKSPACE | {"memory/MEMORY.md": BEES}) == [("memory/MEMORY.md", "retrievable")]


@pytest.mark.parametrize(("release", "number"), [("2026.3.28", 0), ("2026.9.6", 1)])
def test_a_lowercase_name_depends_on_the_release(release, number):
    files = {f"workspace/{path}": text for path, text in (WORKSPACE | {"memory.md": BEES}).items()}
    files["openclaw.json"] = json.dumps({"meta": {"lastTouchedVersion": release}})
    assert len(stranded(files)) == number


def test_memory_in_the_state_folder_and_extra_search_paths():
    files = {f"workspace/{path}": text for path, text in WORKSPACE.items()}
    settings = {"agents": {"defaults": {"memorySearch": {"extraPaths": ["."]}}}}
    files |= {"openclaw.json": json.dumps(settings), "workspace/2026-03-02.md": "- Snow."}
    assert stranded(files | {"MEMORY.md": BEES}) == [("MEMORY.md", "stored")]


def test_a_repeated_entry_names_the_copy_to_keep():
    records = read_files({"memories/MEMORY.md": "\n§\n".join([BEES, "Reads Welsh.", BEES])})
    first, _, repeat = records.claims
    assert (first.reach, repeat.reach, repeat.line) == ("standing", "stored", 5)
    rows = [(row.rule, row.claim, row.related) for row in records.vendor_findings]
    assert rows == [("duplicate", first.id, first.id), ("duplicate", repeat.id, first.id)]
