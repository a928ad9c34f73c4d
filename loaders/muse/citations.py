"""The two ways in which Muse points at a line of another file."""

import re
from dataclasses import dataclass

from memlens.reading.export import Export, name_of

_REFERENCE = (
    r"(?P<path>(?:~/)?[\w./-]{1,200}\.md)(?:(?:#L|:)(?P<line>\d{1,9})(?:-L?(?P<end>\d{1,9}))?)?"
)
_EACH_REFERENCE = re.compile(rf"(?<![\w./-]){_REFERENCE}")
_BARE = re.sub(r"\?P<\w+>", "?:", _REFERENCE)
_BRACKETED = re.compile(rf" ?\((?:(?:src|source|see):? )?{_BARE}(?:[;,] ?{_BARE})*\)")
_INLINE = re.compile(
    r" ?(?:\b(?:[Ss]ee|[Ss]ource:) )?(?<![\w./-])[\w./~-]{1,200}\.md#L\d+(?:-L?\d+)?"
)


@dataclass(frozen=True, slots=True)
class Reference:
    path: str
    line: int | None
    end_line: int | None
    verbatim: bool


def take_references(text: str) -> tuple[str, list[Reference]]:
    """The text without its citations, and those citations."""
    references: list[Reference] = []

    def take(citation: re.Match[str]) -> str:
        matches = list(_EACH_REFERENCE.finditer(citation[0]))
        # A bare file name in brackets is part of the sentence.
        if "src:" not in citation[0] and not any(
            match["line"] or "/" in match["path"] for match in matches
        ):
            return citation[0]
        for cited in matches:
            line = int(cited["line"]) if cited["line"] else None
            verbatim = "src:" in citation[0] and line is not None
            references.append(
                Reference(cited["path"], line, int(cited["end"] or 0) or line, verbatim)
            )
        return ""

    if ".md" not in text:
        return text, []
    text = _INLINE.sub(take, _BRACKETED.sub(take, text))
    return re.sub(r"(?<=[.!?])\.$", "", text.strip()) if references else text, references


def locate(export: Export, root: str, cited: str, candidates: dict[str, list[str]]) -> str:
    """The path of a cited file, or else of one with its name, since backups get rearranged.

    `candidates` holds the files that a claim can come from, by lower-case name.
    """
    cited = cited.removeprefix("~/").removeprefix("./")
    return export.find(root + cited) or next(
        iter(candidates.get(name_of(cited).lower(), [])), root + cited
    )
