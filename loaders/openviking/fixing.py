"""An export holds the memory files as they are, but the server has its own, and an index."""

from memlens.fixing.rules import Fixing

from .layout import OPENVIKING

FIXING = {
    OPENVIKING.name: Fixing(
        caution=(
            "OpenViking answers from its server, not from these files. Send each corrected file "
            "to it with POST /api/v1/content/write, which also indexes it again."
        )
    )
}
