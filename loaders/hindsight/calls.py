"""Calls that change things on a Hindsight server. None is repeated, and none is redirected."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from memlens.errors import AnswerError
from memlens.reading.service import segment
from memlens.runtime.addresses import host_of, is_loopback, usable_key
from memlens.runtime.jobs import Job
from memlens.vendor.live.programs import wait_until
from memlens.vendor.live.target import Bench

from .pull import PULL

if TYPE_CHECKING:
    from requests import Response


def route(bank: str, rest: str = "") -> str:
    return f"/v1/default/banks/{segment(bank)}{rest}"


def api_key() -> str:
    return usable_key(os.environ.get(PULL.key_variable))


def send(address: str, method: str, path: str, timeout: float, **request: Any) -> "Response":
    import requests

    host, key = host_of(address, "http://localhost:8888"), api_key()

    def sign(prepared: Any) -> Any:
        prepared.headers.update(PULL.headers(key) if key else {})
        return prepared

    try:
        with requests.Session() as session:
            session.trust_env, session.auth = not is_loopback(host), sign
            url = address.rstrip("/") + path
            reply = session.request(method, url, timeout=timeout, allow_redirects=False, **request)
    except requests.ReadTimeout as error:
        raise AnswerError(f"Hindsight did not answer within {timeout:g} s.") from error
    except requests.RequestException as error:
        advice = "Start it with hindsight-api, or check --service."
        raise AnswerError(f"Hindsight could not be reached at {host}. {advice}") from error
    if reply.status_code in (401, 403):
        raise AnswerError(f"Hindsight refused. Set {PULL.key_variable} to a key that may write.")
    if reply.status_code >= 300:
        said = " ".join(reply.text.replace(key or "\0", "[key]").split())[:300]
        raise AnswerError(f"Hindsight replied to {path} with HTTP {reply.status_code}. {said}")
    return reply


def cancellable(bench: Bench, call: Callable[[], "Response"]) -> "Response":
    """Make a call in the background, so that the person can cancel while a model takes minutes."""
    job = Job(lambda _progress: call())
    wait_until(bench, job.has_ended, "Hindsight did not answer", 0.02)
    return job.outcome()
