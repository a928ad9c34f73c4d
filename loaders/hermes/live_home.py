"""What goes into a scratch home, and what is read back from it."""

import json
import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from memlens.errors import AnswerError
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.reading.export import Export
from memlens.reading.safe_yaml import parse_yaml
from memlens.vendor.live.copying import copy_files
from memlens.vendor.live.target import KEY_VARIABLE, Bench, Options, TurnRole, Turns

from ..hindsight.banks import Bank

STATE, FACTS = "state.db", "memory_store.db"
CARRIED = ("memories", "skills", "SOUL.md", STATE, f"{STATE}-wal", FACTS, f"{FACTS}-wal")
NOTHING_RETAINED = (
    "Hermes needs hindsight-client (pip install 'hermes-agent[hindsight]'), and sent Hindsight "
    "nothing"
)
# Of the person's settings, only these are taken over. Others can name hooks, programs and servers.
_MEMORY = ("memory_enabled", "user_profile_enabled", "memory_char_limit", "user_char_limit")
_FACT_STORE = ("min_trust_threshold", "default_trust", "auto_extract", "hrr_dim")
_RECALL = (
    *("memory_mode", "auto_retain", "retain_tags", "observation_scopes"),
    *("recall_types", "recall_budget", "recall_max_tokens", "recall_tags", "recall_tags_match"),
)
# What a loaded provider adds to a request: its heading, or else a tool.
_PROVIDER_TOOLS = {"holographic": "fact_store", "hindsight": "hindsight_recall"}
_ROLES: dict[str, TurnRole] = {"user": "user", "assistant": "assistant", "tool": "tool"}


def copy_memory(bench: Bench, export: Export, root: str, folder: Path, provider: str) -> None:
    # Files that were given one by one lie outside their folder.
    copy_files(
        bench, export, root, folder / "memories", lambda path: path in ("MEMORY.md", "USER.md")
    )
    copy_files(bench, export, root, folder, lambda path: _is_memory(path, provider))


def _is_memory(path: str, provider: str) -> bool:
    """Whether a session may be given this file. A skill's scripts are left behind."""
    if path.removesuffix("-wal") in (STATE, FACTS):
        return path.startswith(STATE) or provider == "holographic"
    is_text = path.lower().endswith(".md")
    return is_text and (path == "SOUL.md" or path.startswith(("memories/", "skills/")))


def memory_settings(export: Export, root: str) -> dict[str, Any]:
    path = export.find(f"{root}config.yaml")
    config = as_mapping(parse_yaml(export.decoded(path).text)) if path else {}
    memory = as_mapping(config.get("memory"))
    provider = {"provider": as_text(memory.get("provider")).strip()} if path else {}
    facts = as_mapping(as_mapping(config.get("plugins")).get("hermes-memory-store"))
    disabled = as_list(as_mapping(config.get("skills")).get("disabled"))
    return {
        "memory": _numbers(memory, _MEMORY) | provider,
        "plugins": {"hermes-memory-store": _numbers(facts, _FACT_STORE)},
        # Hermes fills in ${NAME} from its environment.
        "skills": {"disabled": [name for name in map(as_text, disabled) if "$" not in name]},
    }


def recall_settings(export: Export, root: str) -> dict[str, Any]:
    path = export.find(f"{root}hindsight/config.json")
    own = as_mapping(export.json(path)) if path else {}
    return {name: own[name] for name in _RECALL if name in own}


def settings(own: dict[str, Any], provider: str, options: Options) -> dict[str, Any]:
    return own | {
        "model": {
            "provider": "custom",
            "default": options.model,
            "base_url": options.base_url,
            "api_key": f"${{{KEY_VARIABLE}}}",
            # Without a length, Hermes looks the model up online. It refuses one under 64,000.
            "context_length": 65_536,
            "max_tokens": 2048,
        },
        "memory": own["memory"] | {"provider": provider},
        "skills": own.get("skills", {}) | {"inline_shell": False},
        "agent": {"max_turns": 12},
        "model_catalog": {"enabled": False},
        "security": {"tirith_enabled": False, "allow_lazy_installs": False},
        "curator": {"enabled": False},
    }


def add_plugin(folder: Path, provider: str) -> None:
    """Give a copy the provider's plug-in, which later releases do not bundle.

    It is code, so it comes from this computer's own Hermes, and never from the export.
    """
    home, copy = _own_home(), folder / "plugins" / provider
    installed = [home / "plugins" / provider, *sorted(home.glob(f"profiles/*/plugins/{provider}"))]
    if not copy.exists() and (plugin := next(filter(Path.is_dir, installed), None)):
        try:
            shutil.copytree(plugin, copy, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        except OSError as error:
            raise AnswerError(f"The plug-in in {plugin} could not be copied: {error}.") from error


def _own_home() -> Path:
    if named := os.environ.get("HERMES_HOME"):
        return Path(named).expanduser()
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local", "hermes")
    return Path.home() / ".hermes"


def connect(folder: Path, recall: dict[str, Any], bank: Bank) -> None:
    server = {"mode": "local_external", "api_url": bank.server.address, "bank_id": bank.name}
    (folder / "hindsight").mkdir(exist_ok=True)
    config = recall | server | {"api_key": bank.server.key}
    (folder / "hindsight/config.json").write_text(json.dumps(config), encoding="utf-8")


def add_conversation(folder: Path, turns: Turns) -> str:
    """Store turns as a session that Hermes can resume, and return its id."""
    name, now = "earlier_turns", time.time()
    try:
        with closing(sqlite3.connect(folder / STATE)) as database, database:
            database.execute(
                "INSERT INTO sessions (id, source, started_at) VALUES (?, 'cli', ?)", [name, now]
            )
            database.executemany(
                "INSERT INTO messages (session_id, role, content, timestamp) VALUES (?, ?, ?, ?)",
                [(name, role, text, now) for role, text in turns],
            )
    except sqlite3.Error as error:
        raise AnswerError(f"Earlier turns could not be added to {STATE}: {error}.") from error
    return name


def last_request(folder: Path, provider: str) -> Turns:
    """What Hermes last sent to its model, if it had its provider. The record is then deleted."""
    if not (dumps := sorted((folder / "sessions").glob("request_dump_*.json"))):
        return ()
    request = as_mapping(as_mapping(json.loads(dumps[-1].read_bytes())).get("request"))
    shutil.rmtree(folder / "sessions")
    body = as_mapping(request.get("body"))
    messages = map(as_mapping, as_list(body.get("messages")))
    turns = [(_ROLES.get(as_text(sent.get("role")), "system"), _text(sent)) for sent in messages]
    if provider and not _has_provider(provider, turns, as_list(body.get("tools"))):
        raise AnswerError(
            "Hermes did not load its provider, so that memory was not tested. Install it on this "
            f"computer with: hermes plugins install {provider}"
        )
    return turns


def _has_provider(provider: str, turns: Turns, tools: list[Any]) -> bool:
    names = [as_mapping(as_mapping(tool).get("function")).get("name") for tool in tools]
    heading = f"# {provider.title()} Memory"
    return _PROVIDER_TOOLS[provider] in names or any(
        role == "system" and heading in text.split("\n") for role, text in turns
    )


def _text(message: dict[str, Any]) -> str:
    content = message.get("content")
    parts = [content] if isinstance(content, str) else []
    parts += [as_text(as_mapping(part).get("text")) for part in as_list(content)]
    calls = (as_mapping(as_mapping(c).get("function")) for c in as_list(message.get("tool_calls")))
    parts += [f"{call.get('name')}({call.get('arguments')})" for call in calls]
    return "\n".join(filter(None, parts))


def _numbers(values: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: values[name] for name in names if isinstance(values.get(name), int | float)}
