"""Addresses and keys that the person gives for a server."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from memlens.errors import MemlensError, OptionError


def host_of(address: str, example: str) -> str:
    try:
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    except ValueError:
        pass
    raise OptionError("Give the server's address", "--base-url", f", as in {example}")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def usable_key(key: str | None) -> str:
    """A key, trimmed and checked here, since an HTTP library's refusal would quote it."""
    key = (key or "").strip()
    if not (key.isascii() and key.isprintable()):
        raise MemlensError("The API key holds characters that a key cannot have.")
    return key
