"""The few values that memlens needs from openclaw.json. The file holds keys, so none is kept."""

import json
from dataclasses import dataclass, field
from typing import Any

import json5

from memlens.errors import DamagedFileError
from memlens.reading.collector import Collector
from memlens.reading.decode import as_budget, as_list, as_mapping, as_text, not_numbers

from ..sending import release_of
from .counters import deep_options
from .layout import AGENTS

# The project had two earlier names.
SETTINGS_NAMES = ("openclaw.json", "moltbot.json", "clawdbot.json")
LARGEST_JSON5 = 200_000
_NUMBERS = (
    *("bootstrapMaxChars", "bootstrapTotalMaxChars"),
    *("dailyMemoryDays", "maxFileChars", "maxTotalChars"),
)

Release = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class AgentSettings:
    workspace: str = ""
    # What decides a session's start, under the names that a snapshot keeps them by.
    session: dict[str, str] = field(default_factory=dict)
    # As "provider/model", and the harness that is set for each model or "provider/*".
    model: str = ""
    harnesses: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Settings:
    release: Release | None = None
    defaults: AgentSettings = field(default_factory=AgentSettings)
    agents: dict[str, AgentSettings] = field(default_factory=dict)
    default_agent: str = "main"
    deep_phase: dict[str, Any] = field(default_factory=dict)
    # Search has been given folders besides memory/.
    searches_elsewhere: bool = False
    # The harness that is set for a provider, or for one of its models.
    harnesses: dict[str, str] = field(default_factory=dict)

    def of(self, agent: str | None) -> AgentSettings:
        own = self.agents.get(agent or "", AgentSettings())
        return AgentSettings(
            own.workspace or (self.defaults.workspace if agent == self.default_agent else ""),
            self.defaults.session | own.session,
            own.model or self.defaults.model,
            self.harnesses | self.defaults.harnesses | own.harnesses,
        )


def read_settings(out: Collector, path: str) -> Settings:
    with out.reading(path, AGENTS) as file:
        file.role, file.reach = "Settings", None
        document = _parse(out.export.decoded(path).text)
        section = as_mapping(document.get("agents"))
        if any("$include" in part for part in (document, section)):
            out.warn(path, None, "It includes other files. Budgets set in those are not applied.")
        listed = {as_text(as_mapping(row).get("id")): row for row in as_list(section.get("list"))}
        agents = {
            name: as_mapping(agent)
            for name, agent in (listed | as_mapping(section.get("entries"))).items()
            if name
        }
        for values in (as_mapping(section.get("defaults")), *agents.values()):
            for problem in not_numbers(
                values | as_mapping(values.get("startupContext")), *_NUMBERS
            ):
                out.warn(path, None, problem)
        chosen = [name for name, agent in agents.items() if agent.get("default") is True]
        version = as_text(as_mapping(document.get("meta")).get("lastTouchedVersion"))
        return Settings(
            release_of(version),
            _agent(as_mapping(section.get("defaults"))),
            {name: _agent(agent) for name, agent in agents.items()},
            next(iter(chosen or ([] if "main" in agents else agents)), "main"),
            deep_options(document),
            any(key in json.dumps(document) for key in ('"extraPaths"', '"qmd"')),
            _provider_harnesses(as_mapping(as_mapping(document.get("models")).get("providers"))),
        )
    return Settings()


def _parse(text: str) -> dict[str, Any]:
    # JSON5 is far slower to parse, and most files are plain JSON.
    for loads in (json.loads, json5.loads) if len(text) <= LARGEST_JSON5 else (json.loads,):
        try:
            return as_mapping(loads(text))
        except (ValueError, RecursionError):
            continue
    # The parser's own message quotes the file.
    problem = f"Not valid JSON5, or over its limit of {LARGEST_JSON5:,} characters"
    raise DamagedFileError(f"{problem}, so OpenClaw's default budgets are assumed.")


def _agent(values: dict[str, Any]) -> AgentSettings:
    recent, heartbeat = (as_mapping(values.get(key)) for key in ("startupContext", "heartbeat"))
    never = as_text(heartbeat.get("every")).rstrip("smhd") == "0"
    silent = never or heartbeat.get("includeSystemPromptSection") is False
    injection, model = values.get("contextInjection"), values.get("model")
    session = {
        "file_budget": as_budget(values.get("bootstrapMaxChars")),
        "total_budget": as_budget(values.get("bootstrapTotalMaxChars")),
        "injection": injection in ("always", "continuation-skip", "never") and injection,
        "heartbeat": heartbeat and ("off" if silent else "on"),
        "recent_notes": recent.get("enabled") is False and "off",
        "note_days": as_budget(recent.get("dailyMemoryDays")),
        "note_budget": as_budget(recent.get("maxFileChars")),
        "notes_budget": as_budget(recent.get("maxTotalChars")),
    }
    return AgentSettings(
        as_text(values.get("workspace")),
        {name: str(value) for name, value in session.items() if value},
        as_text(model) or as_text(as_mapping(model).get("primary")),
        _harnesses(as_mapping(values.get("models"))),
    )


def _provider_harnesses(providers: dict[str, Any]) -> dict[str, str]:
    return _harnesses(providers) | _harnesses(
        {
            f"{name}/{as_text(as_mapping(model).get('id'))}": model
            for name, provider in providers.items()
            for model in as_list(as_mapping(provider).get("models"))
        }
    )


def _harnesses(entries: dict[str, Any]) -> dict[str, str]:
    return {
        name: harness
        for name, entry in entries.items()
        if (harness := as_text(as_mapping(as_mapping(entry).get("agentRuntime")).get("id")))
    }
