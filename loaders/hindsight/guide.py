"""A guide for Hindsight: the request that creates a directive, for each rule."""

import json
from collections.abc import Sequence

from memlens.vendor.guide import GuideFormat


def _compose(lines: Sequence[str], _text: str) -> str:
    # A tag would keep a directive out of every reflect call that does not name that tag.
    directives = [
        {"name": f"Guide rule {number}", "content": line, "is_active": True, "tags": []}
        for number, line in enumerate(lines, start=1)
    ]
    return json.dumps(directives, indent=2, ensure_ascii=False) + "\n"


GUIDE = GuideFormat(
    title="Hindsight directives",
    file_name="directives.json",
    steps=(
        "Delete the bank's directives named “Guide rule …”, then send each object as the body of "
        "POST /v1/default/banks/BANK/directives. Directives shape reflect, but not recall."
    ),
    compose=_compose,
)
