"""How a Honcho server is called to change things."""

from memlens.errors import AnswerError
from memlens.reading.decode import as_mapping

from ..replies import Row
from ..service_calls import Caller
from .pull import PULL

CALLER = Caller("Honcho", PULL)


def send(address: str, method: str, route: str, body: object, timeout: float) -> Row:
    reply = CALLER.send(address, method, f"/v3/workspaces{route}", timeout, json=body)
    try:
        return as_mapping(reply.json()) if reply.content else {}
    except ValueError as error:
        raise AnswerError("That is not a Honcho server. Check --service.") from error
