"""A context tree is Markdown, and its summaries are made from its topics."""

from memlens.fixing.rules import Fixing

from .layout import BYTEROVER, DIGESTS, STUBS, SUMMARIES

FIXING = {
    BYTEROVER.name: Fixing(
        generated={
            SUMMARIES.name: "ByteRover writes these again from the topics.",
            DIGESTS.name: "ByteRover writes these again from their topic.",
            STUBS.name: "The archived topic keeps its full text, which can be restored.",
        }
    )
}
