"""Fetching a model when the hub does not answer, and cancelling the wait."""

import os
import socket
import subprocess
import sys
import threading

import pytest

from memlens.errors import AnswererUnavailableError
from memlens.judging.local_models import EMBEDDING
from memlens.judging.models import download
from memlens.runtime.progress import silent
from tests.support.helpers import ROOT, SAMPLES


class CancelledError(Exception):
    pass


@pytest.fixture
def silent_hub(monkeypatch, tmp_path):
    over = threading.Event()
    monkeypatch.setenv("MEMLENS_MODELS", str(tmp_path))

    def fetch(*_args, local_files_only=False, **_options):
        if not local_files_only:
            over.wait()
        raise FileNotFoundError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fetch)
    yield
    over.set()


@pytest.mark.usefixtures("silent_hub")
def test_a_hub_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(download, "ANSWER_SECONDS", 0.1)
    with pytest.raises(AnswererUnavailableError, match=r"TimeoutError.*Connect to the internet"):
        download.prepare(silent, EMBEDDING)


@pytest.mark.usefixtures("silent_hub")
def test_a_download_that_stalls_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(download, "ANSWER_SECONDS", 1)

    def cancel(_step, _done):
        raise CancelledError

    with pytest.raises(CancelledError):
        download.prepare(cancel, EMBEDDING)


def test_with_no_network_the_check_is_made_on_words_without_retrying(tmp_path):
    # A port that is held but not listened on refuses every connection.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "HF_HOME": str(tmp_path / "hub"),
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "NO_PROXY": "127.0.0.1",
            "MEMLENS_MODELS": str(tmp_path / "models"),
            "MEMLENS_ANALYSIS": "models",
        }
        command = [sys.executable, "-m", "memlens", "check", str(SAMPLES / "mem0")]
        done = subprocess.run(
            command, env=os.environ | settings, cwd=ROOT, capture_output=True, text=True, check=True
        )
    said = done.stdout + done.stderr
    assert "Checked on words alone" in said
    assert f"Could not download {EMBEDDING.name} from huggingface.co (ConnectError)" in said
    assert "Retrying" not in said
