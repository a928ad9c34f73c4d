"""How a Hindsight server is called to change things."""

from memlens.reading.service import segment

from ..service_calls import Caller
from .pull import PULL

CALLER = Caller("Hindsight", PULL, "Start it with hindsight-api, or check --service.")


def route(bank: str, rest: str = "") -> str:
    return f"/v1/default/banks/{segment(bank)}{rest}"
