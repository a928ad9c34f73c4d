"""The calls that correct RetainDB, as Hermes's provider makes them."""

from memlens.reading.service import segment
from memlens.vendor.fixing import Fixing, Request, Step, curl

_KEY = "Authorization: Bearer $RETAINDB_API_KEY"
_SET_UP = Step(
    "Set the environment variable RETAINDB_BASE_URL to the server's address, and RETAINDB_API_KEY.",
    "unknown",
)


def _steps(request: Request) -> list[Step]:
    steps = [_SET_UP]
    for memory in (copy.memory for copy in request.copies if not copy.is_new):
        call = curl("DELETE", f"$RETAINDB_BASE_URL/v1/memory/{segment(memory.native_id)}", _KEY)
        steps.append(Step(f"Delete “{memory.text}”", "source", call if memory.native_id else None))
    for text in dict.fromkeys(copy.text for copy in request.copies if copy.text):
        body = {"project": "PROJECT", "user_id": "USER_ID", "content": text, "write_mode": "sync"}
        call = curl("POST", "$RETAINDB_BASE_URL/v1/memory", _KEY, body | {"memory_type": "factual"})
        steps.append(Step("Add what is true instead, with your project and user.", "source", call))
    return steps


FIXING = Fixing(syntax=None, steps=_steps)
