import shlex

from tests.integration.live.runs import PROVEN, grades, outcome, replay
from tests.integration.live.scripts import CLAIM, assistant
from tests.integration.model_server import model_server
from tests.integration.programs import NEW_OPENCLAW, installed
from tests.support.helpers import json_server, write_files

FILES = {"AGENTS.md": "- Be brief.\n", "SOUL.md": "Calm.\n", "MEMORY.md": f"- {CLAIM}\n"}


def options(folder):
    script = installed(f"openclaw-{NEW_OPENCLAW}") / "node_modules/openclaw/openclaw.mjs"
    program = shlex.join(map(str, (installed("node-24") / "bin/node", script)))
    return "--export", write_files(folder / "workspace", FILES), "--program", program


def test_a_correction_reaches_new_sessions_that_have_no_outward_tool(cli, tmp_path):
    def saving(correction, _prompt):
        return [("write", {"path": "MEMORY.md", "content": f"- {correction}\n"})]

    with model_server(assistant(saving)) as (server, requests):
        result = replay(cli, tmp_path, "openclaw", *options(tmp_path), server=server)
    assert grades(result) == PROVEN
    assert outcome(result) == ("clean", "propagated", None)
    tools = {tool["function"]["name"] for request in requests for tool in request.get("tools", [])}
    assert tools <= {"read", "write", "edit", "apply_patch", "memory_search", "memory_get"}
    assert (tmp_path / "workspace/MEMORY.md").read_text() == FILES["MEMORY.md"]


def test_a_server_error_is_no_answer(cli, tmp_path):
    with json_server(lambda _: (400, {"error": {"message": "No such model."}})) as (server, _):
        result = replay(cli, tmp_path, "openclaw", *options(tmp_path), server=server, probes=[])
    assert outcome(result) == ("unknown", "inconclusive", None)
    assert "OpenClaw" in result["live"]["unfinished"]
