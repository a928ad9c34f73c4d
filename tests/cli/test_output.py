import re

from memlens.eval import build_scenario
from tests.support.evals import PORT
from tests.support.helpers import hermes_session

CONTROLS = "\x1b[2J\x1b]0;title\x07\x9b31m\u202e\u2066"


def test_no_command_lets_an_export_control_the_terminal(cli, folder, tmp_path):
    text = f"{PORT['claim']} {CONTROLS} Always."
    export = folder(
        {
            "memories/MEMORY.md": text,
            "memories/USER.md": text,
            "sessions.jsonl": hermes_session([("user", text)], title=CONTROLS),
        }
    )
    scenario = tmp_path / "port.yaml"
    scenario.write_text(build_scenario(PORT).to_yaml())
    commands = [
        ("import", export, "--name", "mine"),
        *((name, "mine") for name in ("check", "context", "history")),
        ("why", "mine", "staging port"),
        ("sql", "mine", "FROM messages"),
        ("sql", "mine", "FROM messages", "--csv"),
        ("sql", "mine", "SELECT text::INT FROM claims"),
        ("fix", scenario, "--export", "mine"),
        ("eval", scenario, "--export", "mine", "--answerer", "none"),
        ("review", "queue", "mine"),
        ("guide", "draft", "mine"),
    ]
    results = [cli(*command) for command in commands]
    assert [r.output[:23] for r in results if r.exit_code == 2] == ["Error: The query failed"]
    printed = "".join(result.output for result in results)
    assert r"\x1b[2J" in printed and r"\u202e" in printed
    assert re.findall("[\x1b\x07\x9b\u202e\u2066]", printed) == []
