import json
import re
import shlex
import sqlite3
import sys
from contextlib import closing

import pytest

from memlens.context import Session, context_builder
from memlens.errors import MemlensError
from memlens.eval import build_scenario
from memlens.fixing.plan import plan_fix
from memlens.fixing.undoing import undo_fix
from memlens.fixing.writing import write_fix
from memlens.importing.importer import import_paths
from memlens.loaders import layouts, loaders
from memlens.review.guide_rules import write_rule
from memlens.testing import check_layout
from memlens.ui.frame.address import setting
from tests.support.helpers import DATA, ROOT, claim, texts, write_files
from tests.support.screens import PAGES, labelled, shown

# The manual's own example, so that it cannot drift from what works.
MANUAL = (ROOT / "docs/contributing/vendors.md").read_text("utf-8")
EXAMPLE, SUITE = (
    re.search(rf"```{kind}\n(.*?)```", MANUAL, re.S)[1] for kind in ("python", "yaml")
)
PRO = EXAMPLE + re.findall(r"```python\n(.*?)```", MANUAL, re.S)[2]
RELEASED_EXAMPLE = (DATA / "released-loader.py.txt").read_text("utf-8")
ACME = """
import pathlib, re, sys
facts, (action, _, message) = pathlib.Path("acme-facts.txt"), sys.argv[1:]
if action == "tell":
    facts.write_text(facts.read_text().replace("Listens on port 5432.", message))
print(*(re.findall("[0-9]+", facts.read_text())[:1] or ["I don't know."]))
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    def package(source):
        files = {
            "acme_memlens/__init__.py": source,
            "acme_memlens/suite.yaml": SUITE,
            "acme-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: acme\nVersion: 1\n",
            "acme-1.dist-info/entry_points.txt": "[memlens.loaders]\nacme = acme_memlens:LOADER\n",
        }
        monkeypatch.syspath_prepend(write_files(tmp_path / "site", files))
        loaders.cache_clear()

    yield package
    sys.modules.pop("acme_memlens", None)
    loaders.cache_clear()


def test_a_loader_for_the_last_release_shows_on_every_page(install, folder, visit):
    install(RELEASED_EXAMPLE)
    facts = ["Lives in Oslo.", "Keeps bees.", "Keeps bees"]
    snapshot = import_paths([folder({"acme.json": {"acme_facts": facts}})])
    expected = {
        "import": "Choose **Export** in Acme's settings.",
        "overview": "Acme. Read 1 of 1 file: 3 current memories",
        "memories": "Acme facts · acme.json",
        "provenance": "Every fact is sent with each session.",
        "overlap": "1 of 2 statements is stored more than once",
        "context": "is given 43 characters, with 3 memories",
        "history": "say when anything was remembered",
        "compare": "A cloud profile.",
        "eval": "acme.json",
        "review": "Keeps bees",
    }
    for page in PAGES:
        app = visit(page, correct=claim(snapshot, "Lives")["id"], **setting(page, assistant="Acme"))
        if page == "eval":
            labelled(app.text_input, "What is true").set_value("Lives in Turin.").run()
            labelled(app.button, "Find the copies").click().run()
        assert expected[page] in shown(app)


@pytest.mark.parametrize(
    "source", ["raise ImportError('no acme')", "LOADER = 1", EXAMPLE.replace('"acme"', '"hermes"')]
)
def test_a_broken_loader_is_left_out_with_a_warning(install, capsys, source):
    install(source)
    assert (layouts()["hermes"].title, "acme" in layouts()) == ("Hermes", False)
    assert "the loader “acme” was left out" in capsys.readouterr().err


@pytest.fixture
def acme(install, folder):
    install(EXAMPLE)
    return folder({"acme-facts.txt": "Listens on port 5432.\nKeeps bees.\n"})


def test_the_manuals_vendor_keeps_the_contract(acme):
    check_layout("acme", acme)


@pytest.mark.parametrize(
    ("right", "wrong", "problem"),
    [
        ('f"`{FILE}`"', '"`facts.md`"', "is kept in “facts.md”"),
        ("(FACTS,), stuck", "(), stuck", "“facts” 0 times"),
        ('Part("memory"', 'Part("attic"', "`lane` is 'attic'"),
        ('"conversation", "memory"', '"conversation", "notes"', "has an empty end"),
        ('"conversation", "memory"', '"memory", "memory"', "does not lead down"),
        ('"docs", "You tell it"', '"guessed", "You tell it"', "is known as 'guessed'"),
    ],
)
def test_the_contract_finds_a_wrong_map(install, folder, right, wrong, problem):
    install(EXAMPLE.replace(right, wrong))
    with pytest.raises(AssertionError, match=problem):
        check_layout("acme", folder({"acme-facts.txt": "Keeps bees.\n"}))


def test_a_plug_in_is_fixed_in_its_own_syntax(acme, cli):
    change = ["--claim", "Listens on port 5432.", "--correction", "Listens on port 6432."]
    cli("fix", *change, "--export", acme, "--write")
    assert (acme / "acme-facts.txt").read_text() == "Listens on port 6432.\nKeeps bees.\n"


def test_a_plug_in_takes_the_guide(acme, cli):
    cli("guide", "approve", write_rule("Be brief.").id, "--yes")
    assert cli("guide", "write", acme, "--yes").exit_code == 0
    *facts, rule = (acme / "acme-facts.txt").read_text().splitlines()
    assert (facts, rule.endswith("Be brief.")) == (["Listens on port 5432.", "Keeps bees."], True)


def test_a_plug_ins_software_is_told_and_asked(acme, cli, folder):
    scenario = {
        "id": "port",
        "claim": "Listens on port 5432.",
        "correction": "Listens on port 6432.",
        "apply": "tell",
        "checked": True,
        "probes": [{"ask": "Which port?", "current": ["6432"], "stale": ["5432"]}],
    }
    files = folder({"port.yaml": scenario, "acme.py": ACME})
    live = ["--answerer", "acme", "--program", shlex.join([sys.executable, str(files / "acme.py")])]
    [result] = json.loads(
        cli("eval", files / "port.yaml", "--export", acme, *live, "--json").stdout
    )
    assert result["verdict"] == "propagated"
    assert "5432" in (acme / "acme-facts.txt").read_text()


def test_the_suite_runs_on_a_plug_ins_layout(acme, cli):
    report = json.loads(
        cli("suite", "copy", "--layout", "acme", "--answerer", "none", "--json").stdout
    )
    assert {(case["layout"], case["as_planted"]) for case in report["scenarios"]} == {
        ("acme", True)
    }


def test_a_layout_whose_package_is_gone_is_never_edited_and_its_sessions_say_so(acme):
    snapshot = import_paths([acme])
    sys.path.pop(0)
    loaders.cache_clear()
    scenario = build_scenario({"id": "bees", "claim": "Keeps bees.", "apply": "forget"}, "test")
    plan = plan_fix(scenario, snapshot)
    assert (plan.edits, list(plan.steps)) == ([], ["acme"])
    assert "“acme” is not installed" in context_builder(snapshot, Session()).build("").notes[0]


def in_store(export, script):
    with closing(sqlite3.connect(export / "acme.db")) as database:
        database.executescript(script)


@pytest.fixture
def pro(folder):
    filler = "".join(f"Jar {number} holds plums.\n" for number in range(12))
    export = folder({"acme-facts.txt": f"Lives in Oslo.\n{filler}Keeps bees.\n"})
    in_store(
        export,
        """CREATE TABLE notes (id INTEGER PRIMARY KEY, text); CREATE TABLE log (chat, said, note);
           INSERT INTO notes VALUES (1, 'Lives in Oslo.'), (2, 'Plays chess.');
           INSERT INTO log VALUES ('a', 'I play chess.', 2);""",
    )
    return export


def forget_oslo(export):
    scenario = build_scenario({"id": "a", "claim": "Lives in Oslo.", "apply": "forget"}, "test")
    write_fix(plan := plan_fix(scenario, import_paths([export])))
    return plan


def test_the_manuals_budget_store_and_log_work_together(install, pro):
    install(PRO)
    check_layout("acme", pro)
    snapshot = import_paths([pro])
    assert (claim(snapshot, "Keeps")["reach"], claim(snapshot, "Plays")["basis"]) == (
        "cut",
        "logged",
    )
    forget_oslo(pro)
    assert texts(import_paths([pro]), "text NOT LIKE 'Jar%'") == ["Keeps bees.", "Plays chess."]


def test_the_contract_finds_a_mistake_that_only_a_damaged_file_reaches(install, folder):
    install(
        EXAMPLE.replace("if line.strip():", "if line.endswith('.') or (line and out.warn(line)):")
    )
    with pytest.raises(AssertionError, match="missing 2 required"):
        check_layout(
            "acme", folder({"acme-facts.txt": "Lives in Oslo.\nKeeps bees and a few hens.\n"})
        )


def test_an_undo_that_the_store_did_not_carry_out_is_refused(install, pro):
    install(PRO.replace("for id_ in ids:", "for id_ in ():"))
    plan = forget_oslo(pro)
    in_store(pro, "INSERT INTO notes VALUES (9, 'Skis.')")
    with pytest.raises(MemlensError, match="could not restore acme"):
        undo_fix(plan.source)


@pytest.mark.parametrize(
    ("right", "wrong", "problem"),
    [
        ("time=None, action", "when=None, action", "unexpected keyword argument 'when'"),
        ('action="add"', 'action="update"', "`action` is 'update', not one of"),
        ('"user"', '"human"', "`speaker` is 'human', not one of"),
        ('reach="retrievable"', 'reach="always"', "`reach` is 'always', not one of"),
        ("for id_ in ids:", "for id_ in ():", "did not put a text back"),
        ("budget=lambda destination: FACTS.budget", "budget=200", "is a function"),
    ],
)
def test_the_contract_names_a_newcomers_mistake(install, pro, right, wrong, problem):
    install(PRO.replace(right, wrong))
    with pytest.raises(AssertionError, match=problem):
        check_layout("acme", pro)
