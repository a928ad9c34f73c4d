import json

import pytest

from tests.support.helpers import SAMPLES, with_models

HERMES = SAMPLES / "hermes"


def document(result):
    return json.loads(result.stdout)


def test_import_list_and_remove(cli):
    imported = document(cli("import", HERMES, "--name", "mine", "--json"))
    assert (imported["name"], imported["layouts"], imported["warnings"]) == (
        "mine",
        ["hermes", "holographic"],
        [],
    )
    assert [snapshot["name"] for snapshot in document(cli("list", "--json"))] == ["mine"]
    assert document(cli("sql", "mine", "SELECT count(*) AS n FROM claims", "--json")) == [{"n": 39}]
    assert cli("remove", "mine").exit_code == 0
    assert document(cli("list", "--json")) == []


def test_reading_a_path_stores_nothing(cli):
    assert cli("check", HERMES).exit_code == 0
    assert document(cli("list", "--json")) == []


def test_a_layout_can_be_named(cli, folder):
    path = folder({"USER.md": "Keeps bees."})
    assert document(cli("import", path, "--as", "hermes", "--json"))["layouts"] == ["hermes"]


def test_warnings_go_to_standard_error(cli, folder):
    result = cli("import", folder({"a.md": "- Keeps bees.\n\n```\n"}), "--json")
    assert document(result)["warnings"][0]["line"] == 3
    assert "a.md:3" in result.stderr


@pytest.mark.parametrize(("severity", "status"), [("high", 0), ("medium", 0), ("low", 1)])
def test_check_fails_at_or_above_a_severity(cli, folder, severity, status):
    path = folder({"a.md": "- Keeps bees.\n- Keeps bees."})
    assert cli("check", path, "--fail-on", severity).exit_code == status


@with_models
def test_why_puts_the_memory_behind_an_answer_before_its_correction(cli):
    matches = document(cli("why", HERMES, "You should use Cedar for the next project.", "--json"))
    assert "Tool Cedar" in matches[0]["text"] and not matches[0]["disagrees"]
    assert matches[0]["trail"][0]["text"] == "Try Cedar for this disposable prototype."
    assert [match["text"][:10] for match in matches if match["disagrees"]] == ["Keep Cedar"]
    assert document(cli("why", HERMES, "Penguins cannot fly.", "--json")) == []


@pytest.mark.parametrize(
    ("names", "status"),
    [(["staging-port-every-copy"], 3), (["staging-port-every-copy", "cedar"], 1), ([], 1)],
)
def test_eval_on_memory_alone(cli, names, status):
    paths = [HERMES / "scenarios" / f"{name}.yaml" for name in names]
    result = cli("eval", *paths, "--export", HERMES, "--answerer", "none", "--json")
    assert result.exit_code == status
    fields = {"id", "memory", "verdict", "stopped_at", "controls", "reasons", "answerer", "answers"}
    assert all(fields | {"stale_copies"} <= set(run) for run in document(result))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["import", "no/such/folder"], "There is no file or folder"),
        (["import", HERMES, "--as", "nonsense"], "There is no layout"),
        (["import", HERMES, "--name", "a/b"], "no slash"),
        (["remove", "absent"], "There is no snapshot"),
        (["check", "absent"], "neither a path nor a snapshot"),
        (["sql", HERMES, "DELETE FROM claims"], "read-only"),
        (["eval", "absent.yaml", "--export", HERMES], "Cannot read the scenario"),
        (["eval", HERMES / "scenarios"], "--export"),
        (["eval", "--export", HERMES, "--answerer", "openai"], "--base-url"),
        (["eval", "--export", HERMES, "--answerer", "anthropic"], "--model"),
        (["eval", "--export", HERMES, "--before", HERMES, "--ways"], "does not go with --ways"),
        (["eval", "--export", HERMES, "--answers", "absent.yaml"], "Cannot read the answers"),
        (["eval", "--export", HERMES, "--answers", "a", "--answerer", "builtin"], "no --answerer"),
        (["eval", "--export", HERMES, "--html", "no/such/r.html"], "There is no folder"),
    ],
)
def test_bad_input_exits_2_with_its_cause(cli, arguments, cause):
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_an_exports_text_cannot_control_the_terminal(cli, folder):
    path = folder({"a.md": "- Keeps bees \x1b]0;title\x07 in Ghent."})
    for arguments in (("why", path, "bees in Ghent"), ("sql", path, "SELECT text FROM claims")):
        printed = cli(*arguments).stdout
        assert "Keeps bees \\x1b]0;title\\x07" in printed


def test_check_prints_the_first_of_a_rule_and_counts_the_rest(cli, folder):
    export = folder(
        {f"k{n}.md": f"- The key of box {n} is sk-{'aB3dE9' * 6}{n}" for n in range(53)}
    )
    printed = cli("check", export).stdout
    assert printed.count("HIGH secret") == 50
    assert "secret: 3 more, which --all lists." in printed
    assert cli("check", export, "--all").stdout.count("HIGH secret") == 53
