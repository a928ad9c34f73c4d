"""The one step for Apple, which offers no list to edit."""

from memlens.vendor.fixing import Fixing, Request, Step


def _steps(request: Request) -> list[Step]:
    where = "Siri has no list of memories to edit. Correct it in the app that it came from:"
    return [Step(f"{where} “{request.claim}”", "reported")]


FIXING = Fixing(syntax=None, steps=_steps)
