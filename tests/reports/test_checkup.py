import json

import pytest
from memlens.loaders.openclaw import stock

from memlens.importing.importer import import_paths
from memlens.reports.checkup import checkup
from memlens.store import catalog
from tests.support.helpers import hermes_session, with_models
from tests.support.screens import shown

SKILL = "---\nname: brew\ndescription: Brews tea.\n---\n- Warm the pot first.\n- Pour slowly."
WORKSPACE = {"AGENTS.md": "Be brief.", "SOUL.md": "Be kind.", "IDENTITY.md": "- **Name:** Pip"}


def hermes(size):
    return {"memories/MEMORY.md": "Keeps bees.\n§\n" + ("Grows plums " * 300)[: size - 15] + "."}


def index(lines, project="orchard"):
    text = "".join(f"- Row {n} has plums.\n" for n in range(lines))
    return {f"projects/-home-ada-{project}/memory/MEMORY.md": text}


def prose(size):
    return ("The orchard has plums and pears. " * 700)[: size - 1] + "."


def full(snapshot):
    return [
        f"{p.headline}. {p.detail}" for p in checkup(snapshot).problems if p.rule == "over-budget"
    ]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (hermes(2156), "98% full. It holds 2,156 of 2,200 characters. Hermes is about to refuse"),
        (hermes(2199), "99% full"),
        (hermes(2200), "100% full. It holds 2,200 of 2,200 characters. Hermes refuses"),
        (hermes(2300), "over its budget. It holds 2,300 of 2,200 characters. Hermes still sends"),
        (index(186), "93% full. It holds 186 of 200 lines. Claude Code is about to stop loading"),
        (WORKSPACE | {"MEMORY.md": prose(19_000)}, "MEMORY.md is 95% full"),
        (
            WORKSPACE
            | dict.fromkeys(("AGENTS.md", "SOUL.md", "TOOLS.md", "MEMORY.md"), prose(14_000)),
            "of 60,000 characters. The files that load last are about to be cut.",
        ),
    ],
)
def test_a_tight_budget_is_a_finding_and_a_warning(load, files, words):
    snapshot = load(files)
    [finding] = full(snapshot)
    [warning] = [f.warning for f in checkup(snapshot).loading.starts[0].loaded if f.warning]
    assert words in finding and finding.endswith(warning)


@pytest.mark.parametrize(
    "files",
    [
        hermes(1970),
        hermes(2156) | {"config.yaml": "memory:\n  memory_char_limit: 4000"},
        hermes(2156) | {"config.yaml": "memory:\n  memory_enabled: false"},
        index(179),
    ],
)
def test_a_budget_with_room_is_no_finding(load, files):
    assert full(load(files)) == []


def test_each_project_has_its_own_budget_and_what_is_cut_never_loads(load):
    snapshot = load(
        index(3, "apiary") | index(204) | {"CLAUDE.md": "Be brief.", "settings.json": {}}
    )
    loading = checkup(snapshot).loading
    everyone, fullest, other = loading.starts
    assert [file.name for file in everyone.loaded] == ["CLAUDE.md"]
    assert "orchard" in fullest.title and "apiary" in other.title
    assert fullest.loaded[0].size.endswith("204 of 200 lines, over its budget")
    [unloaded] = loading.never
    assert unloaded.entries == 4 and "Only the first 200 lines" in unloaded.reason
    assert full(snapshot) == []


@pytest.mark.parametrize("notes", [{}, {"MEMORY.md": "- Ada rows."}])
def test_a_first_run_script_and_a_blank_form_are_warned_of_once_in_use(load, monkeypatch, notes):
    form = "- What should I call you?"
    monkeypatch.setattr(stock, "_known", lambda: stock.fingerprints("USER.md", form))
    files = WORKSPACE | notes | {"BOOTSTRAP.md": "Introduce yourself.", "USER.md": form}
    [start] = checkup(load(files)).loading.starts
    warned = [file.name for file in start.loaded if file.warning]
    assert warned == ["USER.md", "BOOTSTRAP.md"] * bool(notes)


def test_a_file_that_is_no_longer_sent_never_loads(load):
    config = {"meta": {"lastTouchedVersion": "2026.9.6"}, "agents": {"defaults": {}}}
    files = {f"workspace/{name}": text for name, text in WORKSPACE.items()}
    snapshot = load(files | {"openclaw.json": config, "workspace/TOOLS.md": "- The NAS is alder."})
    [unloaded] = checkup(snapshot).loading.never
    assert "TOOLS.md. OpenClaw stopped sending" in unloaded.sentence()


def test_memories_are_counted_apart_everywhere(cli, folder, visit):
    files = {"skills/brew/SKILL.md": SKILL, "SOUL.md": "Be kind to the bees."}
    printed = cli("import", folder(hermes(40) | files), "--name", "mine").stdout
    assert "2 current memories and no conversations. Also 4 entries in skills" in printed
    [row] = json.loads(cli("list", "--json").stdout)
    assert (row["claims"], row["memories"]) == (6, 2)
    assert "2 memories" in cli("list").stdout
    assert "2 memories" in shown(visit("import"))
    assert "2 current memories" in shown(visit("overview"))


def test_daily_notes_and_a_key_in_code_are_not_memories(load):
    memory = f"- Keeps bees.\n\n```\nexport API_KEY=sk-{'aB3dE9' * 6}\n```\n"
    notes = {"MEMORY.md": memory, "memory/2026-03-01.md": "- Ada prefers plums."}
    read = checkup(load(WORKSPACE | notes)).read
    assert (read.memories, read.notes) == (1, 1)


def test_an_older_manifest_does_not_call_its_entries_memories(cli, folder, home):
    import_paths([folder(hermes(40))], "mine")
    [path] = [path for path in home.rglob("*.json") if '"fingerprint"' in path.read_text()]
    stored = json.loads(path.read_text())
    del stored["memories"]
    path.write_text(json.dumps(stored))
    assert "2 entries" in cli("list").stdout
    assert checkup(catalog.open_snapshot("mine")).read.memories == 2


def test_no_findings_says_what_was_not_checked(cli, folder):
    files = {
        "memories/MEMORY.md": "Deploys with scripts/ship.sh.",
        "config.yaml": "memory:\n  provider: honcho",
        "sessions.jsonl": b"\xff\x00",
    }
    printed = cli("check", folder(files)).stdout
    verdict, gaps = printed.split("Not checked:")
    assert "No findings in what could be checked." in verdict and "tidy" not in verdict
    for gap in ("no conversations", "no project files", "What Honcho", "words alone", "sessions.j"):
        assert gap in gaps


@with_models
def test_a_whole_export_has_no_gaps(cli, folder):
    turns = [
        ("user", "I keep bees."),
        {"action": "add", "target": "user", "content": "Keeps bees."},
    ]
    files = {"memories/USER.md": "Keeps bees.", "s.jsonl": hermes_session(turns)}
    printed = cli("check", folder(files | {"config.yaml": "_config_version: 45\n"})).stdout
    assert "No findings.\n" in printed and "Not checked" not in printed


def test_a_card_lists_every_place_in_file_order(cli, folder, visit):
    export = folder(index(240))
    printed = cli("check", export).stdout
    assert printed.index("line 201 (cut by a budget): “Row 200") < printed.index("line 202 (")
    assert "MEMORY.md, lines 226–240" in printed and "Row 239" not in printed
    assert "line 240 (cut by a budget): “Row 239" in cli("check", export, "--all").stdout
    import_paths([export])
    text = shown(visit("overview"))
    assert "240 of 200 lines" in text and "Row 229 has plums." in text


def test_repeats_share_a_line_secrets_stay_masked_and_clutter_points_to_tidy(cli, folder):
    export = folder({"a.md": "- Keeps bees.\n" * 3 + "- The wifi password is marmalade42."})
    printed = cli("check", export).stdout
    assert "a.md, lines 1–3 (may be loaded): “Keeps bees.”" in printed
    assert "“The wifi password is •" in printed and "marmalade42" not in printed
    assert "memlens tidy" in printed
