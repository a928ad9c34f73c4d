"""Apple offers no list to edit."""

from memlens.fixing.rules import Fixing, Request, Step

from .layout import APPLE


def _steps(request: Request) -> list[Step]:
    where = "Siri has no list of memories to edit. Correct it in the app that it came from:"
    return [Step(f"{where} “{request.claim}”", "reported")]


FIXING = {APPLE.name: Fixing(syntax=None, steps=_steps)}
