"""The Markdown parser, set up for notes."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

# Notes are not written for rendering: in them `[2026-02-01]: Keeps goats` is a memory rather than
# a link definition, and indented lines are text rather than code.
_BLOCKS = (
    MarkdownIt("commonmark", {"maxNesting": 100})
    .enable("table")
    .disable(["reference", "code", "html_block", "inline", "text_join"])
    .use(front_matter_plugin)
)
_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_MARKS = r"\n\\`*_~\[<&"
_MAY_BE_MARKUP = re.compile(f"[{_MARKS}]")
# Most lines with any markup have only a bold label or a word in backticks.
_SIMPLE_MARKUP = re.compile(rf"(?<![^ ])(\*\*|`)([^\W_][^{_MARKS}]*)(?<!\s)\1(?![^ ])")


def block_tokens(text: str) -> list[Token]:
    """The tokens of the blocks, whose text is left as it was written."""
    return _BLOCKS.parse(text)


def plain(text: str) -> str:
    """A block's text without its markup. Line breaks stay, and so does striking out."""
    if not _MAY_BE_MARKUP.search(text):
        return text
    if not _MAY_BE_MARKUP.search(simple := _SIMPLE_MARKUP.sub(r"\2", text)):
        return simple
    return _plain(_INLINE.parseInline(text)[0].children or [])


def _plain(tokens: list[Token]) -> str:
    texts = [""]
    for token in tokens:
        if token.nesting > 0:
            texts.append("")
        elif token.nesting < 0 and len(texts) > 1:
            inner = texts.pop()
            # In a note, `__init__` is far more often a name than bold text.
            is_kept = token.markup == "~~" or (token.markup == "__" and " " not in inner)
            texts[-1] += f"{token.markup}{inner}{token.markup}" if is_kept else inner
        elif token.type in ("softbreak", "hardbreak"):
            texts[-1] += "\n"
        elif token.type == "image":
            texts[-1] += _plain(token.children or [])
        else:
            texts[-1] += token.content
    return "".join(texts)
