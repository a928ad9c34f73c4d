"""The form of a mask: as long as its secret, with raised letters that tell two apart."""

import re

DOT, TAG_LETTERS = "•", "ᵇᶜᵈᶠᵍʰʲᵏᵐⁿᵖʳᵗᵛʷᶻ"
SHORTEST_TAG, LONGEST_TAG = 1, 8
# The last letter of a card, bank or identity number's mask. A snapshot keeps nothing else of it.
PERSONAL = "ˣ"
MASK = re.compile(f"(?<!{DOT}){DOT}+[{TAG_LETTERS}{PERSONAL}]{{{SHORTEST_TAG},{LONGEST_TAG}}}")
# Also what is left of a mask where a text was shortened.
_AS_SHOWN = re.compile(f"{MASK.pattern}|{DOT}{{4,}}(?=…)")


def spelled_out(text: str) -> str:
    """For reading only: without its mask, a secret cannot be put back."""
    return _AS_SHOWN.sub(
        lambda mask: "[hidden number]" if mask[0].endswith(PERSONAL) else "[hidden secret]", text
    )
