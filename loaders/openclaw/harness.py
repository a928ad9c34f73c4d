"""Whether an agent runs on OpenClaw's Codex harness, which does not send MEMORY.md."""

from memlens.reading.collector import Collector

from .releases import POLICY_KEPT
from .workspaces import Workspace

_CODEX, _OWN = "Codex", "OpenClaw's own"


def runs_on_codex(out: Collector, workspace: Workspace) -> bool:
    path, release = workspace.paths.get("memory.md"), workspace.settings.release
    if not path or (release and release < POLICY_KEPT):
        return False
    agent = workspace.settings.of(workspace.agent)
    provider = agent.model.partition("/")[0]
    rules = map(agent.harnesses.get, (agent.model, f"{provider}/*", provider))
    if (harness := next(filter(None, rules), "auto")) not in ("auto", "default"):
        return harness == "codex"
    if provider not in ("openai", "codex"):
        return False
    # Left to itself, OpenClaw goes by the sign-in, the endpoint and the installed plug-ins.
    question = (
        f"Which harness runs {agent.model} for this agent? OpenClaw's /status names it. "
        "On Codex, MEMORY.md is searched and not sent."
    )
    about = f"openclaw harness {workspace.agent} {agent.model}"
    return out.choose(path, about, question, (_CODEX, _OWN)) == _CODEX
