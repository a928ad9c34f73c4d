"""Runs the programs that `run` installed, with everything that reaches outward switched off."""

import json
import os
import secrets
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import yaml

from tests.integration.model_server import MODEL

OLD_OPENCLAW, MIDDLE_OPENCLAW, NEW_OPENCLAW = "2026.3.28", "2026.5.12", "2026.9.6"
PATIENCE = 600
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
        # That of 0.19.0. In a home with no database, nothing else shows the release.
        "_config_version": 33,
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
            "tools": {"toolSearch": False},
            "models": {"catalogRefresh": {"enabled": False}},
            "memory": {"search": {"provider": "none"}},
        }
    config = merged(merged(config, own), settings or {})
    (state / "openclaw.json").write_text(json.dumps(config, indent=2))


def openclaw(state, version, *arguments):
    return _run(*_openclaw_call(state, version, arguments))


@contextmanager
def gateway(state, address, settings):
    """Runs OpenClaw as its users do, as a server. Yields a function that sends it a message."""
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        port = listener.getsockname()[1]
    own = {
        "gateway": {
            "mode": "local",
            "bind": "loopback",
            "port": port,
            "auth": {"mode": "token", "token": secrets.token_hex()},
            "controlUi": {"enabled": False},
        },
        "discovery": {"mdns": {"mode": "off"}},
        "cron": {"enabled": False},
        "agents": {"defaults": {"heartbeat": {"every": "0m"}}},
    }
    configure_openclaw(state, NEW_OPENCLAW, address, merged(own, settings))

    def send(message, key="agent:main:main"):
        turn = {"sessionKey": key, "message": message, "idempotencyKey": secrets.token_hex()}
        call = ("gateway", "call", "chat.send", "--timeout", "300000", "--params", json.dumps(turn))
        openclaw(state, NEW_OPENCLAW, *call)

    command, folder, variables = _openclaw_call(state, NEW_OPENCLAW, ("gateway", "run"))
    server = subprocess.Popen(command, **_confined(folder, variables))
    try:
        wait_for(lambda: server.poll() is not None or _is_ready(port))
        assert server.poll() is None, "The gateway did not start."
        yield send
    finally:
        server.terminate()
        server.wait(120)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "The program did not respond."
        time.sleep(0.5)


def _is_ready(port):
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == 200
    except OSError:
        return False


def _openclaw_call(state, version, arguments):
    script = installed(f"openclaw-{version}") / "node_modules/openclaw/openclaw.mjs"
    command = [installed("node-24") / "bin/node", script, *arguments]
    own = {"OPENCLAW_STATE_DIR": str(state), "NODE_COMPILE_CACHE": str(installed("compiled"))}
    return command, state.parent, _QUIET_OPENCLAW | own


def _confined(user_folder, variables):
    user_folder.mkdir(exist_ok=True)
    own = {"HOME": str(user_folder), "TMPDIR": str(user_folder), "PATH": "/usr/bin:/bin"}
    environment = own | {"LANG": "C.UTF-8", "TZ": "UTC"} | variables
    return {"cwd": user_folder, "env": environment, "stdin": subprocess.DEVNULL}


def _run(command, user_folder, variables):
    options = _confined(user_folder, variables)
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
