"""A context tree is Markdown, and its summaries are made from its topics."""

from memlens.fixing.rules import Fixing

from .layout import BYTEROVER, DIGESTS, STUBS, SUMMARIES

FIXING = {
    BYTEROVER.name: Fixing(
        generated={
            SUMMARIES.name: "ByteRover writes these again from the topics, so a copy in one returns.",
            DIGESTS.name: "ByteRover writes these again from their topic, so a copy in it returns.",
            STUBS.name: "The archived topic keeps its full text, and restoring it brings that back.",
        }
    )
}
