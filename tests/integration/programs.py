"""Runs the programs that `run` installed, with everything that reaches outward switched off."""

import json
import os
import subprocess
from pathlib import Path

import yaml

from tests.integration.model_server import MODEL

OLD_OPENCLAW, MIDDLE_OPENCLAW, NEW_OPENCLAW = "2026.3.28", "2026.5.12", "2026.9.6"
_QUIET_OPENCLAW = dict.fromkeys(
    (
        "CI",
        "DO_NOT_TRACK",
        "OPENCLAW_OFFLINE",
        "PI_OFFLINE",
        "OPENCLAW_NO_AUTO_UPDATE",
        "OPENCLAW_NO_RESPAWN",
        "OPENCLAW_DISABLE_BONJOUR",
        "OPENCLAW_SKIP_CHANNELS",
        "OPENCLAW_SKIP_CANVAS_HOST",
    ),
    "1",
) | {"npm_config_offline": "true"}


def installed(name):
    return Path(os.environ["MEMLENS_PROGRAMS"], name)


def merged(base, changes):
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: merged(base.get(key), value) for key, value in changes.items()}


def configure_hermes(home, address, settings=None):
    model = {"provider": "custom", "default": MODEL, "base_url": address, "max_tokens": 512}
    config = {
        # Without a context length, Hermes looks the model up online.
        "model": model | {"context_length": 65_536},
        "model_catalog": {"enabled": False},
        "security": {"tirith_enabled": False, "allow_lazy_installs": False},
        "curator": {"enabled": False},
    }
    (home / "config.yaml").write_text(yaml.safe_dump(merged(config, settings or {})))


def ask_hermes(home, question, toolset="context_engine"):
    """That toolset is empty. Naming none would turn on the defaults, which include a shell."""
    command = [installed("hermes-0.19.0") / "bin/hermes", f"--oneshot={question}", "-t", toolset]
    return _run(command, home.parent / "user", {"HERMES_HOME": str(home)})


def configure_openclaw(state, version, address, settings=None):
    model = {"id": MODEL, "name": MODEL, "contextWindow": 200_000, "maxTokens": 512}
    server = {"baseUrl": address, "apiKey": "none", "api": "openai-completions", "models": [model]}
    defaults = {
        "workspace": str(state / "workspace"),
        "model": {"primary": f"local/{MODEL}"},
        "skipBootstrap": True,
        "userTimezone": "UTC",
    }
    config = {
        "meta": {"lastTouchedVersion": version},
        "update": {"checkOnStart": False},
        "models": {"mode": "replace", "providers": {"local": server}},
        "agents": {"defaults": defaults},
        "tools": {"allow": ["read"], "fs": {"workspaceOnly": True}},
        "plugins": {"allow": ["memory-core"]},
    }
    # By default, memory search sends the notes to an embedding service.
    if version != NEW_OPENCLAW:
        own = {
            "agents": {"defaults": {"memorySearch": {"enabled": False}}},
            "plugins": {"enabled": False},
        }
    else:
        own = {
            "telemetry": {"enabled": False},
            "models": {"catalogRefresh": {"enabled": False}},
            "memory": {"search": {"provider": "none"}},
        }
    config = merged(merged(config, own), settings or {})
    (state / "openclaw.json").write_text(json.dumps(config, indent=2))


def openclaw(state, version, *arguments):
    script = installed(f"openclaw-{version}") / "node_modules/openclaw/openclaw.mjs"
    command = [installed("node-24") / "bin/node", script, *arguments]
    own = {"OPENCLAW_STATE_DIR": str(state), "NODE_COMPILE_CACHE": str(installed("compiled"))}
    return _run(command, state.parent, _QUIET_OPENCLAW | own)


def _run(command, user_folder, variables):
    user_folder.mkdir(exist_ok=True)
    environment = {
        "HOME": str(user_folder),
        "PATH": "/usr/bin:/bin",
        "LANG": "C.UTF-8",
        "TZ": "UTC",
    }
    done = subprocess.run(
        command,
        cwd=user_folder,
        env=environment | variables | {"TMPDIR": str(user_folder)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
