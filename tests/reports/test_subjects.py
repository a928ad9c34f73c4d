import json

import pytest

from memlens.importing.importer import import_paths
from memlens.reports.subjects import about, is_subject, like
from memlens.ui.frame.address import setting
from tests.support.helpers import with_models
from tests.support.screens import labelled, shown

TOOLS = """# TOOLS.md - Local Notes

## Examples

```markdown
### SSH

- home-server → 192.168.1.100, user: admin

### Alder
- alder → `ines@alder.example.org` (`10.0.0.41`), port 22
- OS: Debian 12
```

The printer is upstairs.
"""
MEMORY = """# Memory
- The alderman visits on Fridays.
- See [the dashboard](https://example.org/alder/status).

| Host | Disk |
|---|---|
| alder | 4 TB |
| birch | 2 TB |

## 2026-02-10
- Alder got a new fan.
"""
FILES = {
    "AGENTS.md": "Be brief.",
    "SOUL.md": "Be kind.",
    "TOOLS.md": TOOLS,
    "MEMORY.md": MEMORY,
    "memory/alder.md": "- The power supply is loud.",
    "memory/2026-01-05.md": "- Alder lives in the cellar.",
    "memory/2026-03-01.md": "- Alder lives in the attic.",
    "skills/backup/SKILL.md": "```sh\nrsync -a ~/photos alder:/srv\n```",
}


def test_a_subject_is_found_everywhere_and_the_newest_is_first(load):
    mentions = about(load(FILES), "alder")
    places = [(mention.memory.path, mention.memory.line) for mention in mentions]
    assert places[:3] == [
        ("memory/2026-03-01.md", 1),
        ("MEMORY.md", 11),
        ("memory/2026-01-05.md", 1),
    ]
    assert sorted(places[3:-1]) == [
        ("MEMORY.md", 3),
        ("MEMORY.md", 7),
        *(("TOOLS.md", line) for line in (10, 11, 12)),
        ("memory/alder.md", 1),
        ("skills/backup/SKILL.md", 2),
    ]
    assert mentions[1].label == "10 February 2026, by its heading"
    assert {mention.label for mention in mentions[3:-1]} == {"Undated"}
    assert mentions[-1].is_partial and "alderman" in mentions[-1].memory.text


def test_nothing_about_a_subject_is_left_out(cli, folder):
    code = "".join(f"ping birch -c {n}\n" for n in range(70))
    export = folder({"a.md": f"- Birch is in Ghent.\n- Birchwood burns.\n\n```\n{code}```"})
    printed = cli("why", export, "birch").stdout
    assert "71 entries in 1 file" in printed and "ping birch -c 69" in printed
    assert "Only inside a longer word: 1 more, which --all shows." in printed
    rows = json.loads(cli("why", export, "birch", "--json").stdout)
    assert [(row["is_line"], row["partial"]) for row in (rows[0], rows[1], rows[71])] == [
        (False, False),
        (True, False),
        (False, True),
    ]


def test_code_has_the_reach_of_its_own_part_of_a_file(load):
    skill = "---\nname: ship\ndescription: Ships it.\n---\n```\nssh alder\n```"
    soul = "Be kind. " * 1700 + "\n\n```\nping alder\n```\n\n" + "Be brief. " * 900
    files = {"memories/MEMORY.md": "Keeps bees.", "skills/ship/SKILL.md": skill, "SOUL.md": soul}
    reaches = {m.memory.text: m.memory.reach for m in about(load(files), "alder")}
    assert reaches == {"ssh alder": "retrievable", "ping alder": "cut"}


def finds_the_fenced_fact(cli, folder):
    printed = cli("why", folder(FILES), "alder is at 10.0.0.41").stdout
    assert "10.0.0.41" in printed.splitlines()[0]
    assert "TOOLS.md, line 11 (in every session)" in printed.splitlines()[1]


def test_a_sentence_is_found_in_a_fence_on_words(cli, folder):
    finds_the_fenced_fact(cli, folder)


@with_models
def test_a_sentence_is_found_in_a_fence(cli, folder):
    finds_the_fenced_fact(cli, folder)


def test_a_sentence_counts_its_weaker_matches(cli, folder, load):
    files = {"a.md": "".join(f"- Hive {n} stands in the orchard.\n" for n in range(60))}
    matches = like(load(files), "Hive 7 stands in the orchard.")
    assert matches.best[0].memory.text == "Hive 7 stands in the orchard."
    assert len({match.memory for match in matches.best + matches.others}) == 60
    arguments = ("why", folder(files), "Hive 7 stands in the orchard.")
    assert f"{len(matches.others)} more, which --all shows" in cli(*arguments).stdout
    assert cli(*arguments, "--all").stdout.count("a.md, line") == 60


@pytest.mark.parametrize("text", ["alder", "my sister", "Ines de Vries", "10.0.0.41", "王伟"])
def test_a_name_is_a_subject(text):
    assert is_subject(text)


@pytest.mark.parametrize("text", ["Lives in Oslo", "Keeps bees.", "alder is at 10.0.0.41", " "])
def test_a_sentence_is_not(text):
    assert not is_subject(text)


def test_the_pages_search_by_subject(folder, visit):
    import_paths([folder(FILES)])
    app = visit("memories", **setting("memories", search="alder"))
    assert "11 entries in 6 files, newest first, and the 8 undated last." in shown(app)
    assert app.button[0].label.startswith("Alder lives in the attic")
    labelled(app.button, "rsync").click().run()
    assert "skills/backup/SKILL.md, line 2" in shown(app)
    app = visit("overview")
    app.text_input[0].set_value("alder is at 10.0.0.41")
    labelled(app.button, "Find out why").click().run()
    assert "TOOLS.md, line 11" in shown(app)
