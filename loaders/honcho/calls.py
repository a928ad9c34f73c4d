"""Calls that change things on a Honcho server. None is repeated, and none is redirected."""

import os
from typing import Any

from memlens.errors import AnswerError
from memlens.reading.decode import as_mapping
from memlens.runtime.addresses import host_of, is_loopback, usable_key

from ..replies import Row
from .pull import PULL


class GoneError(AnswerError):
    """The server has no such workspace, or no such route."""


def api_key() -> str:
    return usable_key(os.environ.get(PULL.key_variable))


def send(address: str, method: str, route: str, body: object, timeout: float) -> Row:
    import requests

    host, key = host_of(address, "http://localhost:8000"), api_key()

    def sign(prepared: Any) -> Any:
        prepared.headers.update(PULL.headers(key) if key else {})
        return prepared

    try:
        with requests.Session() as session:
            session.trust_env, session.auth = not is_loopback(host), sign
            url = f"{address}/v3/workspaces{route}"
            reply = session.request(method, url, json=body, timeout=timeout, allow_redirects=False)
    except requests.ReadTimeout as error:
        raise AnswerError(f"Honcho did not answer within {timeout:g} s.") from error
    except requests.RequestException as error:
        raise AnswerError(f"Honcho could not be reached at {host}. Check --service.") from error
    if reply.status_code in (401, 403):
        advice = f"Set {PULL.key_variable} to a key that may create workspaces."
        raise AnswerError(f"Honcho refused. {advice}")
    if reply.status_code >= 300:
        said = " ".join(reply.text.replace(key or "\0", "[key]").split())[:300]
        problem = f"Honcho replied to /v3/workspaces{route} with HTTP {reply.status_code}. {said}"
        raise (GoneError if reply.status_code == 404 else AnswerError)(problem)
    try:
        return as_mapping(reply.json()) if reply.content else {}
    except ValueError as error:
        raise AnswerError("That is not a Honcho server. Check --service.") from error
