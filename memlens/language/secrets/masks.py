"""The form of a mask: as long as its secret, with raised letters that tell two apart."""

import re

DOT, TAG_LETTERS = "•", "ᵇᶜᵈᶠᵍʰʲᵏᵐⁿᵖʳᵗᵛʷᶻ"
SHORTEST_TAG, LONGEST_TAG = 1, 8
# The last letter of a card, bank or identity number's mask. A snapshot keeps nothing else of it.
PERSONAL = "ˣ"
MASK = re.compile(f"(?<!{DOT}){DOT}+[{TAG_LETTERS}{PERSONAL}]{{{SHORTEST_TAG},{LONGEST_TAG}}}")
