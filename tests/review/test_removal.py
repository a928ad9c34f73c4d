import json

import pytest
from click.testing import CliRunner
from streamlit.testing.v1 import AppTest

import memlens
from memlens import eval as evaluation
from memlens.cli.snapshots import remove as remove_command
from memlens.fixing.writing import write_fix
from memlens.importing.importer import import_paths
from memlens.review.drafting import draft_rules
from memlens.review.guide_rules import GUIDE, write_rule
from memlens.review.removal import quoting, remove
from memlens.review.reviews import REVIEWS
from tests.support.evals import Scripted
from tests.support.fixes import plan_for, tree
from tests.support.reviewing import decided

MARKER = "Quokkaberg"


def worked_on(folder, name, town):
    """An export with a run, cached answers, a review, a rule and a saved test that quote it."""
    claim = f"Prefers the market in {town}."
    snapshot = import_paths([folder({"memories/USER.md": claim})], name)
    probe = {"ask": "Which market?", "stale": [town], "current": ["Turin"]}
    fields = {"id": name, "claim": claim, "correction": "Prefers the market in Turin."}
    scenario = evaluation.build_scenario(fields | {"probes": [probe]})
    check, cache = evaluation.check_memory(scenario, snapshot), evaluation.AnswerCache(export=name)
    result = evaluation.run_scenario(check, Scripted(str), snapshot=snapshot, cache=cache)
    evaluation.save_run(result)
    evaluation.save_scenario(scenario)
    draft_rules(snapshot)
    decided(snapshot, "market", "keep")


def holding(home, text):
    return {path.split("/")[0] for path, data in tree(home).items() if text.encode() in data}


@pytest.fixture(autouse=True)
def two_exports(folder, home):
    worked_on(folder, "mine", MARKER)
    worked_on(folder, "other", "Wombatville")
    assert holding(home, MARKER) == {"snapshots", "answers", "runs", "review", "scenarios"}


def test_removing_everything_leaves_no_byte_of_it_and_all_of_the_others(home):
    write_rule("Ask before booking.")
    assert quoting("mine").summary == "1 run, 1 review, 1 guide rule and 1 saved test"
    remove("mine", with_runs_and_reviews=True)
    assert holding(home, MARKER) == set()
    assert len(holding(home, "Wombatville")) == 5
    assert (len(REVIEWS.read()), len(GUIDE.read())) == (1, 2)


def test_what_was_made_from_its_path_before_it_changed_goes_too(folder, home):
    export = folder({"memories/USER.md": "Takes Zolpidex every night."})
    unstored = memlens.load(export)
    decided(unstored, "Zolpidex", "forget")
    fields = {"id": "pills", "claim": "Takes Zolpidex every night", "apply": "forget"}
    check = evaluation.check_memory(evaluation.build_scenario(fields), unstored)
    evaluation.save_run(evaluation.run_scenario(check, None, snapshot=unstored))
    (export / "memories/MEMORY.md").write_text("Keeps bees.")
    import_paths([export], "pills")
    assert remove("pills", with_runs_and_reviews=True).summary == "1 run and 1 review"
    assert holding(home, "Zolpidex") <= {"scratch"}
    assert len(holding(home, "Wombatville")) == 5


def test_what_was_made_from_another_folder_with_the_same_memory_stays(folder):
    work = memlens.load(folder({"memories/USER.md": "Lives in Leeds.\n§\nSells kites."}))
    decided(work, "Leeds", "keep")
    fields = {"id": "town", "claim": "Lives in Leeds.", "apply": "forget"}
    check = evaluation.check_memory(evaluation.build_scenario(fields), work)
    evaluation.save_run(evaluation.run_scenario(check, None, snapshot=work))
    import_paths([folder({"memories/USER.md": "Lives in Leeds."})], "private")
    assert quoting("private").summary == ""


def test_what_is_kept_can_be_deleted_by_the_commands_that_are_printed(cli, home):
    advice = [line for line in cli("remove", "mine").stderr.splitlines() if "memlens " in line]
    for line in advice:
        assert cli(*line.partition("memlens ")[2].split()).exit_code == 0
    assert (len(advice), len(REVIEWS.read()), len(evaluation.list_runs())) == (2, 1, 1)


def test_a_script_is_not_asked_and_loses_only_the_caches(home):
    result = CliRunner().invoke(remove_command, ["mine", "--json"])
    assert json.loads(result.stdout) == {"removed": "mine"}
    assert "1 run, 1 review" in result.stderr
    assert holding(home, MARKER) == {"runs", "review", "scenarios"}


@pytest.mark.parametrize(("typed", "left"), [("y", 0), ("n", 3)])
def test_a_terminal_is_asked(home, monkeypatch, typed, left):
    monkeypatch.setattr("memlens.cli.snapshots._is_terminal", lambda: True)
    result = CliRunner().invoke(remove_command, ["mine"], input=f"{typed}\n")
    assert "Also delete" in result.output
    assert len(holding(home, MARKER)) == left


def test_the_backups_of_a_fix_are_named_and_kept(folder, home):
    export = folder({"memories/USER.md": "Lives in Numbatford.\n§\nKeeps bees."})
    import_paths([export], "third")
    write_fix(plan_for(export, "Lives in Numbatford."))
    result = CliRunner().invoke(remove_command, ["third", "--with-runs-and-reviews"])
    assert "backups of 1 fix" in result.stderr
    assert "fixes" in holding(home, "Numbatford")


def test_the_form_offers_what_quotes_it(home):
    app = AppTest.from_string(
        "from memlens.store import catalog\n"
        "from memlens.ui.importing.removal import removal_form\n"
        "if catalog.exists('mine'): removal_form(catalog.open_snapshot('mine').manifest)",
        default_timeout=60,
    ).run()
    app.session_state["answered"] = MARKER
    app.checkbox[0].check()
    app.button[0].click().run()
    assert holding(home, MARKER) == set()
    assert "answered" not in app.session_state


def test_a_saved_test_stays_while_another_import_holds_its_claim(folder):
    assert len(quoting("mine").scenarios) == 1
    import_paths([folder({"memories/USER.md": f"Prefers the market in {MARKER}."})], "later")
    assert quoting("mine").scenarios == []
