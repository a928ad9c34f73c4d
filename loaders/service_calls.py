"""Calls that change things on a memory service. None is repeated, and none is redirected."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from memlens.errors import AnswerError
from memlens.runtime.addresses import host_of, is_loopback, usable_key
from memlens.runtime.jobs import Job
from memlens.vendor.live.programs import wait_until
from memlens.vendor.live.target import Bench
from memlens.vendor.loader import Pull

if TYPE_CHECKING:
    from requests import Response

Result = TypeVar("Result")


class GoneError(AnswerError):
    """The server has no such record, or no such route."""


@dataclass(frozen=True, slots=True)
class Caller:
    title: str
    pull: Pull
    # What to do if the server cannot be reached.
    advice: str = "Check --service."

    def key(self) -> str:
        return usable_key(os.environ.get(self.pull.key_variable))

    def send(
        self, address: str, method: str, path: str, timeout: float, **request: Any
    ) -> "Response":
        import requests

        title, host, key = self.title, host_of(address, "http://localhost:8888"), self.key()

        def sign(prepared: Any) -> Any:
            prepared.headers.update(self.pull.headers(key) if key else {})
            return prepared

        try:
            with requests.Session() as session:
                session.trust_env, session.auth = not is_loopback(host), sign
                url = address.rstrip("/") + path
                reply = session.request(
                    method, url, timeout=timeout, allow_redirects=False, **request
                )
        except requests.ReadTimeout as error:
            raise AnswerError(f"{title} did not answer within {timeout:g} s.") from error
        except requests.RequestException as error:
            raise AnswerError(f"{title} could not be reached at {host}. {self.advice}") from error
        if reply.status_code in (401, 403):
            raise AnswerError(
                f"{title} refused. Set {self.pull.key_variable} to a key that may write."
            )
        if reply.status_code >= 300:
            said = " ".join(reply.text.replace(key or "\0", "[key]").split())[:300]
            problem = f"{title} replied to {path} with HTTP {reply.status_code}. {said}"
            raise (GoneError if reply.status_code == 404 else AnswerError)(problem)
        return reply

    def cancellable(self, bench: Bench, call: Callable[[], Result]) -> Result:
        """Make a call in the background, so that the person can cancel while a model thinks."""
        job = Job(lambda _progress: call())
        wait_until(bench, job.has_ended, f"{self.title} did not answer", 0.02)
        return job.outcome()
