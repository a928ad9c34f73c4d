"""Starts the real Hindsight and its PostgreSQL on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import requests

from tests.integration.programs import installed, wait_for


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@contextmanager
def started(command, stop=signal.SIGTERM, **options):
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, **options)
    try:
        yield process
    finally:
        process.send_signal(stop)
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()


@contextmanager
def postgresql():
    programs, port = Path(os.environ["MEMLENS_POSTGRES"], "bin"), str(free_port())
    with tempfile.TemporaryDirectory() as folder:
        own = {"cwd": folder, "env": {"LANG": "C.UTF-8"}}
        if os.getuid() == 0:
            shutil.chown(folder, "nobody")
            own |= {"user": "nobody", "group": 65534, "extra_groups": []}
        create = [programs / "initdb", "-D", "data", "-U", "test", "-A", "trust", "--no-sync"]
        subprocess.run(create, check=True, stdout=subprocess.DEVNULL, timeout=300, **own)
        serve = [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-F"]
        ready = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", port, "-U", "test"]
        with started(serve, signal.SIGINT, **own) as server:
            wait_for(lambda: server.poll() is not None or not subprocess.call(ready))
            assert server.poll() is None, "PostgreSQL did not start."
            yield f"postgresql://test@127.0.0.1:{port}/postgres"


@contextmanager
def hindsight_server(model, folder):
    port = free_port()
    with postgresql() as database, (folder / "log").open("w") as log:
        settings = {
            # By default it listens on every interface, and downloads two models.
            "HOST": "127.0.0.1",
            "PORT": str(port),
            "DATABASE_URL": database,
            "LLM_PROVIDER": "openai",
            "LLM_MODEL": "scripted",
            "LLM_API_KEY": "unused",
            "LLM_BASE_URL": model,
            "EMBEDDINGS_PROVIDER": "openai",
            "EMBEDDINGS_OPENAI_API_KEY": "unused",
            "EMBEDDINGS_OPENAI_BASE_URL": model,
            "RERANKER_PROVIDER": "rrf",
            "WORKER_ID": "worker",
            # Its setting for a local test, whose webhook is a listener of the test's own.
            "WEBHOOK_ALLOWED_HOSTS": "127.0.0.1",
        }
        environment = {f"HINDSIGHT_API_{name}": value for name, value in settings.items()}
        environment |= {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "HF_HUB_OFFLINE": "1"}
        environment |= {"HOME": str(folder), "PATH": "/usr/bin:/bin", "DO_NOT_TRACK": "1"}
        command = [installed("hindsight-1.2.0") / "bin/hindsight-api"]
        with started(command, cwd=folder, env=environment, stdout=log, stderr=log) as server:
            address = f"http://127.0.0.1:{port}"
            wait_for(lambda: server.poll() is not None or _is_healthy(address))
            assert server.poll() is None, (folder / "log").read_text()[-3000:]
            yield address


def call(method, address, **request):
    with requests.Session() as session:
        session.trust_env = False
        reply = session.request(method, address, timeout=120, **request)
    reply.raise_for_status()
    return reply


def _is_healthy(address):
    try:
        return call("GET", f"{address}/health").ok
    except requests.RequestException:
        return False
