"""A context tree is Markdown, and its summaries are made from its topics."""

from memlens.vendor.fixing import Fixing

from .layout import DIGESTS, STUBS, SUMMARIES

FIXING = Fixing(
    generated={
        SUMMARIES.name: "ByteRover writes these again from the topics.",
        DIGESTS.name: "ByteRover writes these again from their topic.",
        STUBS.name: "The archived topic keeps its full text, which can be restored.",
    }
)
