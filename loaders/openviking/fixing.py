"""An export holds the memory files as they are, but the server has its own, and an index."""

from memlens.vendor.fixing import Fixing

FIXING = Fixing(
    caution=(
        "OpenViking answers from its server, not from these files. Send each corrected file "
        "to it with POST /api/v1/content/write, which also indexes it again."
    )
)
