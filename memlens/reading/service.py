"""Reads JSON from a memory service, at the one address that the person gave."""

import json
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import Any
from urllib.parse import quote

from memlens.errors import MemlensError
from memlens.runtime.addresses import host_of, is_loopback

TIMEOUT_SECONDS = 60
RETRIES = 3


class NotFoundError(MemlensError):
    """The service has no such record, or no such route."""


class Service:
    def __init__(self, address: str, headers: Mapping[str, str], key_variable: str) -> None:
        import requests
        from requests.adapters import HTTPAdapter, Retry

        self.host = host_of(address.strip(), "http://localhost:8888")
        self._address = address.strip().rstrip("/")
        self._key_variable = key_variable
        self._session = requests.Session()
        self._session.trust_env = not is_loopback(self.host)
        # As `auth`, so that a password in .netrc cannot replace the key.
        self._session.auth = lambda request: _with_headers(request, headers)
        # Every call only reads, so repeating a POST is safe.
        retry = Retry(
            RETRIES,
            connect=1,
            read=0,
            status_forcelist=(429, 502, 503, 504),
            allowed_methods=None,
            backoff_factor=0.5,
            raise_on_status=False,
            respect_retry_after_header=False,
        )
        self._session.mount(self._address, HTTPAdapter(max_retries=retry))

    def read(self, route: str, body: object = None, **query: object) -> Any:
        """GET, or POST if there is a body: some services list records that way."""
        import requests

        try:
            reply = self._session.request(
                "GET" if body is None else "POST",
                self._address + route,
                params={name: str(value) for name, value in query.items()},
                json=body,
                timeout=TIMEOUT_SECONDS,
                # A redirect could carry the key to another host.
                allow_redirects=False,
            )
        except requests.RequestException as error:
            problem = "did not answer in time" if _timed_out(error) else "could not be reached"
            raise MemlensError(f"{self.host} {problem}. Check the address.") from error
        if reply.status_code != 200:
            raise self._refusal(route, reply.status_code)
        try:
            return json.loads(reply.content)
        except (ValueError, RecursionError) as error:
            raise MemlensError(f"{self.host} did not reply to {route} with JSON.") from error

    def read_if_there(self, route: str, body: object = None) -> Any:
        """As `read`, but None for a record that has gone, or that never had this part."""
        try:
            return self.read(route, body)
        except NotFoundError:
            return None

    def pages(self, key: str, total: str, read_page: Callable[[int, int], Any]) -> Iterator[Any]:
        """Every page of a list. `read_page` is given its number, from 1, and the rows so far."""
        seen: set[str] = set()
        rows = 0
        for number in count(1):
            page = read_page(number, rows)
            if not isinstance(page, dict) or not isinstance(items := page.get(key), list):
                raise MemlensError(f"{self.host} did not reply with a list. Check the address.")
            # A server that ignores paging would otherwise be asked for ever.
            if (fingerprint := json.dumps(items[:1], sort_keys=True)) in seen:
                return
            seen.add(fingerprint)
            yield page
            rows += len(items)
            is_counted = isinstance(page.get(total), int) and not page.get("total_is_estimate")
            if not items or page.get("next", True) is None or (is_counted and rows >= page[total]):
                return

    def _refusal(self, route: str, status: int) -> MemlensError:
        said = f"{self.host} replied to {route} with HTTP {status}."
        if status in (401, 403):
            return MemlensError(f"{said} Set {self._key_variable} to a key that may read it.")
        if status in (404, 405):
            return NotFoundError(f"{said} Check the address and the name.")
        return MemlensError(f"{said} Redirects are not followed." if status < 400 else said)


def segment(name: object) -> str:
    """An id as one part of a route, whatever it holds."""
    if str(name) in ("", ".", ".."):
        raise MemlensError(f"“{name}” cannot be used as an id.")
    return quote(str(name), safe="")


def _timed_out(error: BaseException) -> bool:
    """Whether a timeout led to this error. With retries, one comes as a ConnectionError."""
    earlier = error.__cause__ or error.__context__
    return isinstance(error, TimeoutError) or (earlier is not None and _timed_out(earlier))


def _with_headers(request: Any, headers: Mapping[str, str]) -> Any:
    request.headers.update(headers)
    return request
