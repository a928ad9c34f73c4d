"""The reasons for which a memory is marked for a recheck, in words for a person."""

RECHECK = {
    "version": "A version",
    "port": "A port",
    "address": "A network address",
    "ticket": "A ticket's state",
    "price": "A price",
    "service": "A running service",
}


def advice(reason: str) -> str:
    return f"{RECHECK[reason]} can change without memory knowing. Check it before you rely on it."
