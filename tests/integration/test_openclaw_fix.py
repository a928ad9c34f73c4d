"""What OpenClaw sends after its memory was corrected: from outside, and in memlens's way."""

import re
import shlex
from datetime import UTC, datetime, timedelta

import pytest

from memlens.errors import MemlensError
from memlens.fixing import locks
from memlens.fixing.undoing import undo_fix
from memlens.fixing.writing import write_fix
from tests.integration.model_server import model_server, said, text_of
from tests.integration.programs import NEW_OPENCLAW, configure_openclaw, gateway, openclaw
from tests.support.fixes import plan_for
from tests.support.helpers import write_files

OLD, NEW = "Sells honey at 90 kroner a jar.", "Sells honey at 120 kroner a jar."
HIVES, WAX = "Keeps twelve hives.", "Makes candles of the wax."
TOOLS = {"tools": {"allow": ["read", "edit"]}}
ORDER = re.compile(r"In (\S+), change “(.*?)”.*? to “(.*?)”", re.DOTALL)


def obey(request):
    """A model that does as its last message says."""
    for message in reversed(request["messages"]):
        text = text_of(message)
        if message["role"] in ("tool", "assistant") or not request.get("tools"):
            break
        if order := ORDER.search(text):
            return "edit", {"path": order[1], "edits": [{"oldText": order[2], "newText": order[3]}]}
    return "Done."


class Agent:
    def __init__(self, state, address, requests):
        self.state, self.address, self.requests = state, address, requests
        self.workspace = write_files(
            state / "workspace", {"MEMORY.md": f"- {OLD}\n- Keeps bees.\n"}
        )
        self.memory = self.workspace / "MEMORY.md"
        self.options = ["--local"]
        configure_openclaw(state, NEW_OPENCLAW, address, TOOLS)

    def run(self, *arguments):
        return openclaw(self.state, NEW_OPENCLAW, *arguments)

    def tell(self, message):
        """Returns the prompt of the new session in which it is said."""
        first = len(self.requests)
        session = f"--session-key=agent:main:talk{first}"
        self.run("agent", *self.options, session, "--message", message)
        return said(next(r for r in self.requests[first:] if r.get("tools")), "system", "developer")

    def change(self, old, new):
        prompt = self.tell(f"In MEMORY.md, change “{old}” to “{new}”")
        assert new in self.memory.read_text()
        return prompt


@pytest.fixture
def agent(tmp_path):
    with model_server(obey) as (address, requests):
        yield Agent(tmp_path / ".openclaw", address, requests)


def test_an_outside_edit_takes_memory_out_of_the_prompt_at_the_next_write(agent):
    agent.change("Keeps bees.", HIVES)
    agent.memory.write_text(agent.memory.read_text().replace(OLD, NEW))
    assert NEW in agent.change(HIVES, f"{HIVES}\n- {WAX}")
    prompt = agent.tell("Good morning")
    assert [fact for fact in (NEW, HIVES, WAX) if fact in prompt] == []


def follow_the_plan(agent, imported):
    agent.change("Keeps bees.", HIVES)
    plan = plan_for(imported, OLD, NEW)
    assert plan.edits == []
    [step] = plan.steps["OpenClaw"]
    agent.run(*shlex.split(step.call)[1:], *agent.options)
    assert NEW in agent.change(HIVES, f"{HIVES}\n- {WAX}")
    prompt = agent.tell("Good morning")
    assert [fact for fact in (OLD, NEW, HIVES, WAX) if fact in prompt] == [NEW, HIVES, WAX]


def test_the_planned_command_keeps_memory_in_the_prompt(agent):
    write_files(agent.workspace, {"AGENTS.md": "- Be brief.\n", "SOUL.md": "Calm and exact.\n"})
    follow_the_plan(agent, agent.workspace)


def test_the_planned_command_does_so_through_the_gateway(agent):
    agent.options = []
    with gateway(agent.state, agent.address, TOOLS):
        follow_the_plan(agent, agent.state)


def test_a_file_without_a_record_is_written_and_only_the_agent_may_take_that_back(agent):
    agent.tell("Good morning")
    plan = plan_for(agent.state, OLD, NEW)
    write_fix(plan)
    assert NEW in agent.change("Keeps bees.", HIVES)
    with pytest.raises(MemlensError, match="last wrote MEMORY"):
        undo_fix(plan.source)
    assert NEW in agent.change(NEW, OLD)
    undo_fix(plan.source)
    assert OLD in agent.tell("Good morning")


def test_openclaw_promotes_nothing_while_a_fix_holds_its_lock(agent):
    day = datetime.now(UTC).date() - timedelta(days=1)
    write_files(agent.workspace, {f"memory/{day}.md": "- The queen of hive 4 is marked blue.\n"})
    agent.run("memory", "index")
    agent.run("memory", "search", "queen marked")
    gates = ("--min-score", "0", "--min-recall-count", "1", "--min-unique-queries", "1")
    with (
        locks.pausing({agent.memory: "openclaw"}),
        pytest.raises(AssertionError, match=r"memory workspace lock|database is locked"),
    ):
        agent.run("memory", "promote", "--apply", *gates)
    assert "queen" not in agent.memory.read_text()
    agent.run("memory", "promote", "--apply", *gates)
    assert "queen" in agent.memory.read_text()
