import json

import pytest

from memlens.eval import read_scenario
from memlens.fixing.source import SourceFolder
from memlens.fixing.undoing import undo_fix
from memlens.review import guide_rules
from tests.support.helpers import with_models
from tests.support.reviewing import imported


@pytest.fixture
def export(tmp_path):
    return imported(tmp_path / "home", "Lives in Oslo.", "Lives in Turin.", "Prefers tea.").name


def document(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@with_models
def test_from_the_queue_to_a_scenario(cli, export):
    waiting = {row["claim"]: row for row in document(cli("review", "queue", export, "--json"))}
    first = waiting["Lives in Oslo."]
    assert first["findings"] == ["conflict"]
    cli("review", "decide", export, "correct", first["id"], "--wording", "Lives in Turin.")
    edit = ("review", "edit", export, "Oslo", "--set", "scope=Until May", "--verified", "--json")
    shown = document(cli(*edit))
    assert (shown["state"], shown["edited"]) == ("to fix", ["scope", "last_verified"])
    scenario = read_scenario(cli("review", "scenario", export, "Oslo").stdout_bytes, "s.yaml")
    assert (scenario.correction, scenario.apply) == ("Lives in Turin.", "every-copy")
    assert "| Scope supported (edited) | Until May |" in cli("review", "export", export).stdout
    cli("review", "remove", shown["id"])
    assert "Until May" not in cli("review", "show", export, "Oslo").stdout


@with_models
def test_a_group_is_decided_at_once(cli, export):
    saved = document(cli("review", "decide", export, "ask", "--finding", "conflict", "--json"))
    assert len(saved) == 2
    assert document(cli("review", "queue", export, "--json")) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "Lives"], "Several memories match"),
        (["show", "Narnia"], "No memory or review"),
        (["edit", "Oslo", "--set", "colour=red"], "The fields are"),
        (["edit", "Oslo", "--run", "last"], "no run"),
        (["decide", "keep"], "Name a claim"),
        (["scenario", "Oslo"], "Decide about it first"),
    ],
)
def test_bad_input_names_its_cause(cli, export, arguments, message):
    result = cli("review", arguments[0], export, *arguments[1:])
    assert result.exit_code == 2 and message in result.stderr


def test_a_rule_is_shown_and_approved_before_it_is_exported(cli, export):
    [rule] = document(cli("guide", "draft", export, "--json"))
    assert rule["line"] in cli("guide", "approve", rule["id"]).stdout
    assert cli("guide", "export").exit_code == 2
    cli("guide", "approve", rule["id"], "--yes")
    whole = cli("guide", "export", "--for", "hermes", "--export", export, "--whole-file").stdout
    assert whole.startswith("Lives in Oslo.") and whole.endswith(f"\n§\n{rule['line']}\n")
    assert "Choose from" in cli("guide", "export", "--for", "nobody").stderr


def test_a_draft_is_not_called_approved(cli):
    said = cli("guide", "add", "Be brief.").stdout + cli("guide", "show", "rule-").stdout
    assert said.count("(draft)\nBe brief.") == 2 and "Approved" not in said


def test_a_guide_fails_if_every_rule_is_left_out(cli, tmp_path):
    full = imported(tmp_path / "full", "Keeps bees" + ", and more bees" * 88).name
    rule = guide_rules.write_rule("Be brief.")
    guide_rules.approve(rule.id, rule.line)
    for call in (("write", full, "--yes"), ("export", "--for", "hermes", "--export", full)):
        result = cli("guide", *call)
        assert result.exit_code == 2 and "Every approved rule was left out" in result.stderr


def test_a_guide_is_written_only_when_confirmed_and_can_be_undone(cli, export, tmp_path):
    home = tmp_path / "home"
    profile = home / "memories" / "USER.md"
    before = profile.read_bytes()
    rule = guide_rules.write_rule("Be brief.")
    assert "Nothing to change" in cli("guide", "write", export, "--yes").stdout
    guide_rules.approve(rule.id, rule.line)
    assert f"+{rule.line}" in cli("guide", "write", export).stdout
    assert profile.read_bytes() == before
    cli("guide", "write", export, "--yes")
    assert profile.read_bytes() == before + f"\n§\n{rule.line}".encode()
    assert "changed since" in cli("guide", "write", export, "--yes").stderr
    undo_fix(SourceFolder.at(home))
    assert profile.read_bytes() == before
