import pytest

from tests.support.helpers import column, flagged, with_models
from tests.support.reading import read_files

PROJECT = {
    "app/pyproject.toml": "",
    "app/.gitignore": "scripts/private_*\n",
    "app/scripts/check.py": "pass",
    "app/web/src/main.ts": "",
    ".claude/projects/-home-al-app/memory/MEMORY.md": "- Uses tabs.",
}
WORKSPACE = {"SOUL.md": "Be kind.", "AGENTS.md": "Be brief.", "memory/2026-03-01.md": "- Rain."}


def missing(files):
    return [row.path for row in read_files(files).missing_paths]


@pytest.mark.parametrize(
    ("written", "path"),
    [
        ("scripts/ship.sh", "app/scripts/ship.sh"),
        ("./ship.sh", "app/ship.sh"),
        ("bin/ship.py:12", "app/bin/ship.py"),
        ("scripts\\ship.ps1", "app/scripts/ship.ps1"),
        ("/home/al/app/scripts/ship.sh", "app/scripts/ship.sh"),
        ("~/app/scripts/ship.sh", "app/scripts/ship.sh"),
        ("scripts/check.py", None),
        ("src/main.ts", None),
        ("scripts/*.sh", None),
        ("scripts/<name>.sh", None),
        ("scripts/my_script.sh", None),
        ("scripts/private_keys.sh", None),
        ("scripts/state.json", None),
        ("dist/app.js", None),
        ("https://host.test/scripts/ship.sh", None),
        ("nas:scripts/ship.sh", None),
        ("/opt/other/scripts/ship.sh", None),
        ("../other/ship.sh", None),
        ("React/Next.js", None),
    ],
)
def test_which_paths_count(written, path):
    files = PROJECT | {"app/CLAUDE.md": f"- Ship with `{written}`."}
    assert missing(files) == ([path] if path else [])


def test_memory_alone_shows_no_absence():
    entry = "- Ship with `scripts/ship.sh`, and see memory/gone.md."
    assert missing({"CLAUDE.md": entry, ".gitignore": ""}) == []
    assert missing(WORKSPACE | {"MEMORY.md": entry, ".gitignore": ""}) == []


def test_a_workspace_is_known_by_its_usual_path_or_by_the_files_that_it_has():
    lines = ["~/.openclaw/workspace/bin/a.sh", *(f"/srv/bot/bin/{name}.sh" for name in "bcd")]
    files = {"MEMORY.md": "".join(f"- Run {line} daily.\n" for line in lines)}
    files |= {"bin/b.sh": "ls", "bin/c.sh": "ls", "memory/2026-03-02.md": "- Uses bin/e.sh."}
    assert missing(WORKSPACE | files) == ["bin/a.sh", "bin/d.sh"]


@pytest.mark.parametrize(
    "start",
    [
        "~/.hermes",
        r"%LOCALAPPDATA%\hermes",
        r"$env:LocalAppData\hermes",
        r"C:\Users\ada\AppData\Local\hermes",
    ],
)
def test_only_an_absolute_path_leads_into_a_hermes_home(start):
    memory = f"Run {start}/scripts/a.py daily.\n§\nIn the shop's code, run scripts/b.py."
    assert missing({"memories/MEMORY.md": memory, "scripts/c.py": "pass"}) == ["scripts/a.py"]


@with_models
def test_only_an_entry_that_relies_on_the_file_is_reported(load):
    relying = [
        "Publish with scripts/ship.sh.",
        "scripts/start.py runs migrations, then starts the server.",
        "Never seed by hand; use scripts/seed.py.",
        "Backup script: scripts/backup.sh",
    ]
    others = [
        "We deleted scripts/old.sh.",
        "scripts/pack.sh was renamed.",
        "TODO: write scripts/lint.sh.",
        "Name scripts by their job, e.g. scripts/tidy.sh.",
    ]
    text = "".join(f"- {entry}\n" for entry in (*relying, *others))
    snapshot = load(PROJECT | {"app/CLAUDE.md": f"{text}\n## 2026-03-01\n\n- Use scripts/day.sh."})
    assert flagged(snapshot, "dead-path") == relying
    assert len(set(column(snapshot, "SELECT card FROM findings WHERE rule = 'dead-path'"))) == 1


def test_words_alone_say_what_they_left(load):
    snapshot = load(PROJECT | {"app/CLAUDE.md": "- Publish with scripts/ship.sh."})
    assert flagged(snapshot, "dead-path") == []
    assert "project lacks" in " ".join(column(snapshot, "SELECT text FROM methods"))
